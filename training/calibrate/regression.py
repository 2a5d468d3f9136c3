"""Logistic regression, and the file that holds its weights."""

import json
from collections.abc import Sequence

import numpy as np

from carl_kiosk.check.local.confidence import SCALES, Scale, Signals

_ROUNDS = 25


def fit(examples: Sequence[tuple[Signals, bool]], *, shrink: float = 1.0) -> Scale:
    """Newton's method on standardised signals, with weights drawn towards zero by `shrink`."""
    names = sorted(examples[0][0])
    values = np.array([[signals[name] for name in names] for signals, _ in examples], float)
    right = np.array([is_right for _, is_right in examples], float)
    mean, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)
    inputs = np.column_stack([np.ones(len(right)), (values - mean) / spread])
    penalty = np.diag([0.0] + [shrink] * len(names))
    weights = np.zeros(len(names) + 1)
    for _ in range(_ROUNDS):
        guess = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * guess * (1 - guess)) @ inputs + penalty
        weights += np.linalg.solve(curvature, inputs.T @ (right - guess) - penalty @ weights)
    plain = weights[1:] / spread
    rounded = {name: round(float(weight), 4) for name, weight in zip(names, plain, strict=True)}
    return Scale(round(float(weights[0] - plain @ mean), 4), rounded)


def save(name: str, scale: Scale) -> None:
    record = {"version": 1, "bias": scale.bias, "weights": scale.weights}
    SCALES.mkdir(exist_ok=True)
    (SCALES / f"{name}.json").write_text(json.dumps(record, indent=2) + "\n")
