"""RoBERTa, which points at the words of a text that answer a question."""

from dataclasses import dataclass
from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from carl_kiosk.models.loading import clip, load_tokenizer, loading

_MAX_TOKENS = 384
_MAX_ANSWER_TOKENS = 24
_MAX_SPANS = 5


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    #: Where it starts in the text that was read, in characters.
    start: int
    #: Its logit less that of "no answer". Above zero, the model would rather answer than not.
    margin: float

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Reader:
    """Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, _MAX_TOKENS)
            self._encoder = ctranslate2.Encoder(
                str(path), compute_type="int8", intra_threads=threads
            )
            with np.load(path / "classifier.npz") as head:
                self._weight, self._bias = head["weight"], head["bias"]

    def read(self, question: str, text: str) -> list[Span]:
        """The few likeliest answers, best first, which may overlap. Long text is cut short."""
        text = clip(text, _MAX_TOKENS)
        pair = self._tokenizer.encode(clip(question, _MAX_TOKENS), text)
        inside = [at for at, part in enumerate(pair.sequence_ids) if part == 1]
        if not inside:
            return []
        output = self._encoder.forward_batch([pair.ids], token_type_ids=[[0] * len(pair)])
        starts, ends = (np.asarray(output.last_hidden_state)[0] @ self._weight.T + self._bias).T
        offsets = [pair.offsets[at] for at in inside]
        scores = _span_scores(starts[inside], ends[inside])
        # The model says "no answer" by pointing at the first token.
        no_answer = starts[0] + ends[0]
        spans = []
        for place in np.argsort(-scores, axis=None)[:_MAX_SPANS]:
            first, last = divmod(int(place), len(inside))
            start, end = offsets[first][0], offsets[last][1]
            margin = float(scores[first, last] - no_answer)
            if np.isfinite(margin) and text[start:end].strip():
                spans.append(Span(text[start:end], start, margin))
        return spans


def _span_scores(starts: NDArray[np.float32], ends: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each first token and each last, the logit of the span between them."""
    places = np.arange(len(starts))
    length = places[np.newaxis] - places[:, np.newaxis]
    possible = (length >= 0) & (length < _MAX_ANSWER_TOKENS)
    return np.where(possible, starts[:, np.newaxis] + ends[np.newaxis], -np.inf)
