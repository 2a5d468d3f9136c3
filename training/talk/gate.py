"""Training the gate: adapters on a sentence encoder, and a linear head for each judgement."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Encoding, Tokenizer

from carl_kiosk.english.words import WORD, for_models
from carl_kiosk.models.talk_format import HEADS, MAX_TOKENS, WISHES_WITH_TERM, gate_input
from training import lora
from training.talk.written import Row

_RANK = 8
_UNTAUGHT = -100
#: The form matters only for words that are typed, or put to Carl.
_HEAD_WEIGHTS = {"matter": 2.0, "form": 0.3, "subject": 1.0, "wish": 1.0, "aim": 0.5}

#: The tokens, the row, and the first and last token of its term.
_Example = tuple[Encoding, Row, tuple[int, int]]


def train(base: Path, passes: Sequence[Sequence[Row]], target: Path) -> None:
    model = transformers.AutoModel.from_pretrained(
        base, add_pooling_layer=False, attn_implementation="eager"
    )
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    weights = lora.adapt(model, _RANK, leave=())
    for head, labels in HEADS.items():
        weights[f"{head}.weight"] = torch.zeros(len(labels), 2 * model.config.hidden_size)
        weights[f"{head}.bias"] = torch.zeros(len(labels))
    weights["term.weight"] = torch.zeros(2, model.config.hidden_size)
    for weight in weights.values():
        weight.requires_grad_()

    def loss(batch: Sequence[_Example]) -> Any:
        encodings, rows, terms = zip(*batch, strict=True)
        mask = lora.padded([each.attention_mask for each in encodings])
        is_new = lora.padded([each.type_ids for each in encodings])
        ids = lora.padded([each.ids for each in encodings])
        with torch.autocast("cpu", enabled=lora.HAS_BFLOAT16):
            states = model(ids, mask, is_new).last_hidden_state.float()
        # The mean of the earlier turns' tokens, beside that of the last turn's.
        parts = ((mask - is_new).unsqueeze(-1), is_new.unsqueeze(-1))
        means = torch.cat([(states * part).sum(1) / part.sum(1) for part in parts], dim=1)
        features = torch.nn.functional.dropout(means, 0.1)
        ends = (states @ weights["term.weight"].T).masked_fill(mask.unsqueeze(-1) == 0, -1e4)
        total = torch.nn.functional.cross_entropy(ends, torch.tensor(terms), reduction="sum")
        total = total / len(batch)
        for head, labels in HEADS.items():
            taught = (getattr(row, head) for row in rows)
            wanted = torch.tensor([labels.index(each) if each else _UNTAUGHT for each in taught])
            logits = features @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
            error = torch.nn.functional.cross_entropy(
                logits, wanted, reduction="sum", label_smoothing=0.02
            )
            total += _HEAD_WEIGHTS[head] * error / len(batch)
        return total

    def encoded(row: Row) -> _Example:
        texts = gate_input(row.turns[:-1], row.turns[-1])
        encoding = tokenizer.encode(*texts)
        return encoding, row, _term_tokens(row, texts, encoding)

    examples = [list(map(encoded, rows)) for rows in passes]
    lora.train(
        weights, examples, loss, length=lambda each: len(each[0]), batch_size=32, rate=1.2e-3
    )
    lora.save(weights, target)


def _term_tokens(row: Row, texts: tuple[str, str], encoding: Encoding) -> tuple[int, int]:
    """A wish that names none, as in "What's the time?", points at the opening token."""
    if not row.term:
        return (0, 0) if row.wish in WISHES_WITH_TERM else (_UNTAUGHT, _UNTAUGHT)
    words = r"\W+".join(WORD.findall(for_models(row.term)))
    for part in (1, 0):
        if found := re.search(rf"(?i)\b{words}\b", texts[part]):
            first, last = (
                encoding.char_to_token(at, part) for at in (found.start(), found.end() - 1)
            )
            if first and last:
                return first, last
    return _UNTAUGHT, _UNTAUGHT
