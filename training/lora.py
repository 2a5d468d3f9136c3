"""Low-rank adapters on a frozen model, and the loop that trains them."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import numpy as np
import torch

Example = TypeVar("Example")

#: It halves the time where the processor has it, and is far slower where not.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
_WARM_UP = 0.06
#: Examples are sorted by length within pools of so many batches, so that little is padding.
_POOL_BATCHES = 30


def adapt(model: Any, rank: int, leave: Sequence[str]) -> dict[str, Any]:
    """Add `b @ a` to each linear layer, and return those by the layer's name."""
    model.requires_grad_(False)
    weights: dict[str, Any] = {}
    for name, layer in model.named_modules():
        if isinstance(layer, torch.nn.Linear) and name not in leave:
            a = (torch.randn(rank, layer.in_features) / layer.in_features**0.5).requires_grad_()
            b = torch.zeros(layer.out_features, rank, requires_grad=True)
            layer.register_forward_hook(lambda _, x, y, a=a, b=b: y + x[0] @ a.T @ b.T)
            weights |= {f"{name}.weight.a": a, f"{name}.weight.b": b}
    return weights


def train(
    weights: dict[str, Any],
    passes: Sequence[Sequence[Example]],
    loss: Callable[[Sequence[Example]], Any],
    *,
    length: Callable[[Example], int],
    batch_size: int,
    rate: float,
) -> None:
    batches = [batch for each in passes for batch in _batches(each, length, batch_size)]
    optimiser = torch.optim.AdamW(weights.values(), rate, weight_decay=0.01)
    warm_up = math.ceil(_WARM_UP * len(batches))
    began, losses = time.monotonic(), []
    for step, batch in enumerate(batches, 1):
        share = min(step / warm_up, (len(batches) - step + 1) / (len(batches) - warm_up))
        optimiser.param_groups[0]["lr"] = rate * share
        (value := loss(batch)).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(value.item())
        if step % 50 == 0:
            seconds = time.monotonic() - began
            print(
                f"{step} of {len(batches)}: {np.mean(losses[-50:]):.3f}, {seconds:.0f} s",
                flush=True,
            )


def save(weights: dict[str, Any], path: Path) -> None:
    arrays: dict[str, Any] = {name: each.detach().half().numpy() for name, each in weights.items()}
    np.savez_compressed(path, **arrays)


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Any:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def _batches(
    examples: Sequence[Example], length: Callable[[Example], int], size: int
) -> Iterator[Sequence[Example]]:
    random = Random(len(examples))
    shuffled = random.sample(examples, len(examples))
    for start in range(0, len(shuffled), size * _POOL_BATCHES):
        pool = sorted(shuffled[start : start + size * _POOL_BATCHES], key=length)
        batches = [pool[at : at + size] for at in range(0, len(pool), size)]
        yield from random.sample(batches, len(batches))
