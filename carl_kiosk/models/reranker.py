"""How well a passage answers a query, by a cross-encoder."""

import math
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np

from carl_kiosk.models.loading import clip, load_tokenizer, loading

_MAX_TOKENS = 512
_BATCH = 4
#: The vocabulary lists signs and single letters, and then words from the commonest down.
_FIRST_WORD, _PAST_THE_END = 1_990, 40_000


class Reranker:
    """Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, _MAX_TOKENS)
            self._encoder = ctranslate2.Encoder(
                str(path), compute_type="int8", intra_threads=threads
            )
            with np.load(path / "classifier.npz") as classifier:
                self._weight, self._bias = classifier["weight"][0], classifier["bias"][0]

    def knows(self, word: str) -> bool:
        """Whether the word, or the name, is common enough to be a token of its own."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def rarity(self, word: str) -> float:
        """From 0 for "the" to nearly 4 for a word that is no token of its own."""
        place = self._tokenizer.token_to_id(word.lower()) or _PAST_THE_END
        return math.log1p(max(place - _FIRST_WORD, 0) / 1_000)

    def scores(self, query: str, passages: Sequence[str]) -> list[float]:
        """A logit for each passage, from about -11 (unrelated) to 11. Long text is cut short."""
        query = clip(query, _MAX_TOKENS)
        pairs = [self._tokenizer.encode(query, clip(text, _MAX_TOKENS)) for text in passages]
        # A batch is padded to its longest member, so passages of like length go together.
        order = sorted(range(len(pairs)), key=lambda index: len(pairs[index]))
        scores = np.empty(len(pairs))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            output = self._encoder.forward_batch(
                [pairs[index].ids for index in batch],
                token_type_ids=[pairs[index].type_ids for index in batch],
            )
            scores[batch] = np.asarray(output.pooler_output) @ self._weight + self._bias
        return [float(score) for score in scores]
