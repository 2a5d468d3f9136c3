"""Stock faster-whisper, as local voice assistants usually hear: the yardstick for Carl's speed."""

import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from carl_kiosk.audio.speech import Samples
from carl_kiosk.config import paths
from carl_kiosk.models import catalog
from carl_kiosk.models.cache import ModelCache


@dataclass(frozen=True, slots=True)
class Timed:
    text: str
    seconds: float


def transcribe(clips: Sequence[Samples], threads: int) -> list[Timed]:
    """In a fresh process, on the same whisper-base int8 weights as Carl's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_transcribe, clips, threads).result()


def _transcribe(clips: Sequence[Samples], threads: int) -> list[Timed]:
    from faster_whisper import WhisperModel

    path = ModelCache(paths.cache_dir() / "models").path(catalog.whisper("base"))
    model = WhisperModel(str(path), device="cpu", compute_type="int8", cpu_threads=threads)

    def timed(clip: Samples) -> Timed:
        began = time.perf_counter()
        # Left to detect the language it takes twice as long, which would flatter Carl.
        segments, _ = model.transcribe(clip, beam_size=1, language="en")
        text = "".join(segment.text for segment in segments)
        return Timed(text, time.perf_counter() - began)

    timed(clips[0])  # The first call pays for warming up.
    return [timed(clip) for clip in clips]
