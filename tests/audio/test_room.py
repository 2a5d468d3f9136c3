import queue
import socket
import sys
import threading
import time

import pytest
from livekit import api

from carl_kiosk.app import inputs
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.listener import Listener
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speakers import room as livekit
from carl_kiosk.audio.speakers.cutter import Cutter
from carl_kiosk.audio.speakers.room import Access, Room
from carl_kiosk.audio.voice import RmsDetector
from carl_kiosk.config.settings import LIVEKIT, Settings
from carl_kiosk.core.commands import StartListening, StopListening
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Faulted, Heard, Mended
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear.speakers import CreditingHearer
from tests.rigs.livekit_room import StandInRoom
from tests.rigs.voice import pitch

ACCESS = Access("ws://127.0.0.1:1", "the-key", "hidden" * 6)
SECRETS = dict(zip(LIVEKIT, (ACCESS.url, ACCESS.key, ACCESS.secret), strict=True))


class Ear:
    def __init__(self):
        self.begun = queue.Queue()

    def hear(self, speech):
        self.begun.put(speech)
        yield Utterance(f"{round(pitch(speech.whole()), -2):.0f}", channel=speech.channel)

    def rest(self):
        pass


class Sitting:
    def __init__(self):
        self.ear, self.inbox, self._rooms, self._events = Ear(), Inbox(), queue.Queue(), []
        self.room = Room("debate", ACCESS, self._new_room)
        cutter = Cutter(lambda channel: Segmenter(RmsDetector(), channel=channel))
        self.listener = Listener(self.room, cutter, CreditingHearer(self.ear), self.inbox)

    def _new_room(self):
        self._rooms.put(room := StandInRoom())
        return room

    def joined(self):
        room = self._rooms.get(timeout=20)
        assert room.joined.wait(20)
        return room

    def enter(self, room, *who):
        room.enter(*who)
        return self.ear.begun.get(timeout=20)

    def next(self, kind):
        while True:
            self._events = self._events or self.inbox.take(20) or pytest.fail("nothing came")
            if isinstance(event := self._events.pop(0), kind):
                return event

    def leave(self, room, identity):
        room.leave(identity)
        heard = self.next(Heard).utterance
        return heard.channel, heard.speaker, heard.text


@pytest.fixture
def sitting():
    sitting = Sitting()
    sitting.listener.obey(StartListening())
    yield sitting
    sitting.listener.close()


def test_each_participant_is_a_speaker_from_joining_to_leaving(sitting):
    room = sitting.joined()
    sitting.enter(room, "ann", "Ann\n\x1b", 400)
    sitting.enter(room, "impostor", "Ann", 800)
    assert sitting.leave(room, "ann") == (0, "Ann", "400")
    late = sitting.enter(room, "cy", "", 1200)
    assert sitting.leave(room, "impostor") == (1, "Ann (2)", "800")
    assert sitting.leave(room, "cy") == (2, "cy", "1200")
    assert late.start_s > 0.6
    sitting.enter(room, "ann", "Ann", 600)
    assert sitting.leave(room, "ann") == (0, "Ann", "600")


def test_a_full_room_is_said_and_a_free_seat_is_taken(sitting, monkeypatch):
    monkeypatch.setattr(livekit, "MOST_SPEAKERS", 1)
    room = sitting.joined()
    sitting.enter(room, "ann", "Ann", 400)
    room.enter("bob", "Bob", 800)
    deadline = time.monotonic() + 20
    while not sitting.room.caveat():
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert sitting.leave(room, "ann") == (0, "Ann", "400")
    sitting.ear.begun.get(timeout=20)
    assert sitting.leave(room, "bob") == (0, "Bob", "800")


def test_carl_joins_again_after_a_loss_and_leaves_when_paused(sitting):
    sitting.joined().end()
    assert "was lost" in sitting.next(Faulted).text
    room = sitting.joined()
    assert sitting.next(Mended) == Mended("microphone")
    grants = api.TokenVerifier(ACCESS.key, ACCESS.secret).verify(room.token).video
    assert (grants.room, grants.room_join, grants.can_publish) == ("debate", True, False)
    sitting.listener.obey(StopListening())
    assert room.left.wait(10)


def test_the_real_sdks_failure_is_a_sentence_and_logs_no_secret(caplog, capfd):
    caplog.set_level("DEBUG")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        access = Access(f"ws://127.0.0.1:{deaf.getsockname()[1]}", ACCESS.key, ACCESS.secret)
        with pytest.raises(Fault, match="cannot join the LiveKit room"):
            next(Room("debate", access).sounds(threading.Event()))
    written = caplog.text + "".join(capfd.readouterr()) + repr(access)
    # Every token begins with the last of these.
    assert not any(secret in written for secret in (access.url, access.secret, "eyJ"))


@pytest.mark.parametrize(
    ("named", "settings", "complaint"),
    [
        (["livekit:a"], Settings(secrets=SECRETS, offline=True), "--offline"),
        (["livekit:a"], Settings(secrets={"LIVEKIT_URL": "ws://a"}), "needs LIVEKIT_API_KEY, LIVE"),
        (["livekit:a"], Settings(secrets=SECRETS | {"LIVEKIT_URL": "a"}), "must be like wss://"),
        (["livekit:"], Settings(secrets=SECRETS), "Name the LiveKit room"),
    ],
)
def test_a_room_that_cannot_be_joined_is_refused_at_once(named, settings, complaint):
    with pytest.raises(Mistake, match=complaint):
        inputs.speakers(named, settings, [])


def test_without_the_extra_carl_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, livekit.__name__)
    monkeypatch.setitem(sys.modules, "livekit", None)
    with pytest.raises(Mistake, match="install Carl's `livekit` extra"):
        inputs.speakers(["livekit:a"], Settings(secrets=SECRETS), [])
