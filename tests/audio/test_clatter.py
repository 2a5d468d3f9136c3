import numpy as np
import pytest

from carl_kiosk.audio.clatter import has_clatter
from carl_kiosk.audio.speech import SAMPLE_RATE
from tests.rigs.voice import moons_question, silence, speak


def with_crash(sound, seconds, loudness=1.0):
    crash = np.random.default_rng(0).normal(size=round(seconds * SAMPLE_RATE))
    sound, middle = sound / np.std(sound), len(sound) // 2
    sound[middle : middle + len(crash)] += 3 * loudness * crash
    return sound / 20


@pytest.mark.parametrize("gain", [1, 0.02])
def test_a_crash_as_long_as_a_word_is_found_however_far_the_microphone(gain):
    assert has_clatter(gain * with_crash(moons_question(), 0.2))


def test_a_clink_or_a_far_crash_hides_nothing():
    assert not has_clatter(with_crash(moons_question(), 0.02))
    assert not has_clatter(with_crash(moons_question(), 0.2, loudness=0.03))


def test_a_voice_is_no_clatter():
    assert not has_clatter(moons_question())
    assert not has_clatter(speak("Sixty sausages, she says, and that is that."))
    assert not has_clatter(np.concatenate([silence(0.4), speak("Six.")]))


@pytest.mark.parametrize("seconds", [0, 3])
def test_nor_is_silence(seconds):
    assert not has_clatter(silence(seconds))
