"""The meaning of a text as a vector, by a sentence encoder on ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.config.checksum import checksum
from carl_kiosk.models.loading import clip, load_session, load_tokenizer, loading

_MAX_TOKENS = 256


class LocalEmbedder:
    """An Embedder. Safe to call from several threads."""

    par: float | None = 0.28

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self.model = f"{path.name} {checksum(path / 'model.onnx')}"
            self._tokenizer = load_tokenizer(path, _MAX_TOKENS)
            self._session = load_session(path, threads)

    def passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        # In a batch, the quantised model's vector for one text would depend on the others.
        return np.stack([self.query(text) for text in texts])

    def query(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(clip(text, _MAX_TOKENS)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean: NDArray[np.float32] = self._session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.float32(np.linalg.norm(mean))
