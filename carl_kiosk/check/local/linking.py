"""Misheard names: "Kill a Manjaro" is respelt to the one known name that it clearly sounds like.

Most names that Carl does not know were heard rightly, and belong to somebody or something that its
sources lack. So only words that no dictionary or source holds are ever in question.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.likeness import letters_of, sound
from carl_kiosk.knowledge.passage import name_key
from carl_kiosk.knowledge.sources import Sources

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
#: Words at the edge of a stretch that belong to the sentence, and not to the name.
_LOOSE_END = re.compile(r"^(?:[Tt]he|is|was|of) | (?:an?|and|the|in|on|of|at|is|it|was|I|s)$")
_LONGEST_NAME_WORDS = 3
#: Each costs several searches, and a sentence with more is too garbled to mend.
_MOST_STRANGE_WORDS = 3
_SHORTEST_STRANGE_WORD = 4
#: Short names sound like too many others: Gaudi and Goudy, Priya and Praia.
_FEWEST_LETTERS = 7
_FEWEST_SOUNDS = 4
#: How alike two names must be, spelt by ear, if their consonants agree and if they do not.
_ALIKE = 0.85
_ALL_BUT_THE_SAME = 0.92
#: How far ahead of the next name the likeliest must be.
_CLEAR_LEAD = 0.08
#: Consonants that differ only in voicing, and those that hardly sound.
_BLURRED = str.maketrans("BX0", "PJT", "HWY")
#: Spellings of one sound, in the order in which they are replaced.
_BY_EAR = {
    "ph": "f",
    "t?c+h|sh|dg": "j",
    "c(?=[eiy])|z": "s",
    "c|q": "k",
    "oo|ou|wo": "u",
    "e[eay]|ie|y": "i",
    r"(.)\1+": r"\1",
}


@dataclass(frozen=True, slots=True)
class Respelling:
    heard: str
    name: str

    def applied(self, text: str) -> str:
        return re.sub(rf"\b{re.escape(self.heard)}\b", lambda _: self.name, text)


@dataclass(frozen=True, slots=True)
class Linker:
    """Respells misheard names, on any thread. Raises Fault if no source is working."""

    sources: Sources
    #: Whether a word is neither English nor a common name.
    is_unknown: Callable[[str], bool]

    def respellings(self, text: str) -> list[Respelling]:
        words = list(_WORD.finditer(text))
        unknown = {
            word[0]: at
            for at, word in enumerate(words)
            if len(word[0]) >= _SHORTEST_STRANGE_WORD
            and not word[0].isupper()
            and any(map(self.is_unknown, word[0].split("-")))
        }
        if len(unknown) > _MOST_STRANGE_WORDS:
            return []
        found: list[Respelling] = []
        for word, at in unknown.items():
            if any(word in each.heard for each in found) or self._is_written_anywhere(word):
                continue
            if respelling := self._likeliest(list(_stretches(text, words, at))):
                found.append(respelling)
        return found

    def _is_written_anywhere(self, word: str) -> bool:
        key = f" {name_key(word)} "
        return any(
            key in f" {name_key(text.replace('(', ''))} "
            for passages in self.sources.search(Query((word,), (word,)))
            for passage in passages
            for text in (passage.title, *passage.aliases, passage.text)
        )

    def _likeliest(self, stretches: list[str]) -> Respelling | None:
        scores = {
            Respelling(heard, name): score
            for heard in stretches
            for name in self.sources.names_like(heard)
            if (score := _likeness(heard, name))
        }
        if not scores:
            return None
        best = max(scores, key=scores.__getitem__)
        rivals = (
            score
            for other, score in scores.items()
            if other.heard == best.heard and letters_of(other.name) != letters_of(best.name)
        )
        is_clear = scores[best] - max(rivals, default=0) >= _CLEAR_LEAD
        return best if is_clear and name_key(best.heard) != name_key(best.name) else None


def _stretches(text: str, words: list[re.Match[str]], at: int) -> Iterator[str]:
    """The runs of words around a strange one that may be a whole name."""

    def joined(left: int) -> bool:
        return (
            0 <= left < len(words) - 1 and text[words[left].end() : words[left + 1].start()] == " "
        )

    def one_name(left: int) -> bool:
        # The surname of "Jenny Kowalsky" is never respelt alone.
        pair = words[left : left + 2]
        return joined(left) and all(w[0][0].isupper() for w in pair) and not _opens(pair[0][0])

    for first in range(max(0, at - _LONGEST_NAME_WORDS + 1), at + 1):
        for last in range(at, min(len(words), first + _LONGEST_NAME_WORDS)):
            whole = not (one_name(first - 1) or one_name(last))
            if whole and all(map(joined, range(first, last))):
                heard = text[words[first].start() : words[last].end()]
                if len(letters_of(heard)) >= _FEWEST_LETTERS and not _LOOSE_END.search(heard):
                    yield heard


def _opens(word: str) -> bool:
    """Whether the word has its capital only for beginning a sentence."""
    return word in ("The", "A", "An", "In", "Is", "Are", "Was", "Were", "Does", "Did", "Has", "Can")


def _likeness(heard: str, name: str) -> float:
    """From 0 to 1, or 0 if the one is not clearly a mishearing of the other."""
    ours, theirs = _by_ear(heard), _by_ear(name)
    likeness = Indel.normalized_similarity(ours, theirs)
    if len(_consonants(name)) < _FEWEST_SOUNDS:
        return 0
    # Without capitals it is likelier a rare word than a misheard one: "classing", "closing".
    plain = heard.islower() or name.islower()
    if _consonants(heard) == _consonants(name) and _syllables(heard) == _syllables(name):
        needed = _ALL_BUT_THE_SAME if plain else _ALIKE
        return (1 + likeness) / 2 if likeness >= needed else 0
    # Another ending makes another word: "Bolivian" and "Bolivia".
    related = ours in theirs or theirs in ours or ours[-2:] != theirs[-2:]
    is_clear = likeness >= _ALL_BUT_THE_SAME and not (plain or related)
    return likeness - _CLEAR_LEAD if is_clear else 0


def _by_ear(name: str) -> str:
    letters = letters_of(name)
    for spellings, plain in _BY_EAR.items():
        letters = re.sub(spellings, plain, letters)
    return letters


def _consonants(name: str) -> str:
    return re.sub(r"(.)\1+", r"\1", sound(name).translate(_BLURRED))


def _syllables(name: str) -> int:
    return len(re.findall(r"[aeiouy]+", re.sub(r"(?<=[aeiou][^aeiou])e\b", "", name_key(name))))
