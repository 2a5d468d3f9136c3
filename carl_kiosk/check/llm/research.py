"""Retrieval for a model with no search, and the check that its sentence rests on the passages."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from carl_kiosk.check.local.checker import Step
from carl_kiosk.check.local.reading import terms
from carl_kiosk.check.local.reading.answerer import Ranks
from carl_kiosk.core.facts import Fact, Source
from carl_kiosk.english.inflection import can_be, lemmas
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.questions import parse, word_set
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage, name_key
from carl_kiosk.knowledge.sources import Sources

_MAX_RANKED = 32
#: With the prompt, these fit well within the 4,096 tokens that a home server allows by default.
_MAX_READ = 5
#: A reranker score. It is lenient, since a false claim resembles the truth only in part.
_RELEVANT = -3.0
_MAX_QUERY_WORDS = 40
_LONGEST_NAME_WORDS = 5

_EMPTY_WORDS = terms.FUNCTION_WORDS | word_set(
    "what when where whom whose why how many much this these those i you we they he she can could "
    "would will not no yes t so than also but really actually about around approximately only"
)
_WORD = re.compile(r"[^\W_]+(?:[-.'’][^\W_]+)*")
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
_CLAUSE_END = re.compile(r"; |, (?:and|but|while|whereas) |(?<=[a-z\d]{2})\. ")
_DENIAL = re.compile(r"(?:, not| rather than) [^,;]+")


class Research:
    def __init__(self, sources: Sources, reranker: Ranks, exact: Sequence[Step] = ()) -> None:
        """What an `exact` step, such as the calculator, can settle needs no other evidence."""
        self._exact = exact
        self._sources = sources
        self._reranker = reranker

    def passages(self, fact: Fact) -> list[Passage]:
        """The few that bear most on a fact, best first. Raises Fault if every source is broken."""
        for step in self._exact:
            if (exact := step.settle(fact)) and exact.sources:
                return [Passage(exact.text, exact.sources[0].name, exact.sources[0])]
        topic = fact.wording if fact.is_claim else fact.question
        queries = [replace(query_for(topic), text=topic)]
        if fact.answer and fact.answer != topic:
            queries.append(query_for(fact.answer))
        # Each search has its turn, so that no source crowds out the others.
        results = [each for q in queries if q.keywords for each in self._sources.search(q)]
        found = chain.from_iterable(zip_longest(*results))
        candidates = list(dict.fromkeys(filter(None, found)))[:_MAX_RANKED]
        if not candidates:
            return []
        scores = self._reranker.scores(topic, [f"{each.title}: {each.text}" for each in candidates])
        ranked = sorted(zip(scores, candidates, strict=True), key=lambda scored: -scored[0])
        return [passage for score, passage in ranked[:_MAX_READ] if score >= _RELEVANT]

    def sources(self, sentence: str, fact: Fact, passages: Sequence[Passage]) -> tuple[Source, ...]:
        """Those that bear out the sentence, or none unless every clause of it is borne out."""
        asked = _held(fact.question)
        said = asked | _held(fact.answer or "")
        # "Canberra, not Sydney" needs no evidence for Sydney.
        stated = _DENIAL.sub(lambda part: "" if _needed(part[0]) <= said else part[0], sentence)
        articles: dict[tuple[str, Source], set[str]] = {}
        for passage in passages:
            about = (passage.title, *passage.aliases, passage.text, passage.source.as_of or "")
            held = articles.setdefault((passage.title, passage.source), set())
            held.update(*map(_held, about))
        sources = []
        for clause in _CLAUSE_END.split(stated):
            # One article must hold it all, or Jupiter's moons could be counted for Mars.
            bearing = (key[1] for key, held in articles.items() if _bears_out(held, clause, asked))
            if (source := next(bearing, None)) is None:
                return ()
            sources.append(source)
        return tuple(dict.fromkeys(sources))


def query_for(text: str) -> Query:
    """The search for a text, with runs of its words as titles: names and long runs first."""
    if (question := parse(text)) and terms.keywords(question):
        return terms.query(question)
    words = [re.sub(r"['’]s$", "", word) for word in _WORD.findall(text)[:_MAX_QUERY_WORDS]]
    telling = [at for at, word in enumerate(words) if word.lower() not in _EMPTY_WORDS]
    runs = [
        words[first : last + 1]
        for first in telling
        for last in telling
        if 0 <= last - first < _LONGEST_NAME_WORDS
    ]
    runs.sort(key=lambda run: (run[0].islower() or run[-1].islower(), -len(run)))
    subjects = [
        " ".join([*run[:-1], last])
        for run in runs
        for last in (sorted(lemmas(run[-1])) if run[-1].endswith("s") else run[-1:])
    ]
    return Query(tuple(dict.fromkeys(subjects)), tuple(dict.fromkeys(_telling(words))))


def _bears_out(held: set[str], clause: str, asked: set[str]) -> bool:
    """Whether an article holds all the names and numbers of a clause, and most of the rest."""
    words = [word for word in _telling(_WORD.findall(to_digits(clause))) if word.isalpha()]
    # The words that the question lacks are the answer, even if that is only "femur".
    added = [word for word in words if word not in asked]
    return _needed(clause) <= held and _holds_most(held, words) and _holds_most(held, added)


def _holds_most(held: set[str], words: Sequence[str]) -> bool:
    return 2 * sum(not held.isdisjoint(terms.alike(word)) for word in words) >= len(words)


def _needed(text: str) -> set[str]:
    """The names and numbers in a text."""
    words = _WORD.findall(to_digits(text))
    # An ordinary word has a capital when it opens the sentence.
    if words and can_be(words[0].lower(), "NNS", "JJ", "RB", "VBG"):
        del words[0]
    names = _telling(word for word in words if word[0].isupper())
    return {*filter(str.isalpha, names), *_FIGURE.findall(to_digits(text))}


def _held(text: str) -> set[str]:
    figures = (*_FIGURE.findall(to_digits(text)), *re.findall(r"\b\d{4}\b", text))
    return {word for word in terms.meanings(text) if not word.isdigit()}.union(figures)


def _telling(words: Iterable[str]) -> list[str]:
    return [part for word in words for part in name_key(word).split() if part not in _EMPTY_WORDS]
