"""Whisper, run over a window that may be shorter than the 30 seconds it was trained on."""

from dataclasses import dataclass
from pathlib import Path
from typing import NewType

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.models.loading import load_tokenizer, loading

FULL_WINDOW_SECONDS = 30
#: Given less sound than this to attend to, the decoder drops sentences, or starts over.
_LEAST_ATTENDED_SECONDS = 15
_POSITIONS_PER_SECOND = 50
_MAX_TOKENS = 224
_OPTIONS_KEPT = 12
_NEGLIGIBLE = 1e-4


@dataclass(frozen=True)
class Step:
    """One token, with what else Whisper thought of writing there."""

    #: The token's text, with its leading space; empty for the end of the transcript.
    piece: str
    probability: float
    #: The runners-up and their probabilities.
    rivals: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True)
class Transcript:
    steps: tuple[Step, ...]
    #: Whisper's own probability that nobody spoke.
    no_speech: float
    #: False if it ran into the limit on tokens.
    finished: bool
    language: str = ENGLISH
    #: Whether it sounded more like some other language.
    may_be_translated: bool = False

    @property
    def text(self) -> str:
        return "".join(step.piece for step in self.steps).strip()


#: Sound as the encoder leaves it. Making one is most of Whisper's work.
Encoded = NewType("Encoded", object)


class Whisper:
    """Greedy transcription. Safe to call from several threads."""

    def __init__(self, path: Path, threads: int) -> None:
        with loading(path):
            self._tokenizer = load_tokenizer(path, _MAX_TOKENS)
            self._model = ctranslate2.models.Whisper(
                str(path), compute_type="int8", intra_threads=threads
            )
        self._spectrogram = FeatureExtractor()
        (self._end,) = self._tokenizer.encode("<|endoftext|>", add_special_tokens=False).ids
        # The hiss sets the spectrogram's floor where speech would. This also warms the encoder up.
        hiss = np.random.default_rng(0).normal(0, 0.05, SAMPLE_RATE).astype(np.float32)
        self._silence = self._encode(hiss, FULL_WINDOW_SECONDS)

    def encode(self, samples: Samples, window_s: int) -> Encoded:
        """The encoder's work grows with `window_s`, to which the sound is padded with silence.

        The decoder needs more silence than the encoder does, and the rest is added ready-encoded.
        """
        sound = self._encode(samples, window_s)
        lacking = max(0, _LEAST_ATTENDED_SECONDS - window_s) * _POSITIONS_PER_SECOND
        later = np.linspace(len(sound), len(self._silence) - 1, lacking).astype(int)
        padded = np.concatenate([sound, self._silence[later]])
        return Encoded(ctranslate2.StorageView.from_array(padded[np.newaxis]))

    def _encode(self, samples: Samples, window_s: int) -> NDArray[np.float32]:
        window = np.zeros(window_s * SAMPLE_RATE, np.float32)
        window[: len(samples)] = samples[: len(window)]
        features = np.ascontiguousarray(self._spectrogram(window, padding=0)[np.newaxis])
        sound = self._model.encode(ctranslate2.StorageView.from_array(features))
        return np.array(sound, np.float32).squeeze(0)

    def languages(self, sound: Encoded) -> dict[str, float]:
        """The probability of each language, by its code."""
        if not self._model.is_multilingual:
            return {ENGLISH: 1.0}
        (found,) = self._model.detect_language(sound)
        return {token.strip("<|>"): probability for token, probability in found}

    def transcribe(self, sound: Encoded, language: str, max_tokens: int) -> Transcript:
        """Speech in any other language comes out translated, or as nonsense."""
        task = [f"<|{language}|>", "<|transcribe|>"] if self._model.is_multilingual else []
        prompt = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        max_tokens = min(max_tokens, _MAX_TOKENS)
        (result,) = self._model.generate(
            sound,
            [prompt],
            beam_size=1,
            max_length=2 * max_tokens,  # CTranslate2 sets half aside for a prompt.
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        tokens = result.sequences_ids[0]
        logits = [np.asarray(row).ravel() for row in result.logits[0]]
        pieces = [*self._pieces(tokens), ""]
        steps = tuple(map(self._step, [*tokens, self._end], pieces, logits))
        return Transcript(steps, result.no_speech_prob, len(tokens) < max_tokens, language)

    def _pieces(self, tokens: list[int]) -> list[str]:
        """Each token's text. A letter whose bytes span several tokens goes to the last of them."""
        pieces: list[str] = []
        pending: list[int] = []
        for token in tokens:
            pending.append(token)
            text = self._tokenizer.decode(pending)
            if text.endswith("\N{REPLACEMENT CHARACTER}"):
                text = ""
            else:
                pending.clear()
            pieces.append(text)
        return pieces

    def _step(self, token: int, piece: str, logits: NDArray[np.float32]) -> Step:
        odds = np.exp(logits - logits.max())
        probabilities = odds / odds.sum()
        options = np.flatnonzero(probabilities > _NEGLIGIBLE)
        likeliest = options[np.argsort(probabilities[options])[-_OPTIONS_KEPT:]].tolist()
        rivals = tuple(
            (self._tokenizer.decode([other]), float(probabilities[other]))
            for other in likeliest
            if other != token
        )
        return Step(piece, float(probabilities[token]), rivals)
