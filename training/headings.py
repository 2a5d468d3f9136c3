"""Fit the judge of headings, and report on each example as if it had been left out.

python -m training.headings
"""

import tomllib
from pathlib import Path

import numpy as np

from carl_kiosk.app.settings import load
from carl_kiosk.check.local.headings import DENYING, DOUBTFUL, WEIGHTS
from carl_kiosk.providers.local.engines import LocalEngines

_RIDGE = 400.0


def main() -> None:
    examples = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    denying, plain = examples["denying"], examples["plain"]
    headings = LocalEngines(load(offline=True), print).headings
    vectors = np.array([headings.vector(each) for each in denying + plain], float)
    labels = np.repeat([1.0, -1.0], [len(denying), len(plain)])

    # Ridge regression in its dual form, which gives each left-out score with no more fitting.
    mean, spread = vectors.mean(axis=0), vectors.std(axis=0)
    inputs = (vectors - mean) / spread
    inverse = np.linalg.inv(inputs @ inputs.T + _RIDGE * (1 + np.eye(len(labels))))
    shares = inverse @ labels
    weight = inputs.T @ shares / spread
    bias = _RIDGE * shares.sum() - weight @ mean
    np.savez(WEIGHTS, version=1, weight=weight.astype(np.float32), bias=np.float32(bias))

    doubts = labels - shares / np.diag(inverse)
    for name, limit in (("A heading", DOUBTFUL), ("A title", DENYING)):
        print(
            f"{name}: {(doubts[labels > 0] < limit).sum()} of {len(denying)} denying are missed, "
            f"and {(doubts[labels < 0] >= limit).sum()} of {len(plain)} plain are silenced."
        )


if __name__ == "__main__":
    main()
