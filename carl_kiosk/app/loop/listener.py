"""Live hearing: one thread cuts the sound into speech, and one for each channel hears that."""

import logging
import queue
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.audio.loudness import level
from carl_kiosk.audio.speakers import Speakers
from carl_kiosk.audio.speakers.cutter import Cutter
from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.commands import Command, Erase, StartListening, StopListening
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Faulted, Heard, Impact, InputEnded, Level, Mended
from carl_kiosk.core.wording import Phrase
from carl_kiosk.hear import Hearer

log = logging.getLogger(__name__)

#: How many stretches of speech may wait on one channel before the oldest is shed.
_BACKLOG = 6
_PATIENT_BACKLOG = 100
_RETRY_SECONDS = 1.0
_METER_SECONDS = 0.1
_POLL_SECONDS = 0.2
_JOIN_SECONDS = 5.0
#: Several times what the longest stretch of speech takes on a Pi.
_HUNG_SECONDS = 120.0

NO_SPEECH = Faulted("speech", Phrase("No speech was found in the recording."), Impact.WORKED_AROUND)
_BEHIND = Faulted("hear", Phrase("Carl cannot keep up, and missed some talk."))

#: None marks the end of a recording.
_Backlog = queue.Queue[Speech | None]


class Listener:
    """The input is open from the start of a sitting to its stop, and at no other time."""

    def __init__(
        self,
        speakers: Speakers,
        cutter: Cutter,
        hearer: Hearer,
        inbox: Inbox,
        *,
        patient: bool = False,
    ) -> None:
        """A `patient` listener would rather be minutes late than miss anything."""
        self._backlog = _PATIENT_BACKLOG if patient else _BACKLOG
        self._speakers = speakers
        self._cutter = cutter
        self._hearer = hearer
        self._inbox = inbox
        self._stop = threading.Event()
        #: Whether any speech has given words, or a fault that says why not.
        self._has_heard = False
        self._threads: list[threading.Thread] = []
        # A new sitting can start while the threads of the last are still letting go.
        self._recording = threading.Lock()
        self._hearing: dict[int, threading.Lock] = defaultdict(threading.Lock)

    def obey(self, command: Command) -> None:
        match command:
            case StartListening():
                self._start()
            case StopListening():
                self._stop.set()
                self._hearer.rest()
            case Erase(seconds) if seconds:
                # A service's session holds what it has heard.
                self._hearer.rest()

    def close(self) -> None:
        self.obey(StopListening())
        for thread in self._threads:
            thread.join(_JOIN_SECONDS)

    def _start(self) -> None:
        # The order comes twice if a sitting starts just as new settings take hold.
        self._stop.set()
        stop = self._stop = threading.Event()
        self._spawn("record", lambda: self._record(stop))

    def _spawn(self, name: str, work: Callable[[], None]) -> threading.Thread:
        thread = self._inbox.spawn(name, work)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        return thread

    def _record(self, stop: threading.Event) -> None:
        lanes: dict[int, tuple[_Backlog, threading.Thread]] = {}

        def hand_on(speech: Speech) -> None:
            if speech.channel not in lanes:
                backlog, turn = _Backlog(self._backlog), self._hearing[speech.channel]
                thread = self._spawn("hear", lambda: self._hear(backlog, turn, stop))
                lanes[speech.channel] = backlog, thread
            self._enqueue(lanes[speech.channel][0], speech)

        with self._recording:
            while not stop.is_set():
                try:
                    self._cut(hand_on, stop)
                except Fault as fault:
                    self._inbox.post(Level(0))
                    self._inbox.post(Faulted("microphone", str(fault), Impact.BLOCKING))
                    stop.wait(_RETRY_SECONDS)
                else:
                    break
            self._inbox.post(Mended("microphone"))
        for backlog, thread in lanes.values():
            if not stop.is_set():
                self._enqueue(backlog, None)
                thread.join(self._backlog * _HUNG_SECONDS)
        if not stop.is_set():
            if not self._has_heard:
                self._inbox.post(NO_SPEECH)
            self._inbox.post(InputEnded())

    def _cut(self, hand_on: Callable[[Speech], None], stop: threading.Event) -> None:
        shown, peak, due = 0, 0, 0.0
        try:
            for index, sound in enumerate(self._speakers.sounds(stop)):
                now = time.monotonic()
                if index == 0:
                    self._inbox.post(Mended("microphone"))
                with self._inbox.deadline(Phrase("voice detection"), _HUNG_SECONDS):
                    for speech in self._cutter.feed(sound, now):
                        hand_on(speech)
                peak = max(peak, level(sound.samples))
                if now >= due:
                    if peak != shown:
                        self._inbox.post(Level(peak))
                    shown, peak, due = peak, 0, now + _METER_SECONDS
        finally:
            self._cutter.finish(time.monotonic())

    def _enqueue(self, backlog: _Backlog, speech: Speech | None) -> None:
        if backlog.full():
            with suppress(queue.Empty):
                backlog.get_nowait()
                self._inbox.post(_BEHIND)
        backlog.put_nowait(speech)

    def _hear(self, backlog: _Backlog, turn: threading.Lock, stop: threading.Event) -> None:
        with turn:
            while not stop.is_set():
                try:
                    speech = backlog.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if speech is None:
                    return
                with self._inbox.deadline(Phrase("hearing"), _HUNG_SECONDS):
                    self._transcribe(speech, stop)

    def _transcribe(self, speech: Speech, stop: threading.Event) -> None:
        try:
            for utterance in self._hearer.hear(speech):
                if stop.is_set():
                    return
                self._has_heard = True
                self._inbox.post(Heard(utterance))
        except Fault as fault:
            self._has_heard = True
            self._inbox.post(Faulted("hear", str(fault)))
