"""Train the gate, the rewriter and the writer, and put their weights in `assets/adapters/`.

    python -m training.adapters DATA [--only gate|rewriter|writer]

It needs torch and transformers beside Carl. Each model takes one core, so run several at once.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.models import catalog
from carl_kiosk.models.download import download_model
from training import t5
from training.talk import gate
from training.talk.examples import Examples
from training.writer import examples as writing

_SEED = 2026


def _gate(data: Path, base: Path, target: Path) -> None:
    examples = Examples(data, _SEED)
    gate.train(base, [examples.for_gate() for _ in range(3)], target)


def _rewriter(data: Path, base: Path, target: Path) -> None:
    examples = Examples(data, _SEED)
    t5.train(base, [examples.for_rewriter() for _ in range(4)], target, rank=16)


def _writer(data: Path, base: Path, target: Path) -> None:
    t5.train(base, writing.passes(data, _SEED, 3), target, rank=12)


_TRAINERS: dict[catalog.Model, Callable[[Path, Path, Path], None]] = {
    catalog.GATE: _gate,
    catalog.REWRITER: _rewriter,
    catalog.WRITER: _writer,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the public data: see benchmarks/README.md")
    parser.add_argument("--only", choices=[model.adapter for model in _TRAINERS])
    parser.add_argument("--to", type=Path, default=ASSETS / "adapters", help="the weights' folder")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for model, train in _TRAINERS.items():
        if args.only in (None, model.adapter):
            torch.manual_seed(_SEED)
            with tempfile.TemporaryDirectory() as base:
                download_model(model, Path(base))
                train(args.data, Path(base), args.to / f"{model.adapter}.npz")


if __name__ == "__main__":
    main()
