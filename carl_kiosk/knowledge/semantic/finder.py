"""The few passages of a persona's documents that bear on what was said."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from carl_kiosk.english.keywords import keywords
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.semantic.index import Index, titled

_MOST_FOUND = 3
#: From each of the two searches.
_CANDIDATES = 30
#: Scoring takes nearly all of a search's time, in proportion to this.
_SCORED = 8
#: Alone, the reranker is taken in by a shared word, and is blind to a question in other words.
_LIKENESS_WEIGHT = 30
#: In reciprocal rank fusion. The smaller it is, the more a first place counts.
_DAMPING = 5
_LONGEST_TEXT = 600


@dataclass(frozen=True, slots=True)
class Found:
    passage: Passage
    #: From about -20 to 20. It means the same whichever search found the passage.
    score: float


@dataclass(frozen=True, slots=True)
class Finder:
    library: Library
    index: Index
    rerank: Callable[[str, Sequence[str]], list[float]]
    threshold: float

    def find(self, text: str, leeway: float = 0) -> list[Found]:
        """The top three above the threshold, less any `leeway`, best first.

        Any thread may call this. Raises Fault.
        """
        text = text[-_LONGEST_TEXT:]
        if not (words := tuple(keywords(text))):
            return []
        by_meaning = self.index.nearest(text, _CANDIDATES)
        likely = _fused(by_meaning, self.library.search(Query((), words))[:_CANDIDATES])[:_SCORED]
        ranks = self.rerank(text, [titled(passage) for passage in likely])
        likenesses = self.index.above_par(text, likely)
        scores = [r + _LIKENESS_WEIGHT * like for r, like in zip(ranks, likenesses, strict=True)]
        best = sorted(map(Found, likely, scores), key=lambda found: found.score, reverse=True)
        return [found for found in best[:_MOST_FOUND] if found.score >= self.threshold - leeway]

    def close(self) -> None:
        self.index.close()


def _fused(*rankings: list[Passage]) -> list[Passage]:
    votes: dict[Passage, float] = {}
    for ranking in rankings:
        for rank, passage in enumerate(ranking):
            votes[passage] = votes.get(passage, 0) + 1 / (_DAMPING + rank)
    return sorted(votes, key=votes.__getitem__, reverse=True)
