"""The flow without a screen or a hurry: each utterance is settled before the next is taken."""

import threading
import time
from collections.abc import Iterable, Iterator

from carl_kiosk.app.loop import journal
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.listener import NO_SPEECH
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.audio.speakers import Speakers
from carl_kiosk.audio.speakers.cutter import Cutter
from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.commands import Command, Output, ReportFault, ReportVerdict
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Event, Faulted, Heard, Impact, Listen, Ready, Spent
from carl_kiosk.core.facts import Verdict
from carl_kiosk.core.flow import Flow
from carl_kiosk.hear import Hearer
from carl_kiosk.hear.transcript import Turn

#: Far longer than any engine's own deadline.
_PATIENCE_SECONDS = 300


class Batch:
    def __init__(self, flow: Flow, workers: Workers, inbox: Inbox, output: Output) -> None:
        self._flow = flow
        self._workers = workers
        self._inbox = inbox
        self._output = output
        self.last_verdict: Verdict | None = None
        #: Whether a fault kept any of the input from being heard, spotted or checked.
        self.failed = False
        self.dollars = 0.0
        # No microphone opens, so of the start only a fault is worth telling.
        start = self._flow.handle(Ready(), time.monotonic())
        self._obey([each for each in start if isinstance(each, ReportFault)])

    def read(self, turns: Iterable[Turn]) -> None:
        conversation = None
        for turn in turns:
            if turn.conversation != conversation:
                conversation = turn.conversation
                self._obey(self._flow.change_company())
            self._handle(Heard(turn.utterance))
            self._settle()
            # Nobody is there to press the button, and all of this has been said already.
            if not self._flow.is_on:
                self._handle(Listen(True))

    def play(self, recording: Speakers, cutter: Cutter, hearer: Hearer) -> None:
        has_words = False
        for speech in _stretches(recording, cutter):
            try:
                heard = list(hearer.hear(speech))
                has_words |= any(utterance.text for utterance in heard)
                self.read(map(Turn, heard))
            except Fault as fault:
                self._handle(Faulted("hear", str(fault)))
            self._settle()
        hearer.rest()
        if not has_words and not self.failed:
            self._handle(NO_SPEECH)
        if caveat := recording.caveat():
            self._handle(Faulted("speakers", caveat, Impact.WORKED_AROUND))

    def _settle(self) -> None:
        for event in self._inbox.take(0):
            self._handle(event)
        while not self._flow.is_settled:
            events = self._inbox.take(_PATIENCE_SECONDS)
            if not events:
                raise Fault("An engine stopped responding.")
            for event in events:
                self._handle(event)

    def _handle(self, event: Event) -> None:
        self.failed |= isinstance(event, Faulted) and event.impact is Impact.LOSS
        self.dollars += event.dollars if isinstance(event, Spent) else 0
        self._obey(self._flow.handle(event, time.monotonic()))

    def _obey(self, commands: list[Command]) -> None:
        for command in commands:
            journal.record(command)
            self._workers.obey(command)
            self._output(command, None)
            if isinstance(command, ReportVerdict):
                self.last_verdict = command.verdict


def _stretches(recording: Speakers, cutter: Cutter) -> Iterator[Speech]:
    """Each stretch of speech, in the order in which they began, once it has ended."""
    begun: list[Speech] = []
    for sound in recording.sounds(threading.Event()):
        begun += cutter.feed(sound)
        while begun and begun[0].end_s is not None:
            yield begun.pop(0)
    cutter.finish()
    yield from begun
