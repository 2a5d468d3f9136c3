"""Retrieval for a model with no search."""

from collections.abc import Sequence

from carl_kiosk.check.local.checker import Step
from carl_kiosk.check.retrieval import Retriever
from carl_kiosk.core.facts import Fact, Verdict
from carl_kiosk.knowledge.passage import Passage

#: With the prompt, these fit well within the 4,096 tokens that a home server allows by default.
_MAX_READ = 5
#: A reranker score. It is lenient, since a false claim resembles the truth only in part.
_RELEVANT = -3.0


class Research:
    def __init__(self, retriever: Retriever, exact: Sequence[Step] = ()) -> None:
        """What an `exact` step, such as the calculator, can settle needs no other evidence."""
        self._exact = exact
        self._retriever = retriever

    def exact(self, fact: Fact) -> Verdict | None:
        settled = (step.settle(fact) for step in self._exact)
        return next((each for each in settled if each and each.sources), None)

    def passages(self, fact: Fact) -> list[Passage]:
        """The few that bear most on a fact, best first. Raises Fault if every source is broken."""
        if exact := self.exact(fact):
            return [Passage(exact.text, exact.sources[0].name, exact.sources[0])]
        topic = fact.wording if fact.is_claim else fact.question
        found = self._retriever.search(topic)
        if fact.answer and fact.answer != topic:
            found += self._retriever.search(fact.answer, online=False)
        hits = self._retriever.best(topic, found)
        return [hit.passage for hit in hits[:_MAX_READ] if hit.score >= _RELEVANT]
