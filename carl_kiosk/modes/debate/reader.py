"""From passages to items: which of them bear on an order, and which side they take."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from carl_kiosk.check import Checker, Progress
from carl_kiosk.check.retrieval import Retriever
from carl_kiosk.config import clock
from carl_kiosk.core.facts import Outcome, Source, Verdict
from carl_kiosk.core.ratings import Alignment, Exhibit
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage, sentences
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.modes.debate.agents import Errand, Item
from carl_kiosk.modes.debate.amounts import are_alike
from carl_kiosk.modes.debate.statistics import Statistic

_MOST_ITEMS = 4
_MOST_SOURCES_WEIGHED = 3
#: A reranker score. It is lenient, since a false claim resembles the truth only in part.
_RELEVANT = -3.0
#: For a statistic that code compared. Other scores are fitted.
_SET_SCORE = 0.8
_SIDES = {Outcome.CORRECT: Alignment.SUPPORTS, Outcome.CORRECTION: Alignment.CONTRADICTS}


class Reader:
    def __init__(self, retriever: Retriever, weigher: Callable[[Sources], Checker]) -> None:
        """`weigher` gives a checker that knows nothing but those sources."""
        self._retriever = retriever
        self._weigher = weigher

    def pick(self, errand: Errand, passages: Sequence[Passage]) -> list[Passage]:
        """Report the few that bear most on the order, and return them best first."""
        hits = self._retriever.best(errand.order.text, passages)[:_MOST_ITEMS]
        picked = [(hit.score, hit.passage) for hit in hits if hit.score >= _RELEVANT]
        for score, each in picked:
            relevance = 1 / (1 + math.exp(-score / 2))
            errand.items.append(
                Item(_exhibit(each.source, each.text, Alignment.NEUTRAL, relevance))
            )
        best = [each for _, each in picked]
        if errand.weighs:
            errand.items += _by_figures(errand.fact.wording, best)
        return best

    def study(self, errand: Errand, passages: Sequence[Passage]) -> None:
        """Pick, and then weigh each source by itself, so that none can hide another's dissent."""
        errand.is_on_device = True
        best = self.pick(errand, passages)
        sources = list(dict.fromkeys(each.source for each in best))
        for source in sources[:_MOST_SOURCES_WEIGHED] if errand.weighs else ():
            own = _Retrieved([each for each in passages if each.source == source])
            weigh(errand, self._weigher(Sources([own])))


def weigh(errand: Errand, checker: Checker) -> Verdict:
    """Report what a checker finds for the claim or against it, if it finds either."""
    verdict = checker.check(errand.fact, Progress(cancelled=errand.dropped))
    if verdict.outcome in _SIDES:
        errand.items += as_items(verdict)
    elif verdict.outcome is Outcome.UNVERIFIABLE and verdict.text:
        # A near miss. One that is further out than rounding explains takes no side.
        is_close = are_alike(errand.fact.wording, verdict.text)
        items = as_items(replace(verdict, outcome=Outcome.CORRECT) if is_close else verdict)
        errand.items += [replace(item, is_near=True) for item in items]
    return verdict


def as_items(verdict: Verdict) -> list[Item]:
    side = _SIDES.get(verdict.outcome, Alignment.NEUTRAL)
    # A sum or a table has no confidence, since it is exact.
    score, snippet = 1.0, verdict.text
    if verdict.confidence is not None:
        score, snippet = verdict.confidence, verdict.passage or verdict.text
    return [
        Item(_exhibit(each, snippet, side, score), verdict.text) for each in verdict.sources[:1]
    ]


def _by_figures(claim: str, passages: Sequence[Passage]) -> Iterator[Item]:
    if not (statistic := Statistic.read(claim)):
        return
    for passage in passages:
        for sentence in sentences(passage.text):
            side = statistic.side_of(sentence, passage, clock.today())
            if side is not Alignment.NEUTRAL:
                is_near = side is Alignment.SUPPORTS and not statistic.is_right_by(sentence)
                exhibit = _exhibit(passage.source, passage.text, side, _SET_SCORE)
                yield Item(exhibit, sentence, is_near)


def _exhibit(source: Source, snippet: str, alignment: Alignment, score: float) -> Exhibit:
    return Exhibit(source.name, source.url, source.as_of, snippet, alignment, round(score, 3))


@dataclass(frozen=True, slots=True)
class _Retrieved:
    passages: list[Passage]

    def search(self, query: Query) -> list[Passage]:
        return self.passages
