"""A Kiwix ZIM file as evidence, searched where it lies."""

import re
import time
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from pathlib import Path

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage, name_key
from carl_kiosk.knowledge.store import MAX_SUBJECTS, keys_of
from carl_kiosk.knowledge.zim import titles
from carl_kiosk.knowledge.zim.page import Page
from carl_kiosk.knowledge.zim.volume import Mount, Volume

_NAMED_ARTICLES = 6
_PER_NAMED_ARTICLE = 8
_FOUND_ARTICLES = 8
_PER_FOUND_ARTICLE = 3
#: A title that is not spelt as heard costs a search of the title index, so few subjects get one.
_SUGGESTED_SUBJECTS = 4
_RAREST = 5
_PER_LOOSER_SEARCH = 3
#: After this long a search opens no more articles, and gives what it has.
_SEARCH_SECONDS = 6.0


class Zim:
    """Raises Mistake if the file is no ZIM, and Fault if it is not there."""

    def __init__(self, path: Path) -> None:
        self._mount = Mount(path)
        with self._mount.volume() as volume:
            self.title: str = volume.title
            self.as_of: str | None = volume.as_of
            self.article_count: int = volume.article_count

    def search(self, query: Query) -> list[Passage]:
        keywords = keys_of(query)
        with self._mount.volume() as volume:
            deadline = time.monotonic() + _SEARCH_SECONDS
            named = _named(volume, query.subjects[:MAX_SUBJECTS], deadline)
            passages = [
                passage
                for page, aliases in named.items()
                for passage in _passages(volume, page, _about(page, aliases, keywords), aliases)
            ]
            for page in dict.fromkeys(_found(volume, keywords, deadline)):
                if page not in named:
                    passages += _passages(volume, page, _holding(page, keywords), ())
            return passages

    def names_like(self, name: str) -> list[str]:
        with self._mount.volume() as volume:
            return titles.like(volume, name)


def _named(volume: Volume, subjects: Sequence[str], deadline: float) -> dict[Page, list[str]]:
    """The articles on the subjects, each with the other names that led to it."""
    named: dict[Page, list[str]] = {}
    for rank, subject in enumerate(subjects):
        if len(named) >= _NAMED_ARTICLES or time.monotonic() > deadline:
            break
        for page, alias in titles.articles(volume, subject, suggest=rank < _SUGGESTED_SUBJECTS):
            aliases = named.setdefault(page, [])
            if alias and name_key(alias) not in map(name_key, (page.title, *aliases)):
                aliases.append(alias)
    return named


def _found(volume: Volume, keywords: Sequence[str], deadline: float) -> Iterator[Page]:
    """The articles with every keyword, and then those with the rarest."""
    counts = {word: volume.count(word) for word in keywords}
    known = sorted(filter(counts.get, counts), key=counts.__getitem__)
    searches: list[Sequence[str]] = [known]
    if len(known) > 2:
        # The index cannot search for any of several words, so they are left out in turn.
        rarest = known[:_RAREST]
        searches += combinations(rarest, len(rarest) - 1)
        searches += (rarest[:kept] for kept in range(len(rarest) - 2, 0, -1))
    paths: dict[str, None] = {}
    for words in filter(None, searches):
        if len(paths) < _FOUND_ARTICLES and time.monotonic() < deadline:
            paths |= dict.fromkeys(
                volume.holding(words, _PER_LOOSER_SEARCH if paths else _FOUND_ARTICLES)
            )
    for path in islice(paths, _FOUND_ARTICLES):
        if time.monotonic() < deadline and (page := volume.page(path)) and page.texts:
            yield page


def _about(page: Page, aliases: Sequence[str], keywords: Sequence[str]) -> list[int]:
    """The opening, and the passages that hold the most of what is asked about the subject."""
    name = " ".join(map(name_key, (page.title, *aliases))).split()
    weights = _weights(_hits(page, [word for word in keywords if word not in name]))
    others = sorted(range(1, len(page.texts)), key=lambda place: -weights.get(place, 0))
    return [0, *others[: _PER_NAMED_ARTICLE - 1]]


def _holding(page: Page, keywords: Sequence[str]) -> list[int]:
    """The passages that hold the most of the keywords that the title does not."""
    title = _folded(page.title)
    hits = _hits(page, [word for word in keywords if not _pattern(word).search(title)])
    if not hits:
        return [0]
    weights = _weights(hits)
    return sorted(weights, key=lambda place: (-weights[place], place))[:_PER_FOUND_ARTICLE]


def _hits(page: Page, keywords: Sequence[str]) -> list[set[int]]:
    """For each keyword, the places of the passages that hold it."""
    texts = list(map(_folded, page.texts)) if keywords else []
    return [
        {place for place, text in enumerate(texts) if pattern.search(text)}
        for pattern in map(_pattern, dict.fromkeys(keywords))
    ]


def _weights(hits: Sequence[set[int]]) -> dict[int, float]:
    weights: dict[int, float] = {}
    for places in hits:
        for place in places:
            # A word that is all over the article says little about any one passage.
            weights[place] = weights.get(place, 0) + len(places) ** -0.5
    return weights


def _pattern(keyword: str) -> re.Pattern[str]:
    """Matches the word with any common ending: "invented" finds "inventor"."""
    stem = re.sub(r"(?<=\w{3})(?:ing|est|ie[sd]|e[sdr]|or|[sey])$", "", keyword)
    endings = r"\w{0,4}" if len(stem) > 3 else "(?:s|e[sdr]?|est|ing|y|ie[sd])?"
    # Looking behind, after the letters, lets the engine skip from one occurrence to the next.
    word = re.escape(stem).replace(r"\ ", r"\W")
    return re.compile(rf"{word}(?<!\w{word})(?:{endings}|{re.escape(keyword[len(stem) :])})\b")


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def _passages(
    volume: Volume, page: Page, places: Sequence[int], aliases: Sequence[str]
) -> list[Passage]:
    source = Source(volume.publisher, page.url, page.edited or volume.as_of)
    return [Passage(page.texts[at], page.title, source, tuple(aliases), at) for at in places]
