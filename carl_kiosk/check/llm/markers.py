"""The words by which a model gives its verdict, which are never for the screen."""

import re
from dataclasses import dataclass
from enum import Enum, auto


class Marker(Enum):
    FACT = auto()
    CORRECT = auto()
    #: The answer is neither right as it was spoken nor plainly wrong. The fact follows.
    NEARLY = auto()
    SKIP = auto()
    #: "INCORRECT" or "Answer:", which nobody asked for. What follows counts as unmarked.
    LABEL = auto()


_MARKERS = {
    "fact": Marker.FACT,
    "correct": Marker.CORRECT,
    "true": Marker.CORRECT,
    **dict.fromkeys(("nearly correct", "nearly"), Marker.NEARLY),
    "skip": Marker.SKIP,
    "unverifiable": Marker.SKIP,
    **dict.fromkeys(
        ("not correct", "not true", "not quite", "incorrect", "false", "wrong"), Marker.LABEL
    ),
    **dict.fromkeys(("correction", "answer", "verdict"), Marker.LABEL),
}
#: In capitals, these are markers wherever they stand. The rest have to open a sentence.
_ANYWHERE = re.compile(r"(?i:not )?CORRECT|INCORRECT|NEARLY|SKIP|FACT(?= ?[:：]|\W*\Z)")
_CANDIDATE = re.compile(
    rf"(?<![A-Za-z\d])(?:{'|'.join(_MARKERS)})(?![A-Za-z\d])", re.IGNORECASE | re.ASCII
)
_OPENS = re.compile(r"(?:\A|[\n.!?。！？])[\W_]*\Z")
#: A hyphen or an apostrophe with a letter after it is part of the word: "Skip-level".
_CLOSES = re.compile(r"(?![-‐‑'’]\w) ?(?:[^\w $£€]|\Z)")
#: What belongs to a marker, after it. A minus sign belongs to its number.
_TAIL = re.compile(r"(?:[\"”')\]]?(?:[\s:：,，;!。]|\.(?!\d)|[-–—](?!\d))+|[\"”')\]]\Z)*")
#: A marker, or as much of one as has arrived, with nothing after it that could tell.
_UNDECIDED = re.compile(
    r"(?<![A-Za-z\d])(?:{})[-‐‑'’]?\Z".format(
        "|".join(word[:end] for word in _MARKERS for end in range(1, len(word) + 1))
    ),
    re.IGNORECASE | re.ASCII,
)
_LOOK_BACK_CHARS = 12


@dataclass(frozen=True, slots=True)
class Part:
    #: None for what comes before the first marker.
    marker: Marker | None
    text: str


def split(reply: str) -> list[Part]:
    """A plain reply as its markers, each with the text from there to the next."""
    parts, marker, start = [], None, 0
    for word in _CANDIDATE.finditer(reply):
        is_first = _opens(reply[start : word.start()])
        is_set_off = word[0].isupper() or _CLOSES.match(reply, word.end())
        if (is_first and is_set_off) or _ANYWHERE.match(reply, word.start()):
            parts.append(Part(marker, reply[start : word.start()].rstrip(" ([-–—")))
            tail = _TAIL.match(reply, word.end())
            marker, start = _MARKERS[word[0].lower()], tail.end() if tail else word.end()
    return [*parts, Part(marker, reply[start:])]


def decided(reply: str) -> str:
    """An unfinished reply, without a last word that may yet turn out to be a marker."""
    word = _UNDECIDED.search(reply, max(0, len(reply) - 2 * _LOOK_BACK_CHARS))
    if word and (not word[0].islower() or _opens(reply[: word.start()])):
        return reply[: word.start()].rstrip(" ([\"“'")
    return reply


def _opens(before: str) -> bool:
    return bool(_OPENS.search(before, max(0, len(before) - _LOOK_BACK_CHARS)))
