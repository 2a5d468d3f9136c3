"""Reading recordings whole, and finding the speech in them."""

import threading
import wave
from pathlib import Path

import numpy as np

from carl_kiosk.audio.media import is_recording
from carl_kiosk.audio.recording import Recording
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.audio.voice import SileroDetector


def read(path: Path) -> Samples:
    return np.concatenate(list(Recording(path).chunks(threading.Event())))


def write(path: Path, sound: Samples) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((sound.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return path


def recordings(folder: Path) -> list[Path]:
    return sorted(filter(is_recording, folder.rglob("*")))


def stretches(sound: Samples) -> list[tuple[float, float]]:
    """Where each stretch of speech starts and ends, in seconds."""
    segmenter = Segmenter(SileroDetector())
    found = segmenter.feed(sound)
    segmenter.finish()
    return [(speech.start_s, speech.end_s or speech.start_s) for speech in found]
