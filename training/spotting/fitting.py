"""Logistic regression on sparse features, by Adam over the whole set, so it needs no seed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carl_kiosk.spot.local.classifier import BUCKETS, Classifier, features

_ROUNDS = 80
_STEP = 0.3
_SHRINK = 0.06
#: Weights below this decide nothing, and zeros take no room in the file.
_NEGLIGIBLE = 0.05


class Example(NamedTuple):
    clause: str
    public: bool
    weight: float = 1.0


def fit(examples: Sequence[Example]) -> Classifier:
    rows = [features(example.clause) for example in examples]
    sizes = np.array([len(row) for row in rows])
    columns, starts = np.concatenate(rows), np.cumsum(sizes) - sizes
    public = np.array([example.public for example in examples])
    importance = np.array([example.weight for example in examples])
    weights, mean, variance = np.zeros((3, BUCKETS))
    for count in range(1, _ROUNDS + 1):
        odds = np.add.reduceat(weights[columns], starts) / np.sqrt(sizes)
        errors = ((1 + np.tanh(odds / 2)) / 2 - public) * importance / np.sqrt(sizes)
        slope = np.bincount(columns, np.repeat(errors, sizes), BUCKETS) + _SHRINK * weights
        mean += 0.1 * (slope - mean)
        variance += 0.01 * (slope**2 - variance)
        spread = np.sqrt(variance / (1 - 0.99**count)) + 1e-8
        weights -= _STEP * mean / (1 - 0.9**count) / spread
    weights[np.abs(weights) < _NEGLIGIBLE] = 0
    return Classifier(weights.astype(np.float32))
