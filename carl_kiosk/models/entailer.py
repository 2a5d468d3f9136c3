"""Whether one text bears out another, rules it out, or says too little, by DeBERTa."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from carl_kiosk.models.loading import clip, load_session, loading

#: Up to this, each distance between two tokens has an embedding of its own.
MAX_TOKENS = 128
_HEADS = 12
_START, _SEPARATOR = 1, 2


@dataclass(frozen=True, slots=True)
class Inference:
    """Log-odds. The first two are low for a premise that says nothing either way."""

    entails: float
    contradicts: float
    #: Given that it seems to contradict: that it rules the other out, and does not just differ.
    refutes: float


class Entailer:
    """Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = SentencePieceProcessor(str(path / "spm.model"))
            self._words = np.load(path / "words.npy", mmap_mode="r")
            self._session = load_session(path, threads)
            with np.load(path / "head.npz") as head:
                self._weight, self._bias = head["weight"], head["bias"]

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Long text is cut short."""
        logits, summary = self.encode(premise, hypothesis)
        entails, neutral, contradicts = np.exp(logits, dtype=float)
        return Inference(
            math.log(entails / (neutral + contradicts)),
            math.log(contradicts / (neutral + entails)),
            float(summary @ self._weight + self._bias),
        )

    def encode(self, premise: str, hypothesis: str) -> list[NDArray[np.float32]]:
        """The publisher's three logits, and the vector that they and Carl's own head read."""
        theirs, ours = (self._tokenizer.encode(clip(x, MAX_TOKENS)) for x in (premise, hypothesis))
        ending = [_SEPARATOR, *ours[: MAX_TOKENS // 2], _SEPARATOR]
        ids = [_START, *theirs][: MAX_TOKENS - len(ending)] + ending
        count, places = len(ids), np.arange(len(ids))
        inputs = {
            "words": self._words[ids].astype(np.float32),
            "distances": np.arange(MAX_TOKENS - count, MAX_TOKENS + count - 1),
            "pairs": np.tile(places[:, np.newaxis] - places + count - 1, (_HEADS, 1, 1)),
        }
        return [output[0] for output in self._session.run(None, inputs)]
