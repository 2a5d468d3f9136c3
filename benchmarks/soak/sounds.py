"""What is heard at the table: recorded exchanges with their words, and noise between them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.sound import read
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples

_MARGIN_SECONDS = 0.5
#: About 20 dB below a voice at the table.
_NOISE_RMS = 0.004


@dataclass(frozen=True, slots=True)
class Exchange:
    turns: list[str]
    sound: Samples


def exchanges(talk: Path, times: Path) -> list[Exchange]:
    """Each line of `times` has the `turns`, `start_s` and `end_s` of one exchange in `talk`."""
    sound, found = read(talk), []
    for case in map(json.loads, times.read_text().splitlines()):
        start = max(0, round((case["start_s"] - _MARGIN_SECONDS) * SAMPLE_RATE))
        end = round((case["end_s"] + _MARGIN_SECONDS) * SAMPLE_RATE)
        found.append(Exchange([turn["text"] for turn in case["turns"]], sound[start:end]))
    return found


class Noise:
    """A recording, faint and without end."""

    def __init__(self, path: Path) -> None:
        sound = read(path)
        self._sound = sound * np.float32(_NOISE_RMS / sound.std())
        self._at = 0

    def take(self, samples: int) -> Samples:
        self._at += samples
        return self._sound.take(np.arange(self._at - samples, self._at) % len(self._sound))
