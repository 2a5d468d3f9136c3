"""How likely a clause is to be about the world: logistic regression on hashed words and shapes.

`python -m training.spotting` trains it.
"""

import math
import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.errors import Broken
from carl_kiosk.spot.local import vocabulary as v
from carl_kiosk.spot.local.words import bare, is_known_name, is_rare, is_unknown, is_year, tag

WEIGHTS = ASSETS / "spotting.npz"
BUCKETS = 2**18
#: Weights fit only the features that they were trained on. Raise this when those change.
_VERSION = 1

_TOKEN = re.compile(r"\w+(?:[.,'-]\w+)*")
_OPEN_CLASSES = ("NN", "VB", "JJ", "RB", "FW")
_SURNAMES = ("name", "unknown")
_KINDS = {
    "given": v.GIVEN_NAMES,
    "companion": v.COMPANIONS,
    "household": v.HOUSEHOLD,
    "weekday": v.WEEKDAYS,
    "month": v.MONTHS,
    "opinion": v.OPINIONS,
    "unit": v.UNITS,
    "worldly": v.WORLDLY,
    "dish": v.DISHES,
    "vague": v.VAGUE,
}


@dataclass(frozen=True, slots=True)
class Classifier:
    weights: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        with np.load(path) as stored:
            if stored["version"] != _VERSION:
                raise Broken(f"{path} is from another version of Carl. Install Carl again.")
            return cls(stored["weights"].astype(np.float32))

    def save(self, path: Path = WEIGHTS) -> None:
        np.savez_compressed(path, version=_VERSION, weights=self.weights.astype(np.float16))

    def __call__(self, clause: str) -> float:
        found = features(clause)
        odds = float(self.weights[found].sum()) / math.sqrt(len(found))
        return (1 + math.tanh(odds / 2)) / 2


def features(clause: str) -> list[int]:
    """The clause's buckets. Punctuation and the spelling of numbers leave no trace in them."""
    tokens = _TOKEN.findall(clause)
    described = [_described(token.lower()) for token in tokens]
    for index in range(len(described) - 1):
        # With a surname after it, a first name is no longer an acquaintance's.
        if described[index][1] == "given" and described[index + 1][2] in _SURNAMES:
            described[index] = ("FORENAME", "name", "name")
    words = ["<", *(word for word, _, _ in described), ">"]
    shapes = ["<", *(shape for _, shape, _ in described), ">"]
    kinds = [kind for _, _, kind in described]
    capitals = [kind for token, kind in zip(tokens[1:], kinds[1:], strict=True) if token.istitle()]
    found = {
        *(f"word {word}" for word in words),
        *(f"words {a} {b}" for a, b in pairwise(words)),
        *(f"before {a} {b}" for a, b in zip(words, shapes[1:], strict=False)),
        *(f"after {a} {b}" for a, b in zip(shapes, words[1:], strict=False)),
        *(f"shapes {' '.join(shapes[i : i + 3])}" for i in range(len(shapes) - 2)),
        *(f"kind {kind} {n}" for kind in kinds for n in range(min(kinds.count(kind), 3))),
        *(f"capital {kind}" for kind in capitals),
        *(f"ending {word[-4:]}" for word in words if len(word) > 6),
    }
    return sorted({zlib.crc32(feature.encode()) % BUCKETS for feature in found})


@talk_cache(8192)
def _described(token: str) -> tuple[str, str, str]:
    """The word, its part in the grammar, and the kind of thing that it names."""
    word, part = bare(token), tag(token)
    if part == "CD" and word != "one":
        number = "YEAR" if is_year(word) else "NUMBER"
        return number, number, number
    kind = next((name for name, members in _KINDS.items() if word in members), None)
    if word in v.AUXILIARIES or not (kind or part.startswith(_OPEN_CLASSES)):
        return word, word, "grammar"
    if kind is None:
        tests = {"name": is_known_name, "unknown": is_unknown, "rare": is_rare}
        kind = next((name for name, test in tests.items() if test(word)), part)
    shape = kind if kind in ("given", "name", "unknown") else part
    return word, shape + "'s" * (word != token), kind
