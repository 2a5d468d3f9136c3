"""Hearing through a Wyoming server, which gives words but no times and no confidence."""

import threading
from collections.abc import Iterator, Sequence

from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.core.languages import standard
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear import hallucination
from carl_kiosk.providers.streaming.wire import utterance_of
from carl_kiosk.providers.wyoming.request import Request, Timing

_TIMING = Timing()


class WyomingHearer:
    def __init__(self, uri: str, languages: Sequence[str], timing: Timing = _TIMING) -> None:
        self._uri = uri
        # A request can name only one. With none, the server goes by its own setting.
        self._language = standard(languages[0]) if len(languages) == 1 else None
        self._timing = timing
        self._sitting_over = threading.Event()

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        return self._hear(speech, self._sitting_over)

    def rest(self) -> None:
        over, self._sitting_over = self._sitting_over, threading.Event()
        over.set()

    def _hear(self, speech: Speech, over: threading.Event) -> Iterator[Utterance]:
        text = Request(self._uri, self._language, self._timing, over).transcribe(speech)
        # Most of these servers run Whisper, which writes something for any noise.
        if text and not hallucination.is_made_up(text, len(speech.whole()) / SAMPLE_RATE):
            yield utterance_of(speech, hallucination.without_sounds(text))
