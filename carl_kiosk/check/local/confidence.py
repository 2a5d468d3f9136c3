"""One confidence from many signals, on a scale where 0.8 means right eight times in ten."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from carl_kiosk.config.paths import ASSETS

#: For each of the owner's choices, the confidence at which Carl speaks.
CAUTIONS = {"cautious": 0.9, "normal": 0.8, "eager": 0.5}
SCALES = ASSETS / "confidence"

Signals = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Scale:
    """A logistic regression, fitted by `training/calibrate`."""

    bias: float
    weights: Mapping[str, float]

    @staticmethod
    @cache
    def named(name: str) -> "Scale":
        record = json.loads((SCALES / f"{name}.json").read_bytes())
        return Scale(record["bias"], record["weights"])

    def odds(self, signals: Signals) -> float:
        return self.bias + sum(weight * signals[name] for name, weight in self.weights.items())

    def confidence(self, signals: Signals) -> float:
        return (1 + math.tanh(self.odds(signals) / 2)) / 2
