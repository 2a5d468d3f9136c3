import threading

import numpy as np
import pytest

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.listener import Listener
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speakers.cutter import Cutter
from carl_kiosk.audio.speakers.together import Together
from carl_kiosk.audio.voice import RmsDetector
from carl_kiosk.core.commands import StartListening, StopListening
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Faulted, Heard, Impact, InputEnded, Mended
from carl_kiosk.core.talk import Utterance

WORD = np.concatenate([np.sin(np.arange(8_000) / 5) / 2, np.zeros(56_000)]).astype(np.float32)


class Tape:
    def __init__(self, words, faults=0):
        self.words, self.faults = words, faults
        self.played = threading.Event()

    def chunks(self, stop):
        if self.faults:
            self.faults -= 1
            raise Fault("No microphone.")
        yield from [WORD] * self.words
        self.played.set()


class Ear:
    def __init__(self):
        self.go = threading.Event()

    def hear(self, speech):
        self.go.wait(10)
        yield Utterance(str(round(speech.start_s / 4)))

    def rest(self):
        pass


def listening(tape, ear):
    inbox = Inbox()
    listener = Listener(Together(tape), Cutter(lambda _: Segmenter(RmsDetector())), ear, inbox)
    listener.obey(StartListening())
    return listener, inbox


def to_the_end(inbox):
    events = []
    while InputEnded() not in events:
        events += inbox.take(5) or pytest.fail("nothing came")
    return events


def words(events):
    return [event.utterance.text for event in events if isinstance(event, Heard)]


def test_a_source_that_fails_is_tried_again():
    ear = Ear()
    ear.go.set()
    listener, inbox = listening(Tape(2, faults=1), ear)
    events = to_the_end(inbox)
    listener.close()
    fault = Faulted("microphone", "No microphone.", Impact.BLOCKING)
    assert events.index(fault) < events.index(Mended("microphone"))
    assert words(events) == ["0", "1"]


def test_under_overload_the_oldest_speech_is_shed_and_carl_says_so():
    tape, ear = Tape(20), Ear()
    listener, inbox = listening(tape, ear)
    tape.played.wait(10)
    ear.go.set()
    events = to_the_end(inbox)
    listener.close()
    assert len(words(events)) < 10
    assert words(events)[-3:] == ["17", "18", "19"]
    assert any(isinstance(event, Faulted) and "keep up" in event.text for event in events)


def test_nothing_is_heard_after_a_stop():
    tape, ear = Tape(2), Ear()
    listener, inbox = listening(tape, ear)
    tape.played.wait(10)
    listener.obey(StopListening())
    ear.go.set()
    listener.close()
    events = inbox.take(0)
    assert (words(events), InputEnded() in events) == ([], False)
