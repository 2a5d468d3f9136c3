"""Training the gate: adapters on a sentence encoder, and a linear head for each judgement."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Encoding, Tokenizer

from carl_kiosk.models.talk_format import HEADS, MAX_TOKENS, gate_input
from training import lora
from training.talk.written import Row

_RANK = 16
_UNTAUGHT = -100
#: The form matters only for words that are typed, or put to Carl.
_HEAD_WEIGHTS = {"matter": 1.0, "form": 0.3, "subject": 1.0, "wish": 1.0}


def train(base: Path, passes: Sequence[Sequence[Row]], target: Path) -> None:
    model = transformers.AutoModel.from_pretrained(base, add_pooling_layer=False)
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    weights = lora.adapt(model, _RANK, leave=())
    for head, labels in HEADS.items():
        weights[f"{head}.weight"] = torch.zeros(len(labels), 2 * model.config.hidden_size)
        weights[f"{head}.bias"] = torch.zeros(len(labels))
    for weight in weights.values():
        weight.requires_grad_()

    def loss(batch: Sequence[tuple[Encoding, Row]]) -> Any:
        features = torch.nn.functional.dropout(_features(model, [each for each, _ in batch]), 0.1)
        total = 0
        for head, labels in HEADS.items():
            taught = (getattr(row, head) for _, row in batch)
            wanted = torch.tensor([labels.index(each) if each else _UNTAUGHT for each in taught])
            logits = features @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
            error = torch.nn.functional.cross_entropy(
                logits, wanted, reduction="sum", label_smoothing=0.02
            )
            total += _HEAD_WEIGHTS[head] * error / len(batch)
        return total

    def encoded(row: Row) -> tuple[Encoding, Row]:
        return tokenizer.encode(*gate_input(row.turns[:-1], row.turns[-1])), row

    examples = [list(map(encoded, rows)) for rows in passes]
    lora.train(
        weights, examples, loss, length=lambda each: len(each[0]), batch_size=32, rate=1.2e-3
    )
    lora.save(weights, target)


def _features(model: Any, batch: Sequence[Encoding]) -> Any:
    """The mean of the earlier turns' tokens, beside that of the last turn's."""
    mask = lora.padded([each.attention_mask for each in batch])
    is_new = lora.padded([each.type_ids for each in batch])
    states = model(lora.padded([each.ids for each in batch]), mask, is_new).last_hidden_state
    parts = ((mask - is_new).unsqueeze(-1), is_new.unsqueeze(-1))
    return torch.cat([(states * part).sum(1) / part.sum(1) for part in parts], dim=1)
