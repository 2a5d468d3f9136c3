from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from carl_kiosk.app.engines import Engines
from carl_kiosk.audio.speech import Speech
from carl_kiosk.config import settings as config
from carl_kiosk.config.settings import GEMINI_KEY, Settings
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear.speakers import CreditingHearer
from carl_kiosk.providers.gemini.settings import Gemini
from tests.rigs.gemini_live import KEY, LiveServer, silence, tones

CLAIM = "Taxes have risen every single year."


def speech_of(speaker, channel, start_s=0.0, sound=None):
    speech = Speech(start_s, channel)
    speech.speaker = speaker
    speech.add(silence(1) if sound is None else sound)
    speech.end(start_s + 3)
    return speech


class Parrot:
    def __init__(self, *texts):
        self.texts = list(texts)

    def hear(self, speech):
        text = self.texts.pop(0)
        yield Utterance(text, channel=speech.channel, start_s=speech.start_s, end_s=speech.end_s)


@pytest.mark.parametrize(
    ("first", "second", "start_s", "credited"),
    [
        (CLAIM, "taxis have risen every single year", 0.1, ["Ann"]),
        (CLAIM, "have risen every single", 0.1, ["Ann"]),
        (CLAIM, "Wages are growing faster than prices.", 0.1, ["Ann", "Bob"]),
        (CLAIM, f"{CLAIM} No, they fell under this government.", 0.1, ["Ann", "Bob"]),
        (CLAIM, CLAIM, 2.5, ["Ann", "Bob"]),
        ("Thank you.", "Thank you.", 0.1, ["Ann", "Bob"]),
    ],
)
def test_words_that_two_microphones_caught_are_credited_once(first, second, start_s, credited):
    hearer = CreditingHearer(Parrot(first, second))
    heard = [*hearer.hear(speech_of("Ann", 0)), *hearer.hear(speech_of("Bob", 1, start_s))]
    assert [utterance.speaker for utterance in heard] == credited


def test_each_speaker_has_a_live_connection_of_their_own(tmp_path):
    def said(speaker, channel, numbers):
        sound = np.concatenate([silence(0.4), tones(numbers), silence(0.6)])
        *_, final = hearer.hear(speech_of(speaker, channel, sound=sound))
        return final.speaker, final.channel, final.text

    with LiveServer() as server:
        gemini = Gemini(base_url=server.url)
        settings = Settings(
            provider_sections={gemini}, secrets={GEMINI_KEY: KEY}, state_dir=tmp_path
        )
        settings = replace(settings, engines=config.Engines(hear="gemini"))
        with closing(Engines(settings, print, print)) as engines, ThreadPoolExecutor() as pool:
            hearer = engines.hearer()
            heard = list(pool.map(said, ["Ann", "Bob"], [0, 1], [[1, 2], [7, 8]]))
            hearer.rest()
        assert heard == [("Ann", 0, "1 2"), ("Bob", 1, "7 8")]
        assert [call.over.wait(10) for call in server.calls] == [True, True]
