"""The one question with which the doctor tries every engine."""

import threading

from carl_kiosk.audio.recording import Recording
from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.config.paths import ASSETS

QUESTION = "How many moons does Mars have?"
#: Where the demo asks it. Gemini does not take a cruder synthetic voice for speech.
_SPOKEN_S = (3.5, 6.6)


def spoken_question() -> Speech:
    speech, position = Speech(0.0), 0
    for chunk in Recording(ASSETS / "demo.opus").chunks(threading.Event()):
        if position > _SPOKEN_S[1] * SAMPLE_RATE:
            break
        if position >= _SPOKEN_S[0] * SAMPLE_RATE:
            speech.add(chunk)
        position += len(chunk)
    speech.end(_SPOKEN_S[1] - _SPOKEN_S[0])
    return speech
