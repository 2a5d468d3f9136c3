"""What is said at the table."""

from dataclasses import dataclass
from enum import IntEnum, auto

from carl_kiosk.core.judgement import Judgement


class Audience(IntEnum):
    """Whom the words are for, and so how much of a response they are owed."""

    #: Overheard.
    TABLE = auto()
    #: Given to `carl ask`, where silence is an answer too.
    TYPED = auto()
    #: Said to Carl, which always replies.
    CARL = auto()


@dataclass(frozen=True, slots=True)
class Utterance:
    """One stretch of speech, as words."""

    text: str
    speaker: str | None = None
    channel: int = 0
    #: An interim utterance is the words so far; a later one on its channel replaces it.
    final: bool = True
    #: From 0 to 1, how sure the recogniser is of the whole.
    confidence: float = 1.0
    #: The words that may have been misheard, with any that only another hearing had.
    doubtful: tuple[str, ...] = ()
    #: Its place in the recording; typed text has none.
    start_s: float | None = None
    end_s: float | None = None
    #: When the speaker fell silent, on the monotonic clock; only live sound has this.
    ended_at: float | None = None
    #: As a code such as "en", if that is known.
    language: str | None = None
    audience: Audience = Audience.TABLE
    #: By which whoever typed it can know the response.
    ticket: str | None = None
    #: False if whoever typed it is to be asked before it erases anything.
    may_erase: bool = True
    #: The gate's, once the flow has had it.
    judgement: Judgement = Judgement()  # noqa: RUF009 - it is frozen
    #: Counted from 1 by the flow, when it takes the utterance in.
    number: int = 0

    @property
    def voice(self) -> str | int:
        """What tells its speaker from the others."""
        return self.speaker or self.channel

    @property
    def is_doubtful(self) -> bool:
        """Whether something false in these words might be Carl's mistake, not the speaker's."""
        return bool(self.doubtful) or self.confidence < 0.5


def gist(text: str) -> str:
    """The text without its case, spacing and sentence punctuation, for telling repeats."""
    return " ".join(filter(None, (word.strip(".,;:!?\"'") for word in text.casefold().split())))
