"""How words stand to each other, looked up in WordNet's files where they lie: see wndb(5)."""

import mmap
from collections.abc import Iterator
from pathlib import Path

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.errors import Fault
from carl_kiosk.english.inflection import lemmas
from carl_kiosk.knowledge.starter.synsets import (
    PARTS_OF_SPEECH,
    Link,
    Synset,
    Topic,
    parse_index,
    parse_synset,
)

_UPWARDS = (Link.KIND_OF, Link.INSTANCE_OF)
#: A word's later senses are rare, and would make anything akin to anything.
_USUAL_SENSES = 3
_REMEMBERED = 4096


class Thesaurus:
    """Safe to call from several threads. With no folder, it knows no word."""

    def __init__(self, folder: Path | None) -> None:
        self._files = {
            (kind, part): _mapped(folder / f"{kind}.{part}")
            for kind in ("index", "data")
            for part in set(PARTS_OF_SPEECH.values())
            if folder
        }
        self._senses = talk_cache(_REMEMBERED)(self._read_senses)
        self._above = talk_cache(_REMEMBERED)(self._climb)

    def is_noun(self, word: str) -> bool:
        """Whether it is a common noun."""
        return any(sense.words[0].islower() for sense in self._senses(word, "noun"))

    def is_person(self, word: str) -> bool:
        """Whether it is first of all a word or a name for somebody."""
        return any(sense.topic == Topic.PERSON for sense in self._senses(word, "noun")[:1])

    def synonyms(self, word: str) -> set[str]:
        """With the words made from them: "painted" gives "painter"."""
        usual = [s for part in ("noun", "verb", "adj") for s in self._senses(word, part)[:2]]
        made = [
            other
            for sense in usual
            for other in self._linked(sense, Link.DERIVED, Link.PERTAINS_TO)
        ]
        stem = word.lower()[:4]
        found = {each.lower() for sense in usual for each in sense.words}
        return found | {each for sense in made for each in sense.words if each.startswith(stem)}

    def opposites(self, adjective: str) -> set[str]:
        senses = self._senses(adjective, "adj")
        return {other.words[0] for sense in senses for other in self._linked(sense, Link.OPPOSITE)}

    def overlap(self, noun: str, other: str) -> bool:
        """Whether, in any sense, one is the other, or a kind or a part of it."""
        return self._is_under(noun, other) or self._is_under(other, noun)

    def kinship(self, noun: str, other: str) -> float:
        """From 0 to 1, how much of their ancestry two nouns share, in their nearest senses."""
        pairs = [
            (self._above(ours, _UPWARDS), self._above(theirs, _UPWARDS))
            for ours in self._senses(noun, "noun")[:_USUAL_SENSES]
            for theirs in self._senses(other, "noun")[:_USUAL_SENSES]
            if ours.topic == theirs.topic
        ]
        return max((2 * len(a & b) / (len(a) + len(b)) for a, b in pairs), default=0.0)

    def _is_under(self, noun: str, other: str) -> bool:
        wholes = self._senses(other, "noun")
        return any(
            not self._above(sense, links).isdisjoint(wholes)
            for sense in self._senses(noun, "noun")
            for links in (_UPWARDS, (Link.PART_OF, Link.SUBSTANCE_OF))
        )

    def _climb(self, sense: Synset, links: tuple[Link, ...]) -> frozenset[Synset]:
        seen = [sense]
        for step in seen:
            seen += [parent for parent in self._linked(step, *links) if parent not in seen]
        return frozenset(seen)

    def _linked(self, sense: Synset, *links: Link) -> Iterator[Synset]:
        return (self._sense(part, at) for kind, part, at in sense.links if kind in links)

    def _read_senses(self, word: str, part: str) -> list[Synset]:
        if not self._files:
            return []
        *first, last = word.lower().split() or [""]
        # "Legs" has an entry of its own, but mostly means more than one leg.
        for form in sorted(lemmas(last), key=lambda lemma: (len(lemma), lemma)):
            if entry := _entry(self._files["index", part], "_".join([*first, form]).encode()):
                return [self._sense(part, offset) for offset in parse_index(entry)[1]]
        return []

    def _sense(self, part: str, offset: int) -> Synset:
        data = self._files["data", part]
        return parse_synset(data[offset : data.find(b"\n", offset)].decode())


def _mapped(path: Path) -> mmap.mmap:
    try:
        with path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise Fault(f"WordNet's file {path} cannot be read: reinstall wordnet-base.") from error


def _entry(index: mmap.mmap, key: bytes) -> str:
    """The key's line, by binary search. Empty if it has none."""
    low, high = 0, len(index) if key else 0
    while low < high:
        start = index.rfind(b"\n", 0, (low + high) // 2) + 1
        end = index.find(b"\n", start) + 1 or len(index)
        word = index[start:end].partition(b" ")[0]
        if word == key:
            return index[start:end].decode()
        low, high = (end, high) if word < key else (low, start)
    return ""
