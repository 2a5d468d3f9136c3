"""Fit the verifier's own heads, and report on the examples that were held back.

    python -m training.verifier

A block of `pairs/` is a sentence and then claims, each marked by what the sentence does to it: `-`
corrects it, `?` leaves it open and `+` bears it out. `statements.txt` has drafts by the writer,
marked `+` if they are good English and `-` if not. Many are false, which does not count.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from carl_kiosk.config.paths import cache_dir
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.catalog import ENTAILER
from carl_kiosk.models.entailer import Entailer, Vector
from training.calibrate.regression import regress
from training.subjects import scored_subjects

_FOLDER = Path(__file__).parent
_HELD_BACK_EVERY = 8
_SHRINK = 80.0

#: The number of its sentence, its vector and its label.
Example = tuple[int, Vector, bool]


def refutations(entailer: Entailer) -> Iterator[Example]:
    """Only the pairs that seem to contradict, since the head is asked about no others."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("pairs/*.txt")))
    blocks = (block.splitlines() for text in texts for block in text.split("\n\n"))
    scored = scored_subjects()
    for number, (sentence, *lines) in enumerate(blocks):
        for mark, claim in (line.split(" ", 1) for line in lines):
            is_scored = scored.search(f"{sentence} {claim}")
            if not is_scored and entailer.infer(sentence, claim).contradicts > 0:
                yield number, entailer.of_pair(sentence, claim)[1], mark == "-"


def statements(entailer: Entailer) -> Iterator[Example]:
    lines = (_FOLDER / "statements.txt").read_text(encoding="utf-8").splitlines()
    for number, (mark, statement) in enumerate(line.split(" ", 1) for line in lines):
        yield number, entailer.of_sentence(statement), mark == "+"


def head(name: str, examples: Iterable[Example]) -> dict[str, Any]:
    numbers, vectors, labels = map(np.array, zip(*examples, strict=True))
    held = numbers % _HELD_BACK_EVERY == 0
    weight, bias = regress(vectors[~held].astype(float), [*labels[~held]], shrink=_SHRINK)
    passes, truth = vectors[held] @ weight + bias > 0, labels[held]
    print(
        f"{name}: it passes {(passes & truth).sum()} of the {truth.sum()} that it should, "
        f"and {(passes & ~truth).sum()} of the {(~truth).sum()} that it should not."
    )
    return {f"{name}.weight": weight.astype(np.float32), f"{name}.bias": np.float32(bias)}


def main() -> None:
    entailer = Entailer(ModelCache(cache_dir() / "models").path(ENTAILER), threads=1)
    heads = head("refutes", refutations(entailer)) | head("fluent", statements(entailer))
    np.savez(str(ENTAILER.adapter_path), **heads)


if __name__ == "__main__":
    main()
