"""Logistic regression, and the file that holds its weights."""

import json
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.check.local.confidence import SCALES, Scale, Signals

_ROUNDS = 25

Floats = NDArray[np.float64]


def fit(examples: Sequence[tuple[Signals, bool]], *, shrink: float) -> Scale:
    names = sorted(examples[0][0])
    values = np.array([[signals[name] for name in names] for signals, _ in examples], float)
    weights, bias = regress(values, [is_right for _, is_right in examples], shrink=shrink)
    rounded = {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
    return Scale(round(bias, 4), rounded)


def regress(values: Floats, labels: Sequence[bool], *, shrink: float) -> tuple[Floats, float]:
    """Newton's method on standardised columns, with weights drawn towards zero by `shrink`."""
    right = np.array(labels, float)
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)
    inputs = np.column_stack([np.ones(len(right)), (values - mean) / spread])
    penalty = np.diag([0.0] + [shrink] * len(mean))
    weights = np.zeros(len(mean) + 1)
    for _ in range(_ROUNDS):
        guess = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * guess * (1 - guess)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (right - guess) - penalty @ weights)
    plain = weights[1:] / spread
    return plain, float(weights[0] - plain @ mean)


def save(name: str, scale: Scale) -> None:
    record = {"version": 1, "bias": scale.bias, "weights": scale.weights}
    SCALES.mkdir(exist_ok=True)
    (SCALES / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")
