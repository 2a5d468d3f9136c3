"""Train the gate and the rewriter, and put their weights in `assets/adapters/`.

    python -m training.talk DATA [--only gate|rewriter]

It needs torch and transformers beside Carl. Each model takes one core, so run the two at once.
"""

import argparse
import tempfile
from pathlib import Path

import torch

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.models import catalog
from carl_kiosk.models.download import download_model
from training.talk import gate, rewriter
from training.talk.examples import Examples

_SEED = 2026
_MODELS = {
    "gate": (catalog.GATE, gate.train, Examples.for_gate, 3),
    "rewriter": (catalog.REWRITER, rewriter.train, Examples.for_rewriter, 4),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the public data: see benchmarks/README.md")
    parser.add_argument("--only", choices=_MODELS)
    parser.add_argument("--to", type=Path, default=ASSETS / "adapters", help="the weights' folder")
    args = parser.parse_args()
    torch.set_num_threads(1)
    for name in [args.only] if args.only else _MODELS:
        model, train, one_pass, passes = _MODELS[name]
        torch.manual_seed(_SEED)
        examples = Examples(args.data, _SEED)
        target = args.to / f"{name}.npz"
        with tempfile.TemporaryDirectory() as base:
            download_model(model, Path(base))
            train(Path(base), [one_pass(examples) for _ in range(passes)], target)


if __name__ == "__main__":
    main()
