"""What the flow asks of the world: orders for the workers, and reports for whoever watches."""

from collections.abc import Callable
from dataclasses import dataclass

from carl_kiosk.core.facts import Check, Fact, Talk, Verdict
from carl_kiosk.core.scene import Banner
from carl_kiosk.core.talk import Utterance


class Command:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class StartListening(Command):
    pass


@dataclass(frozen=True, slots=True)
class StopListening(Command):
    pass


@dataclass(frozen=True, slots=True)
class PowerOff(Command):
    pass


@dataclass(frozen=True, slots=True)
class Invite(Command):
    """Make a code for pairing a phone."""


@dataclass(frozen=True, slots=True)
class Erase(Command):
    """The one way to forget: whoever holds any of this must destroy it."""

    #: All of the last so many seconds.
    seconds: float = 0.0
    #: What these checks settled and showed, and the utterances that led to them.
    checks: frozenset[int] = frozenset()
    utterances: frozenset[int] = frozenset()
    #: The number under which the history is to do it too, and report. None if it began there.
    request: int | None = None


@dataclass(frozen=True, slots=True)
class ConfirmErasure(Command):
    """What was typed is an order to forget, and nothing has been erased."""

    ticket: str | None
    #: The whole sitting, and not just its last minutes.
    everything: bool


@dataclass(frozen=True, slots=True)
class Welcomed(Command):
    """The first start's lesson is over."""


@dataclass(frozen=True, slots=True)
class Say(Command):
    """Read a banner aloud, and post `Said` when that is over."""

    check: int
    text: str
    is_spelt: bool = False


@dataclass(frozen=True, slots=True)
class Hush(Command):
    pass


@dataclass(frozen=True, slots=True)
class RunGate(Command):
    request: int
    #: With one new utterance.
    talk: Talk


@dataclass(frozen=True, slots=True)
class RunSpotter(Command):
    request: int
    talk: Talk


@dataclass(frozen=True, slots=True)
class RunCheck(Command):
    check: Check


@dataclass(frozen=True, slots=True)
class CancelCheck(Command):
    check: Check


@dataclass(frozen=True, slots=True)
class ReportHeard(Command):
    utterance: Utterance
    #: False for words that no transcript may hold.
    may_keep: bool = True
    #: True for an order or a cry for help, which is not shown or logged either.
    is_private: bool = False


@dataclass(frozen=True, slots=True)
class ReportSpotted(Command):
    fact: Fact


@dataclass(frozen=True, slots=True)
class ReportVerdict(Command):
    fact: Fact
    verdict: Verdict
    #: For the log: why the fact was dropped, or its banner held back.
    reason: str | None = None
    #: False if the check showed the fact to be delicate, however innocent its words.
    may_keep: bool = True
    #: The id that this verdict and its banner go by, even if no check was run.
    check: int = 0


@dataclass(frozen=True, slots=True)
class ReportBanner(Command):
    #: A reply such as "Yes?" rests on no fact, and one to the button on no utterance either.
    fact: Fact | None
    banner: Banner
    utterance: Utterance | None
    #: As much of the utterance as may be shown with it anywhere.
    quotation: str | None = None


@dataclass(frozen=True, slots=True)
class ReportPrivacy(Command):
    text: str


@dataclass(frozen=True, slots=True)
class ReportFault(Command):
    text: str


#: Whatever prints, records or serves a command. With a banner comes its latency in seconds.
Output = Callable[[Command, float | None], None]
