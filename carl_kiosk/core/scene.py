"""What the screen shows, as a value. Equal scenes look the same."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum, auto
from typing import Self

from carl_kiosk.core.facts import Form, Source, Verdict
from carl_kiosk.core.ratings import Alignment, Exhibit, Label, Rating
from carl_kiosk.core.suggestions import SuggestionType, Turn
from carl_kiosk.core.wording import Catalogue, Phrase

#: The level meter's number of steps. Coarse, so that a quiet room causes no redraws.
LEVEL_STEPS = 8


class State(Enum):
    STARTING = auto()
    PAUSED = auto()
    LISTENING = auto()


class Leaving(IntEnum):
    """What leaves the device while Carl listens, from least to most."""

    NOTHING = auto()
    TEXT = auto()
    SOUND = auto()


class Choice(Enum):
    """What a long press on the screen offers."""

    PAIR = auto()
    #: In the middle, where the finger is likely to be, and may bounce.
    CANCEL = auto()
    SHUT_DOWN = auto()


class BannerKind(StrEnum):
    ANSWER = "answer"
    CORRECTION = "correction"
    #: To someone who spoke to Carl: whatever is neither of those.
    REPLY = "reply"
    RATING = "rating"
    SUGGESTION = "suggestion"


@dataclass(frozen=True, slots=True)
class Rated:
    """Whose claim a rating is of, and what it came to. Its banner's text is the rationale."""

    speaker: str | None
    claim: str
    rating: Rating
    confidence: float | None = None

    @property
    def dispute(self) -> dict[str, Exhibit]:
        """The best evidence "For" and "Against", if there is both."""
        ranked = sorted(self.rating.exhibits, key=lambda exhibit: -exhibit.score)
        sides: dict[str, Alignment] = {
            Phrase("For"): Alignment.SUPPORTS,
            Phrase("Against"): Alignment.CONTRADICTS,
        }
        best = {
            side: exhibit
            for side, alignment in sides.items()
            if (exhibit := next((each for each in ranked if each.alignment is alignment), None))
        }
        return best if len(best) == len(sides) else {}


@dataclass(frozen=True, slots=True)
class Banner:
    #: The id of the check that made it. It stays while the text streams in.
    check: int
    kind: BannerKind
    text: str
    sources: tuple[Source, ...] = ()
    grounded: bool = False
    #: What the live search looked for.
    queries: tuple[str, ...] = ()
    #: Under a correction, or in reply to a request, the words that Carl heard.
    heard: str | None = None
    rated: Rated | None = None
    #: A suggestion's, once it is whole.
    type: SuggestionType | None = None
    #: If it is an earlier banner shown again, the id of that one.
    repeats: int | None = None
    form: Form = Form.SENTENCE
    #: Whether someone spoke to Carl for it.
    is_asked: bool = False

    @property
    def origin(self) -> int:
        """The id by which it is forgotten."""
        return self.repeats or self.check

    @property
    def heading(self) -> str | None:
        """The words above it, if it is not simply an answer."""
        if self.form is Form.CLOSEST:
            return Phrase("Closest I found")
        return Phrase("In fact") if self.kind is BannerKind.CORRECTION else None

    @property
    def in_one_line(self) -> str:
        """For where there are only words: a quotation must not pass for an answer there."""
        if self.form is Form.CLOSEST:
            return Phrase("Closest I found: “{sentence}”", sentence=self.text)
        return self.text

    @property
    def letters(self) -> str:
        """A spelling in spaced capitals, since many fonts draw I like l, and rn like m."""
        # The capital of ß is two letters, which would misspell the word.
        return " ".join(c.upper() if len(c.upper()) == 1 else c for c in self.text)

    @property
    def reading(self) -> str:
        """All that must be read to take it in."""
        rated = self.rated
        return f"{rated.rating.title} {rated.claim} {self.text}" if rated else self.in_one_line

    @property
    def is_set_phrase(self) -> bool:
        """Whether it is only Carl's manners speaking, and states no fact."""
        is_bare = self.form is Form.SENTENCE and not (self.sources or self.grounded)
        return self.kind is BannerKind.REPLY and is_bare

    @classmethod
    def of(cls, verdict: Verdict, kind: BannerKind, heard: str | None = None) -> Self:
        found = (verdict.text, verdict.sources, verdict.grounded, verdict.queries)
        return cls(0, kind, *found, heard, form=verdict.form)


@dataclass(frozen=True, slots=True)
class Message:
    """Carl's own words about itself, when nothing is wrong."""

    lead: str
    hint: str = ""
    #: Whether it is for an empty stage only, or also goes under a banner.
    idle: bool = False


@dataclass(frozen=True, slots=True)
class Invitation:
    #: What the QR code holds, with its one-time token. With none, there is only the news.
    url: str = field(repr=False)
    #: Shown beside it, such as the address.
    lines: tuple[str, ...] = ()
    #: Said first, in large letters.
    news: str | None = None


@dataclass(frozen=True, slots=True)
class Recap:
    heading: str
    #: The last few banners.
    lines: tuple[str, ...]


#: How many claims had each label, from True to Unverifiable, without the noughts.
Tally = tuple[tuple[Label, int], ...]


@dataclass(frozen=True, slots=True)
class SpeakerPanel:
    """One speaker's part of a debate's screen."""

    name: str
    #: The last utterances, oldest first.
    said: tuple[str, ...] = ()
    #: The words so far of one that is not finished.
    saying: str = ""
    tally: Tally = ()


@dataclass(frozen=True, slots=True)
class Debate:
    panels: tuple[SpeakerPanel, ...]
    #: How many claims await their rating.
    analyzing: int = 0


@dataclass(frozen=True, slots=True)
class Scene:
    state: State = State.STARTING
    #: From 0 to LEVEL_STEPS.
    level: int = 0
    leaving: Leaving = Leaving.NOTHING
    #: Whether the talk is stored, word for word.
    transcribing: bool = False
    #: The estimated cost of this sitting, or of the last, in US cents. None if all is free.
    cents: int | None = None
    #: While the button is held, the whole seconds until power-off. At 0 it is under way.
    countdown: int | None = None
    #: One plain sentence: a fault, or what Carl is waiting for.
    notice: str | None = None
    #: Whether the notice is of something that keeps Carl from working.
    urgent: bool = False
    #: Whether the microphone is missing or has failed, whichever notice has its turn.
    is_deaf: bool = False
    #: While there is none that does, nobody is told to press it.
    button_works: bool = True
    banner: Banner | None = None
    #: Falls from 1 to 0 as the banner fades.
    opacity: float = 1.0
    #: The banner before, which nobody had time to read.
    unread: Banner | None = None
    message: Message | None = None
    #: One quiet line for the owner, for a stage with nothing else to say.
    tip: str | None = None
    #: The last utterances, oldest first, if the owner wants captions.
    captions: tuple[str, ...] = ()
    invitation: Invitation | None = None
    menu: tuple[Choice, ...] = ()
    recap: Recap | None = None
    debate: Debate | None = None
    #: In assist mode, the end of the talk and its cards, oldest first.
    timeline: tuple[Turn, ...] = ()
    #: A sleeping screen is black.
    asleep: bool = False
    #: The table's language, into which the screen puts each phrase. Banners are in theirs already.
    catalogue: Catalogue = Catalogue()  # noqa: RUF009 - it is frozen
