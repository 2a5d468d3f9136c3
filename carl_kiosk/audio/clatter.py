"""Finding a noise that is loud and long enough to hide a word.

Whisper writes the words on either side as one fluent sentence, and has no doubt of it. So only the
sound can tell that "A spider is an insect" had a "not" in it.
"""

from itertools import pairwise

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.audio.voice import FRAME_SAMPLES

#: A vowel is loud in the lower octaves and a hiss in the upper ones, but a clatter in all at once.
_OCTAVES_HZ = (500, 1000, 2000, 4000, 8000)
#: About as long as a quick "not".
_WORD_FRAMES = 5
#: The clatter's own rise and fall, which are no part of the voice.
_EDGE_FRAMES = 3
_VOICE_PERCENTILE = 90
_ABOVE_VOICE_DB = 8
#: A shorter stretch is one word, which has no others to be measured against.
_SHORTEST_SECONDS = 1.5


def has_clatter(speech: Samples) -> bool:
    if len(speech) < _SHORTEST_SECONDS * SAMPLE_RATE:
        return False
    levels = _octave_levels(speech)
    start = int(np.convolve(levels.mean(axis=1), np.ones(_WORD_FRAMES), "valid").argmax())
    end = start + _WORD_FRAMES
    rest = np.delete(levels, slice(max(0, start - _EDGE_FRAMES), end + _EDGE_FRAMES), axis=0)
    voice = np.percentile(rest, _VOICE_PERCENTILE, axis=0)
    return bool(np.mean(levels[start:end] - voice) > _ABOVE_VOICE_DB)


def _octave_levels(sound: Samples) -> Samples:
    """In decibels, with a row for each frame."""
    frames = sound[: len(sound) - len(sound) % FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)
    power = np.abs(np.fft.rfft(frames * np.hanning(FRAME_SAMPLES))) ** 2
    edges = (hertz * FRAME_SAMPLES // SAMPLE_RATE for hertz in _OCTAVES_HZ)
    octaves = [power[:, low:high].mean(axis=1) for low, high in pairwise(edges)]
    return np.asarray(10 * np.log10(np.stack(octaves, axis=1) + 1e-9), np.float32)
