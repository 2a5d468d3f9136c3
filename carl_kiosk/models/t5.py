"""A small T5 with one of Carl's adapters: a line of text in, and a line out."""

from pathlib import Path
from typing import NamedTuple

import ctranslate2

from carl_kiosk.models.loading import load_tokenizer, loading
from carl_kiosk.models.talk_format import MAX_TOKENS

_MOST_OUTPUT_TOKENS = 64


class Draft(NamedTuple):
    line: str
    #: Its tokens' mean log-probability.
    score: float


class T5:
    """Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, MAX_TOKENS)
            self._model = ctranslate2.Translator(
                str(path), compute_type="int8", intra_threads=threads
            )

    def write(self, text: str, count: int = 1, *, never: str = "") -> list[Draft]:
        """The likeliest few lines, best first. They `never` have that word of one token."""
        (result,) = self._model.translate_batch(
            [self._tokenizer.encode(text).tokens],
            beam_size=count,
            num_hypotheses=count,
            max_decoding_length=_MOST_OUTPUT_TOKENS,
            suppress_sequences=[[f"▁{never}"]] if never else None,
            return_scores=True,
        )
        return [
            Draft("".join(tokens).replace("▁", " ").strip(), score)
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
            if len(tokens) < _MOST_OUTPUT_TOKENS
        ]
