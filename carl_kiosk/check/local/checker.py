"""The checker that runs on the device: a chain of steps, the cheapest and surest first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from carl_kiosk.check import Progress
from carl_kiosk.check.local.linking import Linker
from carl_kiosk.check.local.second_thoughts import is_put_right
from carl_kiosk.core.facts import Fact, Gap, Outcome, Verdict
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.core.talk import Audience

#: Takes one plain sentence on what a step did, for `carl ask --explain`.
Explain = Callable[[str], None]

_NEED_NO_ENCYCLOPEDIA = (VoiceCommand.SPELL, VoiceCommand.TIME, VoiceCommand.OFFSET)


class Step(Protocol):
    """An exact step: a sum or a table."""

    def settle(self, fact: Fact) -> Verdict | None:
        """The verdict, or None to leave the fact to the next step."""


class Weigher(Protocol):
    """A step that reads prose, and may be mistaken."""

    def weigh(self, fact: Fact, explain: Explain) -> Verdict | None:
        """Its likeliest verdict, with a confidence, or None if it has none."""

    def instead(self, fact: Fact) -> Verdict | None:
        """For want of an answer: why there is none, or the closest that a source comes to one."""


@dataclass(frozen=True, slots=True)
class LocalChecker:
    steps: Sequence[Step]
    weigher: Weigher | None = None
    #: The confidence with which the weigher's verdict stands.
    needed: float = 0.0
    linker: Linker | None = None
    has_encyclopedia: Callable[[], bool] = lambda: True

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        reasons: list[str] = []
        verdict = self._settle(fact, progress, reasons.append)
        is_unasked_correction = verdict.outcome is Outcome.CORRECTION and not fact.is_asked
        if is_unasked_correction and is_put_right(fact, verdict.text):
            reasons.append("The speaker went on to say the same.")
            verdict = Verdict(Outcome.SKIP)
        is_owed = fact.audience is Audience.CARL and not progress.cancelled.is_set()
        if is_owed and verdict.outcome is Outcome.UNVERIFIABLE and not verdict.text:
            verdict = self._instead(fact) or verdict
        return replace(verdict, reasons=tuple(reasons))

    def _instead(self, fact: Fact) -> Verdict | None:
        verdict = self.weigher.instead(fact) if self.weigher else None
        if verdict or self.has_encyclopedia() or fact.command in _NEED_NO_ENCYCLOPEDIA:
            return verdict
        return Verdict(Outcome.UNVERIFIABLE, gap=Gap.NO_ENCYCLOPEDIA)

    def _settle(self, fact: Fact, progress: Progress, explain: Explain) -> Verdict:
        if verdict := self._exactly(fact, progress, explain):
            return verdict
        respelt = self._respelt(fact, explain)
        if respelt == fact:
            return self._by_reading(fact, progress, explain)
        verdict = self._exactly(respelt, progress, explain)
        verdict = verdict or self._by_reading(respelt, progress, explain)
        if verdict.outcome is Outcome.CORRECTION:
            explain("Nobody is corrected on the strength of a respelt name.")
            return Verdict(Outcome.UNVERIFIABLE)
        if verdict.outcome is Outcome.CORRECT:
            explain("What is right is the respelt sentence, which may not be the one meant.")
            return replace(verdict, outcome=Outcome.UNVERIFIABLE)
        return verdict

    def _respelt(self, fact: Fact, explain: Explain) -> Fact:
        said = f"{fact.question} {fact.answer or ''}"
        for each in self.linker.respellings(said) if self.linker else ():
            explain(f"No source knows “{each.heard}”, which sounds like “{each.name}”.")
            answer = fact.answer and each.applied(fact.answer)
            errand = fact.errand and replace(fact.errand, term=each.applied(fact.errand.term))
            fact = replace(fact, question=each.applied(fact.question), answer=answer, errand=errand)
        return fact

    def _exactly(self, fact: Fact, progress: Progress, explain: Explain) -> Verdict | None:
        for step in self.steps:
            if progress.cancelled.is_set():
                return Verdict(Outcome.DROPPED)
            if verdict := step.settle(fact):
                explain("A sum or a look-up settles it exactly.")
                return verdict
        return None

    def _by_reading(self, fact: Fact, progress: Progress, explain: Explain) -> Verdict:
        explain("No sum or table settles it.")
        if progress.cancelled.is_set():
            return Verdict(Outcome.DROPPED)
        verdict = self.weigher.weigh(fact, explain) if self.weigher else None
        if verdict is None:
            return Verdict(Outcome.UNVERIFIABLE)
        confidence = verdict.confidence or 0.0
        explain(
            f"“{verdict.text}” has a confidence of {confidence:.0%}; {self.needed:.0%} is needed."
        )
        return verdict if confidence >= self.needed else Verdict(Outcome.UNVERIFIABLE)
