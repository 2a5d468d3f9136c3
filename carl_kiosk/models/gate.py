"""The gate's encoder: how likely each label is for an utterance, given the turns before it."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from carl_kiosk.models.loading import load_tokenizer, loading
from carl_kiosk.models.talk_format import HEADS, MAX_TOKENS, gate_input

#: For each head, the probability of each label.
Odds = dict[str, dict[str, float]]

_LONGEST_TERM_TOKENS = 16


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
        pair, states = self._read(gate_input(earlier, text))
        is_new = np.array(pair.type_ids, bool)
        features = np.concatenate([states[~is_new].mean(axis=0), states[is_new].mean(axis=0)])
        odds = {}
        for head, labels in HEADS.items():
            logits = self._heads[f"{head}.weight"] @ features + self._heads[f"{head}.bias"]
            odds[head] = dict(zip(labels, map(float, _shares(logits)), strict=True))
        return odds

    def term(self, earlier: Sequence[str], text: str) -> tuple[str, float]:
        """The word, place or person that a wish is about, or "" for none; and its odds."""
        pair, states = self._read(texts := gate_input(earlier, text))
        firsts, lasts = map(_shares, self._heads["term.weight"] @ states.T)
        odds = np.tril(np.triu(np.outer(firsts, lasts)), _LONGEST_TERM_TOKENS)
        first, last = map(int, np.unravel_index(odds.argmax(), odds.shape))
        part = pair.token_to_sequence(first)
        if part is None or part != pair.token_to_sequence(last):
            # With no term, the odds are spread thinly, so only the likeliest is a rival.
            return "", float(odds[0, 0] / (odds[0, 0] + odds[1:].max()))
        # A rare word is several tokens, and is wanted whole.
        words = {pair.word_ids[first], pair.word_ids[last]}
        tokens = zip(pair.offsets, pair.word_ids, pair.sequence_ids, strict=True)
        ends = [end for span, word, of in tokens if of == part and word in words for end in span]
        return texts[part][min(ends) : max(ends)], float(odds[first, last])

    def _read(self, texts: tuple[str, str]) -> tuple[Encoding, NDArray[np.float32]]:
        pair = self._tokenizer.encode(*texts)
        output = self._encoder.forward_batch([pair.ids], token_type_ids=[pair.type_ids])
        return pair, np.asarray(output.last_hidden_state)[0]


def _shares(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    shares = np.exp(logits - logits.max())
    return np.asarray(shares / shares.sum())
