"""From a question or a claim to the few passages that bear on it: link, search, rerank."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Protocol

from carl_kiosk.english.inflection import singular
from carl_kiosk.english.keywords import keywords, stems
from carl_kiosk.english.words import FUNCTION_WORDS
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage, name_key
from carl_kiosk.knowledge.sources import Sources

_NAME_WORD = re.compile(r"[^\W_]+(?:[-.'’][^\W_]+)*")
_MOST_QUERY_WORDS = 40
_LONGEST_NAME_WORDS = 6
#: The reranker's time grows with what it reads, so shared words choose its shortlist.
_SHORTLIST = 10
#: What it adds to a passage's share of the words that its article is named, and that it opens it.
_NAMED, _OPENING = 0.3, 0.15
#: The weight of a word that is not rare at all.
_COMMONEST = 0.3
#: An owner's passage with a lower score is dropped, to save the time of judging its headings.
_IRRELEVANT = -4.0


class Ranks(Protocol):
    def scores(self, query: str, passages: Sequence[str]) -> list[float]: ...

    def rarity(self, word: str) -> float: ...


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    #: The words of the text that name its article, if any do.
    name: str = ""
    #: The reranker's, from about -11 to 11.
    score: float = 0.0

    @property
    def subject(self) -> str:
        return self.passage.title.partition(" (")[0]

    @property
    def heading(self) -> str:
        """The models do not know that bean curd is the question's tofu."""
        if self.passage.is_own:
            # A file's name may say less than its heading.
            names = (self.passage.title, *self.passage.aliases[:1], self.passage.section)
            return ": ".join(filter(None, names))
        is_alias = not stems(self.name) <= stems(self.passage.title)
        return f"{self.passage.title} ({self.name})" if is_alias else self.passage.title

    @property
    def text(self) -> str:
        return f"{self.heading}. {self.passage.text}"


class Retriever:
    """Any thread may use it. Raises Fault if no source is working."""

    def __init__(
        self, sources: Sources, reranker: Ranks, allow: Callable[[Passage], bool] = lambda _: True
    ) -> None:
        """`allow` says whether one of the owner's passages may be believed."""
        self._allow = allow
        self._sources = sources
        self._reranker = reranker

    def search(self, text: str, *, online: bool = True) -> list[Passage]:
        query = query_for(text)
        query = query if online else replace(query, text="")
        return [*chain(*self._sources.search(query))] if query.keywords else []

    def openings(self, name: str) -> list[Passage]:
        """The first passage of each article of that name. The search stays on the device."""
        spellings = tuple(_spellings(name.split()))
        keys = set(map(name_key, spellings))
        found = chain(*self._sources.search(Query(spellings, ())))
        named = (each for each in found if not each.position and keys & set(_keys(each)))
        return list(filter(self._allow, named))

    def weights(self, text: str) -> dict[str, float]:
        """How much each stem of the text tells: "laser" far more than "stand"."""
        rarity = self._reranker.rarity
        return {stem: _COMMONEST + rarity(word) for word in keywords(text) for stem in stems(word)}

    def best(self, text: str, passages: Sequence[Passage], talk: str = "") -> list[Hit]:
        """The likeliest few, best first. The talk before tells which of two namesakes is meant."""
        names = {name_key(name): name for name in reversed(query_for(text).subjects)}
        hits = [Hit(each, _name_of(each, names)) for each in dict.fromkeys(passages)]
        shortlist = _by_shared_words(self.weights(text), meant(hits, text, talk))[:_SHORTLIST]
        scores = self._reranker.scores(text, [hit.text for hit in shortlist])
        scored = (replace(hit, score=score) for hit, score in zip(shortlist, scores, strict=True))
        kept = (hit for hit in scored if hit.score >= _IRRELEVANT or not hit.passage.is_own)
        return sorted((x for x in kept if self._allow(x.passage)), key=lambda hit: -hit.score)


def query_for(text: str) -> Query:
    """The search for a text, with runs of its words as titles: names and long runs first."""
    words = [re.sub(r"['’]s$", "", word) for word in _NAME_WORD.findall(text)[:_MOST_QUERY_WORDS]]
    ends = [
        at
        for at, word in enumerate(words)
        if word.lower() not in FUNCTION_WORDS or (at and len(word) > 1 and word[0].isupper())
    ]
    runs = [words[a : z + 1] for a in ends for z in ends if 0 <= z - a < _LONGEST_NAME_WORDS]
    # A name that has no capitals seldom has many words, or small ones.
    runs = [run for run in runs if _is_name(run) or len(keywords(" ".join(run))) > len(run) - 2]
    runs.sort(key=lambda run: (not _is_name(run), -len(run)))
    subjects = dict.fromkeys(chain.from_iterable(map(_spellings, runs)))
    return Query(tuple(subjects), tuple(keywords(" ".join(words))), text)


def _is_name(run: Sequence[str]) -> bool:
    return not (run[0].islower() or run[-1].islower())


def _spellings(run: Sequence[str]) -> Iterator[str]:
    yield " ".join(run)
    if run and (one := singular(run[-1])) != run[-1]:
        yield " ".join([*run[:-1], one])


def _keys(passage: Passage) -> Iterator[str]:
    return map(name_key, (passage.title, *passage.aliases))


def _name_of(passage: Passage, names: dict[str, str]) -> str:
    return max((names.get(key, "") for key in _keys(passage)), key=len)


def meant(hits: Sequence[Hit], text: str, talk: str) -> list[Hit]:
    """Without the namesakes that have less to do with the talk than another has."""
    hints = stems(talk) - stems(text)
    shared: dict[str, dict[str, int]] = defaultdict(dict)
    for hit in hits:
        if hit.name and not hit.passage.position:
            titles, title = shared[hit.name], hit.passage.title
            titles[title] = max(titles.get(title, 0), len(hints & stems(hit.text)))
    # A bare title is the usual meaning, so only one with "(film)" after it can push others out.
    others = {
        title
        for titles in shared.values()
        if " (" in (best := max(titles, key=titles.__getitem__))
        for title, count in titles.items()
        if count < titles[best]
    }
    return [hit for hit in hits if hit.passage.title not in others]


def _by_shared_words(weights: Mapping[str, float], hits: Sequence[Hit]) -> list[Hit]:
    def weight(text: str) -> float:
        return sum(weights.get(stem, 0) for stem in stems(text))

    whole = sum(weights.get(x, 0) for x in set[str]().union(*(stems(hit.text) for hit in hits)))

    def promise(hit: Hit) -> float:
        share = (weight(hit.text) + _NAMED * weight(hit.name)) / (whole or 1)
        return share + _OPENING / (1 + hit.passage.position)

    return sorted(hits, key=promise, reverse=True)
