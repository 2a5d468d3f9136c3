"""`hear = wyoming`, against the `wyoming` library's own server."""

import socket
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from wyoming.asr import TranscriptChunk, TranscriptStart
from wyoming.error import Error

from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.app.settings import load
from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.errors import Mistake
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.wyoming.hearer import WyomingHearer
from carl_kiosk.providers.wyoming.request import Timing
from tests.rigs.carl import carl, only
from tests.rigs.served import Served, until
from tests.rigs.voice import moons_question, pitch, silence, tone, write_wav
from tests.rigs.wyoming_server import HANG_UP, SAY_NOTHING, WyomingServer

MOONS = "How many moons does Mars have?"
PATIENT = Timing(60, 60)


@pytest.fixture
def settings(tmp_path):
    def settings(uri, **options):
        (tmp_path / "config.ini").touch()
        named = {"CARL_ENGINES_HEAR": "wyoming", "CARL_WYOMING_URI": uri}
        environ = {"CARL_STATE_DIR": str(tmp_path)} | named
        return load(tmp_path / "config.ini", environ=environ, **options)

    return settings


def heard(server, languages=("en",), timing=PATIENT):
    speech = Speech(0.0)
    speech.add(tone(440, 2))
    speech.end(2.0)
    return [each.text for each in WyomingHearer(server.uri, languages, timing).hear(speech)]


def test_a_question_is_heard_and_answered_after_a_dropped_connection(tmp_path):
    question = write_wav(tmp_path / "question.wav", moons_question(), silence(0.5))
    with WyomingServer(HANG_UP, f" {MOONS}") as server:
        done = carl("run", "--offline", "--headless", "--json", "--input", question, env=server.env)
    [words], [banner] = only(done.events, "heard"), only(done.events, "banner")
    assert words["text"] == MOONS
    assert "two" in banner["text"]
    dropped, answered = server.calls
    assert dropped.chunks == answered.chunks
    kinds = list(dict.fromkeys(event.type for event in answered.events))
    assert kinds == ["transcribe", "audio-start", "audio-chunk", "audio-stop"]


def test_the_doctor_tries_it_and_names_the_setting_to_mend():
    with WyomingServer(MOONS) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        elsewhere = {"CARL_WYOMING_URI": f"tcp://127.0.0.1:{deaf.getsockname()[1]}"}
        well = carl("doctor", "--online", "--json", env=server.env)
        ill = carl("doctor", "--online", "--json", env=server.env | elsewhere)
    assert (well.returncode, ill.returncode) == (0, 1)
    assert f"wyoming heard “{MOONS}”" in well.events[0]["text"]
    assert ill.events[0]["text"] == "Carl cannot reach the Wyoming server: check the network."
    assert "[wyoming] uri" in ill.events[0]["mend"]


def test_the_host_is_named_and_only_loopback_is_allowed_offline(settings):
    assert privacy_line(settings("tcp://study")).endswith("Sound goes to study.")
    assert privacy_line(settings("tcp://[::1]:1", offline=True)).endswith("leaves this device.")
    with pytest.raises(Mistake, match="hear = wyoming needs the network"):
        settings("tcp://study", offline=True)


@pytest.mark.parametrize("uri", ["", "study:10300", "http://a", "tcp://a:x", "tcp://me:pw@a:1"])
def test_a_bad_address_is_refused_with_an_example(settings, uri):
    with pytest.raises(Mistake, match=r"\[wyoming\] uri must be an address such as tcp://"):
        settings(uri)


def test_the_phone_labels_it_and_may_set_it_up(tmp_path):
    with WyomingServer(MOONS) as server, Served(tmp_path) as served, served.client() as owner:
        change = {"engines.hear": "wyoming", "wyoming.uri": server.uri}
        shown = {f["id"]: f for f in owner.patch("/page/settings", json=change).json()["settings"]}
    assert shown["engines.hear"]["labels"]["wyoming"] == ["A Wyoming speech server"]
    assert "wyoming" not in shown["engines.check"]["choices"]
    assert shown["wyoming.uri"]["value"] == server.uri
    assert "address" in shown["wyoming.uri"]["wording"]["label"]


@pytest.mark.parametrize(("languages", "sent"), [(["es"], "es"), (["en", "es"], None)])
def test_the_sound_arrives_whole_with_the_language_if_there_is_one(languages, sent):
    drafts = [TranscriptStart().event(), TranscriptChunk("How many").event()]
    with WyomingServer([*drafts, MOONS]) as server:
        assert heard(server, languages) == [MOONS]
    [call] = server.calls
    [chunk] = call.chunks
    assert (call.language, chunk.rate, chunk.width, chunk.channels) == (sent, 16_000, 2, 1)
    assert (chunk.seconds, pitch(np.frombuffer(chunk.audio, "<i2"))) == (2, 440)


@pytest.mark.parametrize("noise", ["", " Thanks for watching!", "[Music]", "Paris is big. " * 20])
def test_what_whisper_makes_of_noise_is_not_heard(noise):
    with WyomingServer(noise) as server:
        assert heard(server) == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (HANG_UP, Cause.BUSY),
        (Error("No such language").event(), Cause.REFUSED),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", Cause.BUSY),
        (b"[1]\n", Cause.BUSY),
        (b'{"type": "transcript"}\n', Cause.BUSY),
        (b'{"type": "transcript", "data_length": 99999999999999}\n', Cause.BUSY),
        pytest.param("word " * 300_000, Cause.BUSY, id="endless"),
    ],
)
def test_a_bad_reply_is_an_outage(reply, cause):
    with WyomingServer(reply) as server, pytest.raises(Outage) as failure:
        heard(server)
    assert failure.value.cause is cause


def test_a_mute_server_is_given_up_on():
    with WyomingServer(SAY_NOTHING) as server:
        with pytest.raises(Outage, match="too slow"):
            heard(server, timing=Timing(60, 0.2))
        assert until(lambda: server.calls)[0].over.wait(30)


@pytest.mark.parametrize("has_ended", [False, True])
def test_the_end_of_a_sitting_hangs_up_and_sends_no_more(has_ended):
    speech = Speech(0.0)
    speech.add(tone(440, 1))
    if has_ended:
        speech.end(1.0)
    with WyomingServer(SAY_NOTHING, MOONS) as server, ThreadPoolExecutor() as pool:
        hearer = WyomingHearer(server.uri, ["en"], PATIENT)
        hearing = pool.submit(list, hearer.hear(speech))
        until(lambda: server.calls and server.calls[0].chunks, 30)
        hearer.rest()
        speech.add(tone(880, 1))
        assert hearing.result(30) == []
        assert server.calls[0].over.wait(30)
        assert len(server.calls[0].chunks) == 1 or has_ended
        speech.end(2.0)
        assert [each.text for each in hearer.hear(speech)] == [MOONS]
