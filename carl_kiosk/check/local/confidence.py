"""One confidence from many signals, on a scale where 0.8 means right eight times in ten."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from carl_kiosk.config.paths import ASSETS

#: For each of the owner's choices, the confidence at which Carl speaks.
CAUTIONS = {"cautious": 0.9, "normal": 0.75, "eager": 0.5}
SCALES = ASSETS / "confidence"

Signals = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Scale:
    """A logistic regression, fitted by `training/calibrate`."""

    bias: float
    weights: Mapping[str, float]

    @classmethod
    def named(cls, name: str) -> Self:
        record = json.loads((SCALES / f"{name}.json").read_bytes())
        return cls(record["bias"], record["weights"])

    def confidence(self, signals: Signals) -> float:
        odds = self.bias + sum(weight * signals[name] for name, weight in self.weights.items())
        return (1 + math.tanh(odds / 2)) / 2
