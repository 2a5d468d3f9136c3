"""What happens to Carl. Workers and devices post these; only the main thread acts on them."""

from dataclasses import dataclass
from enum import Enum, auto

from carl_kiosk.core.facts import Spot, Verdict
from carl_kiosk.core.judgement import Judgement
from carl_kiosk.core.scene import Choice, Invitation, Leaving
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.vetoes import Vetoes


class Event:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Pressed(Event):
    """The space bar."""


@dataclass(frozen=True, slots=True)
class Touched(Event):
    """A finger or the mouse comes down on the screen, perhaps on a target of the menu."""

    choice: Choice | None = None


@dataclass(frozen=True, slots=True)
class Lifted(Event):
    choice: Choice | None = None


@dataclass(frozen=True, slots=True)
class ButtonDown(Event):
    pass


@dataclass(frozen=True, slots=True)
class ButtonUp(Event):
    pass


@dataclass(frozen=True, slots=True)
class StayedOn(Event):
    """The power could not be switched off."""


@dataclass(frozen=True, slots=True)
class Indicating(Event):
    """Whether a part, the screen or the LED, can now show that Carl listens."""

    part: str
    works: bool


@dataclass(frozen=True, slots=True)
class Quit(Event):
    pass


@dataclass(frozen=True, slots=True)
class Reload(Event):
    """The settings have changed."""


@dataclass(frozen=True, slots=True)
class Listen(Event):
    """The phone's start and stop."""

    on: bool


@dataclass(frozen=True, slots=True)
class Dismissed(Event):
    """Take the banners off the screen."""


@dataclass(frozen=True, slots=True)
class Forget(Event):
    """Something has been deleted from the history, and must go from everywhere else too."""

    #: All of the last so many seconds.
    seconds: float = 0.0
    #: The facts that these checks settled.
    checks: frozenset[int] = frozenset()


class ErasureState(Enum):
    DONE = auto()
    #: It is noted, and will be done after a restart if not before.
    OWED = auto()
    #: Not even a note of it could be written.
    OWED_IN_MEMORY = auto()


@dataclass(frozen=True, slots=True)
class Erased(Event):
    """The history's report on a request to erase."""

    request: int
    state: ErasureState


@dataclass(frozen=True, slots=True)
class Vetoed(Event):
    vetoes: Vetoes


@dataclass(frozen=True, slots=True)
class PairingWanted(Event):
    """The key that stands for a short hold."""


@dataclass(frozen=True, slots=True)
class Invited(Event):
    """The code for pairing a phone, or None once it has been used."""

    invitation: Invitation | None
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Waiting(Event):
    """Carl is still starting, and this sentence says what it is waiting for."""

    text: str


@dataclass(frozen=True, slots=True)
class Tip(Event):
    """What the owner could do for Carl, though nothing is wrong. None once it is done."""

    text: str | None


@dataclass(frozen=True, slots=True)
class Ready(Event):
    """The engines are loaded."""


@dataclass(frozen=True, slots=True)
class Level(Event):
    steps: int


@dataclass(frozen=True, slots=True)
class Heard(Event):
    utterance: Utterance


@dataclass(frozen=True, slots=True)
class HeardOver(Event):
    """What was said over Carl's voice, which is listened to for orders and nothing else."""

    utterance: Utterance
    #: When the sound that it was found in began, on the monotonic clock.
    since: float


@dataclass(frozen=True, slots=True)
class SpeakerFound(Event):
    """Whether there is now a speaker, and a voice ready for it."""

    found: bool


@dataclass(frozen=True, slots=True)
class Said(Event):
    """The voice has done with this banner."""

    check: int


@dataclass(frozen=True, slots=True)
class InputEnded(Event):
    """A recording has been heard to its end."""


@dataclass(frozen=True, slots=True)
class Judged(Event):
    request: int
    judgement: Judgement


@dataclass(frozen=True, slots=True)
class Spotted(Event):
    request: int
    spots: tuple[Spot, ...]


@dataclass(frozen=True, slots=True)
class Drafted(Event):
    """A banner's whole text so far. An empty text withdraws it."""

    check: int
    text: str


@dataclass(frozen=True, slots=True)
class Checked(Event):
    check: int
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Sending(Event):
    """What a stage sends off the device from now on."""

    stage: str
    leaving: Leaving


@dataclass(frozen=True, slots=True)
class Spent(Event):
    dollars: float


class Impact(Enum):
    #: One utterance or fact was lost. The sentence leaves once it has been read.
    LOSS = auto()
    #: Carl carries on another way, and loses nothing.
    WORKED_AROUND = auto()
    #: Carl cannot work until this is mended.
    BLOCKING = auto()


#: The one part whose fault changes what the rest of the screen says.
BUTTON = "button"


@dataclass(frozen=True, slots=True)
class Faulted(Event):
    part: str
    text: str
    impact: Impact = Impact.LOSS
    #: When to take the sentence down, even if nobody has said that the part is mended.
    seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Mended(Event):
    part: str
