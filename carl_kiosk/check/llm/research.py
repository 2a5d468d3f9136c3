"""Retrieval for a model with no search, and the check that its sentence rests on the passages."""

import re
from collections.abc import Sequence

from carl_kiosk.check.local.checker import Step
from carl_kiosk.check.retrieval import Retriever
from carl_kiosk.core.facts import Fact, Source
from carl_kiosk.english.keywords import names_and_figures, stems
from carl_kiosk.knowledge.passage import Passage

#: With the prompt, these fit well within the 4,096 tokens that a home server allows by default.
_MAX_READ = 5
#: A reranker score. It is lenient, since a false claim resembles the truth only in part.
_RELEVANT = -3.0

_CLAUSE_END = re.compile(r"; |, (?:and|but|while|whereas) |(?<=[a-z\d]{2})\. ")
_DENIAL = re.compile(r"(?:, not| rather than) [^,;]+")


class Research:
    def __init__(self, retriever: Retriever, exact: Sequence[Step] = ()) -> None:
        """What an `exact` step, such as the calculator, can settle needs no other evidence."""
        self._exact = exact
        self._retriever = retriever

    def passages(self, fact: Fact) -> list[Passage]:
        """The few that bear most on a fact, best first. Raises Fault if every source is broken."""
        for step in self._exact:
            if (exact := step.settle(fact)) and exact.sources:
                return [Passage(exact.text, exact.sources[0].name, exact.sources[0])]
        topic = fact.wording if fact.is_claim else fact.question
        found = self._retriever.search(topic)
        if fact.answer and fact.answer != topic:
            found += self._retriever.search(fact.answer, online=False)
        hits = self._retriever.best(topic, found)
        return [hit.passage for hit in hits[:_MAX_READ] if hit.score >= _RELEVANT]

    def sources(self, sentence: str, fact: Fact, passages: Sequence[Passage]) -> tuple[Source, ...]:
        """Those that bear out the sentence, or none unless every clause of it is borne out."""
        asked = stems(fact.question)
        said = asked | stems(fact.answer or "")
        # "Canberra, not Sydney" needs no evidence for Sydney.
        stated = _DENIAL.sub(
            lambda part: "" if names_and_figures(part[0]) <= said else part[0], sentence
        )
        articles: dict[tuple[str, Source], set[str]] = {}
        for passage in passages:
            about = (passage.title, *passage.aliases, passage.text, passage.source.as_of or "")
            held = articles.setdefault((passage.title, passage.source), set())
            held.update(*map(stems, about))
        sources = []
        for clause in _CLAUSE_END.split(stated):
            # One article must hold it all, or Jupiter's moons could be counted for Mars.
            bearing = (key[1] for key, held in articles.items() if _bears_out(held, clause, asked))
            if (source := next(bearing, None)) is None:
                return ()
            sources.append(source)
        return tuple(dict.fromkeys(sources))


def _bears_out(held: set[str], clause: str, asked: frozenset[str]) -> bool:
    """Whether an article holds all the names and numbers of a clause, and most of the rest."""
    # The words that the question lacks are the answer, even if that is only "femur".
    parts = stems(clause), stems(clause) - asked
    return names_and_figures(clause) <= held and all(2 * len(x & held) >= len(x) for x in parts)
