"""The gate's encoder: how likely each label is for an utterance, given the turns before it."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from carl_kiosk.models.loading import load_tokenizer, loading
from carl_kiosk.models.talk_format import HEADS, MAX_TOKENS, gate_input

#: For each head, the probability of each label.
Odds = dict[str, dict[str, float]]


class GateModel:
    """Safe to call from several threads."""

    def __init__(self, path: Path, _threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, MAX_TOKENS)
            # So short an input gains nothing from a second thread.
            self._encoder = ctranslate2.Encoder(str(path), compute_type="int8", intra_threads=1)
            with np.load(path / "heads.npz") as heads:
                self._heads = dict(heads)

    def odds(self, earlier: Sequence[str], text: str) -> Odds:
        pair = self._tokenizer.encode(*gate_input(earlier, text))
        output = self._encoder.forward_batch([pair.ids], token_type_ids=[pair.type_ids])
        states, is_new = np.asarray(output.last_hidden_state)[0], np.array(pair.type_ids, bool)
        features = np.concatenate([states[~is_new].mean(axis=0), states[is_new].mean(axis=0)])
        odds = {}
        for head, labels in HEADS.items():
            logits = self._heads[f"{head}.weight"] @ features + self._heads[f"{head}.bias"]
            shares = np.exp(logits - logits.max())
            odds[head] = dict(zip(labels, map(float, shares / shares.sum()), strict=True))
        return odds
