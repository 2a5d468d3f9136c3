"""Whether one text bears out another, rules it out, or says too little, by DeBERTa.

Two heads of Carl's own read the same model: `training/verifier` fits them.
"""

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

Vector = NDArray[np.float32]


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
            self._heads = dict(np.load(path / "heads.npz"))

    def infer(self, premise: str, hypothesis: str) -> Inference:
        """Long text is cut short."""
        logits, summary = self.of_pair(premise, hypothesis)
        entails, neutral, contradicts = np.exp(logits, dtype=float)
        return Inference(
            math.log(entails / (neutral + contradicts)),
            math.log(contradicts / (neutral + entails)),
            self._odds("refutes", summary),
        )

    def is_fluent(self, sentence: str) -> bool:
        return self._odds("fluent", self.of_sentence(sentence)) > 0

    def of_pair(self, premise: str, hypothesis: str) -> tuple[Vector, Vector]:
        """The publisher's three logits, and the vector that they come from."""
        ending = [_SEPARATOR, *self._ids(hypothesis)[: MAX_TOKENS // 2], _SEPARATOR]
        logits, states = self._run(premise, ending)
        return logits[0], states[0]

    def of_sentence(self, sentence: str, hypothesis: str = "") -> Vector:
        """The mean of its words' vectors, as they are in the light of any hypothesis."""
        ending = [*self._ids(hypothesis), _SEPARATOR] if hypothesis else []
        return np.asarray(self._run(sentence, [_SEPARATOR, *ending])[1].mean(axis=0))

    def _odds(self, head: str, vector: Vector) -> float:
        return float(vector @ self._heads[f"{head}.weight"] + self._heads[f"{head}.bias"])

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(clip(text, MAX_TOKENS)))

    def _run(self, text: str, ending: list[int]) -> list[Vector]:
        ids = [_START, *self._ids(text)][: MAX_TOKENS - len(ending)] + ending
        count, places = len(ids), np.arange(len(ids))
        inputs = {
            "words": self._words[ids].astype(np.float32),
            "distances": np.arange(MAX_TOKENS - count, MAX_TOKENS + count - 1),
            "pairs": np.tile(places[:, np.newaxis] - places + count - 1, (_HEADS, 1, 1)),
        }
        return list(self._session.run(None, inputs))
