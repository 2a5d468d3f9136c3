import logging
import socket
import ssl
import threading
import time
import traceback
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
import trustme

from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.gemini.account import Account
from carl_kiosk.providers.gemini.hearer import GeminiHearer
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from tests.rigs import gemini_live as live
from tests.rigs.gemini_live import KEY, MODEL, LiveServer, Mishap, cough, silence, tones
from tests.rigs.web import Site

SPEED = 8


@pytest.fixture
def server():
    with LiveServer(speed=SPEED) as server:
        yield server


@pytest.fixture
def connect():
    hearers = []

    def connect(url, key=KEY, models=(MODEL,), meter=None, **timing):
        account = Account(url, key, meter or live.Tally())
        hearers.append(
            GeminiHearer(account, ModelFallback(models), replace(live.hurried(SPEED), **timing))
        )
        return hearers[-1]

    yield connect
    for hearer in hearers:
        hearer.rest()


@pytest.fixture
def hearer(server, connect):
    return connect(server.url)


def said(*voice, start_s=0.0):
    speech = Speech(start_s, channel=1)
    sound = np.concatenate([silence(0.4), *voice, silence(0.6)])
    speech.add(sound)
    speech.end(start_s + len(sound) / SAMPLE_RATE - 0.6, ended_at=77.0)
    return speech


def finals(hearer, *voice):
    return [utterance.text for utterance in hearer.hear(said(*voice)) if utterance.final]


def outage(hearer, *voice):
    with pytest.raises(Outage) as raised:
        finals(hearer, *voice or [tones([1, 2, 3])])
    return raised.value


@pytest.mark.parametrize("binary", [True, False])
@pytest.mark.parametrize("activity", [True, False])
def test_interims_grow_into_one_final(server, hearer, binary, activity):
    server.binary, server.sends_activity = binary, activity
    *interims, final = hearer.hear(said(tones([1, 2, 3]), start_s=10))
    assert [(each.text, each.final) for each in interims] == [
        ("1", False),
        ("1 2", False),
        ("1 2 3", False),
    ]
    assert (final.text, final.final, final.channel, final.ended_at) == ("1 2 3", True, 1, 77.0)
    assert (final.start_s, final.end_s) == (10, pytest.approx(11.3))


def test_words_come_while_the_speaker_is_still_talking(hearer):
    speech = Speech(0)
    speech.add(tones(range(10)))
    utterances = hearer.hear(speech)
    assert not next(utterances).final
    speech.add(tones([10]))
    speech.end(3.3)
    assert list(utterances)[-1].text == "0 1 2 3 4 5 6 7 8 9 10"


def test_a_backlog_is_paced_and_counted(server, connect):
    meter = live.Tally()
    began = time.monotonic()
    finals(connect(server.url, meter=meter), tones(range(20)))
    [call], [usage] = server.calls, meter.usages
    assert (call.times[-1] - began) * SPEED > 4.5
    assert usage.model == MODEL
    assert usage.audio_seconds == pytest.approx(call.audio_seconds) == pytest.approx(7.7)


def test_nothing_is_sent_past_the_cap(server, connect):
    class Capped(live.Tally):
        def allow(self):
            raise Outage("Gemini", Cause.CAP)

    assert outage(connect(server.url, meter=Capped())).cause is Cause.CAP
    assert not server.calls


def test_a_script_names_any_sound(connect):
    with LiveServer(["Hur många månar?", "Two."], speed=SPEED) as server:
        hearer = connect(server.url)
        assert finals(hearer, cough(1)) + finals(hearer, cough(1)) == ["Hur många månar?", "Two."]


def test_a_stretch_that_the_server_splits_is_joined(hearer):
    assert finals(hearer, tones([1, 2]), silence(0.55), tones([3])) == ["1 2 3"]


@pytest.mark.parametrize(
    "missing", [["finals"], ["completions"], ["interims"], ["finals", "completions"]], ids=str
)
def test_words_are_kept_once_whatever_the_server_leaves_out(server, hearer, missing):
    for kind in missing:
        setattr(server, f"sends_{kind}", False)
    assert finals(hearer, tones([1, 2])) + finals(hearer, tones([3])) == ["1 2", "3"]


def test_late_words_keep_their_own_place(server, hearer):
    server.lag_s = 4
    assert finals(hearer, tones([1])) == []
    time.sleep(5 / SPEED)
    server.lag_s = 0.3
    heard = [each for each in hearer.hear(said(tones([2]), start_s=9)) if each.final]
    assert [(each.text, each.start_s) for each in heard] == [("1", 0), ("2", 9)]


@pytest.mark.parametrize(
    "what",
    [
        *(live.DROP, live.DEAF, live.EXPIRED, live.ABORTED, live.NO_SESSION, live.UNAVAILABLE),
        *(live.DEADLINE, live.INTERNAL, live.FULL_CONTEXT, (1000, ""), (1012, "")),
    ],
    ids=str,
)
def test_a_routine_end_in_mid_stretch_loses_and_doubles_nothing(server, hearer, what):
    server.mishaps.append(Mishap(what, after_s=1.3))
    assert finals(hearer, tones(range(5))) == ["0 1 2 3 4"]
    assert len(server.calls) == 2


def test_deafness_after_the_first_part_of_a_split_stretch(server, hearer):
    server.mishaps.append(Mishap(live.DEAF, after_s=2.4))
    assert finals(hearer, tones([1]), silence(2), tones([2, 3])) == ["1 2 3"]


def test_a_closing_laugh_does_not_cost_a_whole_replay(server, hearer):
    assert finals(hearer, tones(range(9)), cough(2)) == ["0 1 2 3 4 5 6 7 8"]
    assert sum(call.audio_seconds for call in server.calls[1:]) < 4


def test_a_connection_is_kept_until_it_is_old(server, connect):
    hearer = connect(server.url)
    assert finals(hearer, tones([1])) + finals(hearer, tones([2])) == ["1", "2"]
    assert len(server.calls) == 1
    hearer = connect(server.url, rotate_seconds=0)
    assert finals(hearer, tones([1])) + finals(hearer, tones([2])) == ["1", "2"]
    assert len(server.calls) == 3
    assert server.calls[1].over.wait(5)


def test_go_away_waits_for_the_pause(server, hearer):
    server.mishaps.append(Mishap(live.GO_AWAY, after_s=0.5))
    assert finals(hearer, tones([1, 2, 3])) == ["1 2 3"]
    assert len(server.calls) == 1
    assert finals(hearer, tones([4])) == ["4"]
    assert len(server.calls) == 2


def test_a_connection_that_expired_while_idle_is_replaced(server, hearer):
    finals(hearer, tones([1]))
    server.lifetime_s = 0
    assert server.calls[0].over.wait(5)
    server.lifetime_s = 590
    assert finals(hearer, tones([2])) == ["2"]


def test_a_retired_model_gives_way_to_the_next(server, connect):
    server.models = [MODEL]
    assert finals(connect(server.url, models=["old-transcribe", MODEL]), tones([1])) == ["1"]
    assert [call.model for call in server.calls] == ["old-transcribe", MODEL]
    assert outage(connect(server.url, models=["old", "older"])).cause is Cause.NO_MODEL


@pytest.mark.parametrize(
    ("close", "cause"), [(live.QUOTA, Cause.MINUTE_QUOTA), (live.UNAVAILABLE, Cause.BUSY)]
)
def test_a_spent_or_busy_model_gives_way_too(server, connect, close, cause):
    server.troubles[MODEL] = close
    assert finals(connect(server.url, models=[MODEL, "next-transcribe"]), tones([1])) == ["1"]
    server.models = [MODEL]
    assert outage(connect(server.url, models=[MODEL, "next-transcribe"])).cause is cause


def test_coughs_are_no_outage(hearer):
    assert [finals(hearer, cough(0.5)) for _ in range(4)] == [[]] * 4
    assert finals(hearer, tones([1])) == ["1"]


def test_a_deaf_service_is_noticed_in_mid_stretch_and_stays_so_until_it_answers(server, hearer):
    server.always = Mishap(live.DEAF)
    assert outage(hearer, tones(range(45))).cause is Cause.BUSY
    assert [call.audio_seconds < 5.5 for call in server.calls] == [True, True]
    assert outage(hearer, tones([1])).cause is Cause.BUSY
    server.always = None
    assert finals(hearer, tones([1])) + finals(hearer, cough(0.5)) == ["1"]


def test_half_a_sentence_is_never_passed_off_as_whole(server, hearer):
    server.always = Mishap(live.DEAF, after_s=1.5)
    assert outage(hearer, tones(range(8))).cause is Cause.BUSY


@pytest.mark.parametrize(
    ("mishap", "cause", "calls"),
    [
        (Mishap(live.QUOTA), Cause.MINUTE_QUOTA, 1),
        (Mishap((1007, "API Key not found. Please pass a valid API key."), None), Cause.BAD_KEY, 1),
        (Mishap(live.NO_CREDIT, None), Cause.NO_CREDIT, 1),
        (Mishap(live.SPENDING_CAP, None), Cause.SPENDING_LIMIT, 1),
        (Mishap(live.NO_CREDENTIALS, None), Cause.BAD_KEY, 1),
        (Mishap(live.NOT_TEXT, None), Cause.REFUSED, 1),
        (Mishap(live.DEAF, None), Cause.BUSY, 1),
        (Mishap(live.UNAVAILABLE), Cause.BUSY, 3),
        (Mishap(live.DROP, 0.5), Cause.NETWORK, 3),
    ],
    ids=str,
)
def test_each_lasting_failure_has_its_cause(server, connect, mishap, cause, calls):
    server.always = mishap
    hearer = connect(server.url, setup_seconds=0.5)
    assert outage(hearer).cause is cause
    assert len(server.calls) == calls
    server.always = None
    assert finals(hearer, tones([1])) == ["1"]


def test_a_quota_that_stays_spent_is_the_days(server, connect):
    server.always = Mishap(live.QUOTA)
    hearer = connect(server.url, quota_seconds=0.1)
    assert outage(hearer).cause is Cause.MINUTE_QUOTA
    time.sleep(0.1)
    assert outage(hearer).cause is Cause.DAY_QUOTA


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (400, '{"error": {"message": "API key not valid."}}', Cause.BAD_KEY),
        (402, "", Cause.NO_CREDIT),
        (403, "", Cause.BAD_KEY),
        (404, "", Cause.REFUSED),
        (408, "", Cause.BUSY),
        (429, "", Cause.MINUTE_QUOTA),
        (429, '{"quotaId": "RequestsPerDayPerProject"}', Cause.DAY_QUOTA),
        (503, "", Cause.BUSY),
    ],
)
def test_a_refused_upgrade_has_its_cause(server, hearer, status, body, cause):
    server.refusal = (status, body)
    assert outage(hearer).cause is cause


def test_the_key_follows_no_redirect(server, hearer):
    with LiveServer() as elsewhere:
        server.refusal = (307, "")
        server.refusal_headers = {"Location": f"ws://127.0.0.1:{elsewhere.port}{live.PATH}"}
        assert outage(hearer).cause is Cause.REFUSED
        assert not elsewhere.calls


def test_sound_for_this_computer_goes_through_no_proxy(hearer, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert finals(hearer, tones([1, 2, 3]))


@pytest.mark.parametrize("listens", [True, False])
def test_a_host_that_is_down_or_mute_is_a_lost_network(connect, listens):
    with socket.socket() as host:
        host.bind(("127.0.0.1", 0))
        if listens:
            host.listen()
        hearer = connect(f"http://127.0.0.1:{host.getsockname()[1]}", connect_seconds=0.2)
        assert outage(hearer).cause is Cause.NETWORK


@pytest.mark.parametrize("valid_in_days", [-1, 30])
def test_tls_works_and_tells_an_unset_clock(connect, monkeypatch, tmp_path, valid_in_days):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    not_before = datetime.now(UTC) + timedelta(valid_in_days)
    authority.issue_cert("127.0.0.1", not_before=not_before).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with LiveServer(tls=tls, speed=SPEED) as server:
        if valid_in_days < 0:
            assert finals(connect(server.url), tones([1])) == ["1"]
        else:
            assert outage(connect(server.url)).cause is Cause.CLOCK


@pytest.mark.parametrize("key", [KEY, KEY + "x", KEY + "\n", KEY + "é€"])
def test_the_key_reaches_no_log_and_no_error(server, connect, caplog, key):
    caplog.set_level(logging.DEBUG)
    server.always = Mishap((1008, f"Consumer 'api_key:{KEY[:20]}"))
    error = outage(connect(server.url, key=key))
    assert error.cause is Cause.BAD_KEY
    assert KEY[:10] not in caplog.text + "".join(traceback.format_exception(error))
    assert all(call.path == live.PATH for call in server.calls)


def test_rest_ends_a_stretch_quietly_and_the_next_sitting_works(server, hearer):
    utterances = hearer.hear(said(tones(range(45))))
    next(utterances)
    hearer.rest()
    assert list(utterances) == []
    assert server.calls[0].over.wait(5)
    assert server.calls[0].audio_seconds < 10
    assert finals(hearer, tones([7])) == ["7"]
    assert len(server.calls) == 2


def test_rest_does_not_wait_for_a_connection_to_open(connect):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        hearer = connect(f"http://127.0.0.1:{mute.getsockname()[1]}", connect_seconds=600)
        utterances = hearer.hear(said(tones([1])))
        threading.Timer(0.1, hearer.rest).start()
        assert list(utterances) == []


def test_an_abandoned_stretch_leaves_nothing_for_the_next(hearer):
    utterances = hearer.hear(said(tones(range(9))))
    next(utterances)
    utterances.close()
    assert finals(hearer, tones([50])) == ["50"]
