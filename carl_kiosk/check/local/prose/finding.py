"""What goes into a reading of the sources, and what comes out."""

from dataclasses import dataclass

from carl_kiosk.check.local.checker import Explain
from carl_kiosk.check.local.confidence import Scale, Signals
from carl_kiosk.check.retrieval import Hit, Retriever
from carl_kiosk.core.facts import Outcome
from carl_kiosk.knowledge.passage import Passage


@dataclass(frozen=True, slots=True)
class Inquiry:
    """The circumstances of one check."""

    retriever: Retriever
    explain: Explain
    #: The turns before, which may tell which of two namesakes is meant.
    talk: str = ""
    #: Whether a question was put, so that a banner answers it and contradicts nobody outright.
    is_asked: bool = False
    #: An encyclopedia knows nothing of this household, nor of what has changed since its day.
    is_for_documents: bool = False
    #: From 0 to 1, how likely it seemed that the matter has no single lasting answer.
    doubt: float = 0.0
    stays_on_device: bool = False

    def hits(self, text: str) -> list[Hit]:
        online = not (self.is_for_documents or self.stays_on_device)
        found = self.retriever.search(text, online=online)
        usable = [each for each in found if each.is_own or not self.is_for_documents]
        return self.retriever.best(text, usable, self.talk)


@dataclass(frozen=True, slots=True)
class Finding:
    """A verdict that Carl might give."""

    outcome: Outcome
    text: str
    passage: Passage
    #: The name of the scale that weighs its signals.
    scale: str
    signals: Signals

    @property
    def confidence(self) -> float:
        return Scale.named(self.scale).confidence(self.signals)
