"""How alike two names are to the ear and to the eye, for finding the one that was misheard."""

import re
from collections.abc import Iterable

import jellyfish
from rapidfuzz.distance import Indel, Levenshtein

from carl_kiosk.knowledge.passage import name_key

_SOUNDS = "0BFHJKLMNPRSTWXYA"
#: One change to a shorter sound leaves too little of it.
_SHORTEST_VARIED = 3
_LONGEST_VARIED = 24
_LEAST_LIKENESS = 0.65
_MOST_NAMES = 8


def sound(name: str) -> str:
    """The name's Metaphone code, whatever its spacing and its first vowel."""
    return re.sub("^[EIOU]", "A", jellyfish.metaphone(letters_of(name)))


def sounds_near(name: str) -> set[str]:
    """The name's sound, and every sound that is one change away from it."""
    code = sound(name)
    near = {code}
    if _SHORTEST_VARIED <= len(code) <= _LONGEST_VARIED:
        for at in range(len(code) + 1):
            for new in ("", *_SOUNDS):
                near |= {code[:at] + new + code[at:], code[:at] + new + code[at + 1 :]}
    return near - {""}


def likest(name: str, names: Iterable[str]) -> list[str]:
    """The few that are most like the name, the best first. Equals keep their order."""
    letters, code = letters_of(name), sound(name)

    def likeness(other: str) -> float:
        to_eye = Indel.normalized_similarity(letters, letters_of(other))
        return (to_eye + Levenshtein.normalized_similarity(code, sound(other))) / 2

    scores = {other: likeness(other) for other in names}
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_NAMES]
    return [other for other in best if scores[other] >= _LEAST_LIKENESS]


def letters_of(name: str) -> str:
    return name_key(name).replace(" ", "")
