"""Finding Carl's name in what was heard, however the recogniser spelt it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance import OSA

_MOST_MENTIONS = 8
#: The words further back have no bearing on a name.
_CHARACTERS_BEFORE = 300
_MARKS = re.compile(r"[\s,.!?:;…—–-]*")
#: With no "when", for "Call when you land, will you?"
_QUESTION = re.compile(r"(?i)(?:who|what|where|which|how|why)\b.*\?")
#: People open sentences with these, whatever Carl is called.
_EXCLAMATIONS = frozenset({"cool", "well", "so", "no", "now", "yes", "oh", "look", "sorry"})


@dataclass(frozen=True, slots=True)
class Mention:
    before: str
    #: The punctuation that follows the name.
    mark: str
    after: str
    #: False if it only sounds like the name.
    is_exact: bool
    span: tuple[int, int]

    @property
    def is_reported(self) -> bool:
        """As in "So I said, Carl, forget it"."""
        return self.before.lower().endswith((" said,", " says,", " goes,", " told him,"))


def mentions(text: str, name: str) -> Iterator[Mention]:
    return islice(_every_mention(text, name), _MOST_MENTIONS)


def _every_mention(text: str, name: str) -> Iterator[Mention]:
    more_words = len(re.findall("[ -]", name))
    span = rf"(?<![\w'’-])(?=([^\W\d_]+(?:[ -][^\W\d_]+){{{more_words}}})(?![\w'’-]))"
    wanted = _spelling(name)
    for found in re.finditer(span, text):
        heard = _spelling(found[1])
        if heard == wanted or (
            _sounds_like(heard, wanted) and found[1].lower() not in _EXCLAMATIONS
        ):
            start, end = found.span(1)
            after = _MARKS.sub("", text[end:], count=1)
            mark = text[end : len(text) - len(after)].strip()
            before = text[max(start - _CHARACTERS_BEFORE, 0) : start]
            is_hail = not before and bool(mark or not after or _QUESTION.fullmatch(after))
            is_exact = heard == wanted or (is_hail and _is_misheard(found[1], wanted))
            yield Mention(before.strip(), mark, after.strip(), is_exact, (start, end))


def _is_misheard(word: str, name: str) -> bool:
    """Where the r is silent, Carl is written as "Call". With one l, it would be somebody's name."""
    return word.lower().endswith("ll") and _spelling(word) == name.replace("rl", "l")


def _spelling(name: str) -> str:
    """What Carl, Karl and Carle share."""
    letters = re.sub(r"[^a-z]", "", unicodedata.normalize("NFKD", name.casefold())) or name
    letters = re.sub(r"c(?![eihy])k?|q", "k", letters).replace("ph", "f").replace("y", "i")
    return re.sub(r"(.)\1", r"\1", re.sub(r"(?<=...)e$", "", letters))


def _sounds_like(heard: str, name: str) -> bool:
    """One sound out (Call, Carol), or only the vowels (Coral, Kyle). Carla is another name."""
    if heard[0] != name[0] or heard.startswith(name):
        return False
    return OSA.distance(heard, name) == 1 or _outline(heard) == _outline(name)


def _outline(spelling: str) -> str:
    """Many accents make a vowel of an r."""
    return re.sub(r"[aeiou][aeiour]*", "a", spelling)
