"""Assist mode's cards, and the talk that they answer."""

from dataclasses import dataclass, field
from enum import StrEnum


class SuggestionType(StrEnum):
    #: To what was asked.
    ANSWER = "answer"
    #: To ask next.
    QUESTION = "question"
    #: How to meet one.
    OBJECTION = "objection"
    INFO = "info"

    @property
    def label(self) -> str:
        return self.value.capitalize()


@dataclass(frozen=True, slots=True)
class Turn:
    """One entry of the timeline: something said or, if it has a type, suggested."""

    text: str
    speaker: str | None = None
    #: Whether the owner said it.
    is_own: bool = False
    type: SuggestionType | None = None
    #: The number of the utterance, or of the one that the card answers.
    utterance: int = field(default=0, compare=False)
