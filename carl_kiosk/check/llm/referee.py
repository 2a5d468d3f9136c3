"""The device's verifier reads a small model's sentence, which may misuse a passage's own words."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.english.support import is_mostly_english
from carl_kiosk.knowledge.passage import Passage, sentences

if TYPE_CHECKING:
    from carl_kiosk.models.entailer import Inference

_MOST_READ = 3


class Referee:
    """It only ever silences. It reads English, and has no objection to anything else."""

    def __init__(self, infer: Callable[[str, str], "Inference"]) -> None:
        self._infer = infer

    def follows(self, text: str, passages: Sequence[Passage]) -> bool:
        """Whether each of its sentences follows from one of theirs. The best passage is first."""
        told = [f"{each.title}. {said}" for each in passages for said in sentences(each.text)]
        return all(self._follows(sentence, told) for sentence in sentences(text))

    def confirms(self, sentence: str, claim: str) -> bool:
        return not is_mostly_english(claim) or self._infer(sentence, claim).entails > 0

    def refutes(self, sentence: str, claim: str) -> bool:
        if not is_mostly_english(claim):
            return True
        # Anything seems to contradict a claim with no subject. "One" is as often a pronoun.
        return len(stems(claim) - {"1"}) > 1 and self._infer(sentence, claim).contradicts > 0

    def _follows(self, sentence: str, told: Sequence[str]) -> bool:
        """The first to take a side decides: a later passage may be about a namesake."""
        if not is_mostly_english(sentence):
            return True
        nearest = sorted(told, key=lambda each: -overlap(sentence, each))[:_MOST_READ]
        found = (self._infer(each, sentence) for each in told if each in nearest)
        return next((x.entails > 0 for x in found if max(x.entails, x.contradicts) > 0), False)
