"""Fit the verifier's own head, and report on the sentences that were held back.

    python -m training.verifier

A block of `pairs/` is a sentence and then claims, each marked by what the sentence does to it: `-`
corrects it, `?` leaves it open and `+` bears it out.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from carl_kiosk.config.paths import cache_dir
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import ENTAILER
from carl_kiosk.models.entailer import Entailer
from training.calibrate.regression import regress
from training.subjects import scored_subjects

_HELD_BACK_EVERY = 8
_SHRINK = 80.0


def pairs() -> Iterator[tuple[int, str, str, bool]]:
    """The sentence's number, the sentence, a claim, and whether the one corrects the other."""
    paths = sorted(Path(__file__).with_name("pairs").glob("*.txt"))
    blocks = (block for path in paths for block in path.read_text(encoding="utf-8").split("\n\n"))
    scored = scored_subjects()
    for number, block in enumerate(blocks):
        sentence, *claims = block.strip().splitlines()
        for claim in claims:
            if not scored.search(f"{sentence} {claim}"):
                yield number, sentence, claim[2:], claim[0] == "-"


def main() -> None:
    entailer = Entailer(ModelCache(cache_dir() / "models").path(ENTAILER), threads=1)
    rows = []
    for number, sentence, claim, corrects in pairs():
        if entailer.infer(sentence, claim).contradicts > 0:
            rows.append((entailer.encode(sentence, claim)[1], corrects, number % _HELD_BACK_EVERY))
    vectors, labels, places = map(np.array, zip(*rows, strict=True))
    held = places == 0
    weight, bias = regress(vectors[~held].astype(float), [*labels[~held]], shrink=_SHRINK)
    assert ENTAILER.adapter_path
    np.savez(ENTAILER.adapter_path, weight=weight.astype(np.float32), bias=np.float32(bias))
    is_refuted, truth = vectors[held] @ weight + bias > 0, labels[held]
    print(f"Of {held.sum()} that seem to contradict, {truth.sum()} do.")
    print(f"The head keeps {is_refuted.sum()}, of which {(is_refuted & truth).sum()} do.")


if __name__ == "__main__":
    main()
