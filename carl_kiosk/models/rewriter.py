"""The rewriter's T5: from talk to the line that says what is asked or claimed in it."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2

from carl_kiosk.models.loading import load_tokenizer, loading
from carl_kiosk.models.talk_format import MAX_TOKENS, rewriter_input

_MOST_OUTPUT_TOKENS = 64


class RewriterModel:
    """Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, MAX_TOKENS)
            self._model = ctranslate2.Translator(
                str(path), compute_type="int8", intra_threads=threads
            )

    def rewrite(self, earlier: Sequence[str], text: str) -> tuple[str, float]:
        """The line, and its tokens' mean log-probability."""
        source = self._tokenizer.encode(rewriter_input(earlier, text)).tokens
        (result,) = self._model.translate_batch(
            [source],
            beam_size=1,
            max_decoding_length=_MOST_OUTPUT_TOKENS,
            return_scores=True,
        )
        tokens = result.hypotheses[0]
        if len(tokens) >= _MOST_OUTPUT_TOKENS:
            return "", -float("inf")
        return "".join(tokens).replace("▁", " ").strip(), result.scores[0]
