import logging
import time
import traceback
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from carl_kiosk.audio.speech import SAMPLE_RATE, Speech
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.deepgram.account import Account
from carl_kiosk.providers.deepgram.hearer import DeepgramHearer
from tests.rigs.deepgram import ERROR, KEY, TIMED_OUT, UNDECODABLE, DeepgramServer, hurried
from tests.rigs.gemini_live import DEAF, DROP, Mishap, cough, silence, tones

SPEED = 8


@pytest.fixture
def server():
    with DeepgramServer(speed=SPEED) as server:
        yield server


@pytest.fixture
def connect(server, tmp_path):
    hearers, numbers = [], count(1)

    def connect(key=KEY, spend=lambda _: None, **timing):
        account = Account(server.url, key, "nova-3", ("en",))
        budget = Budget(tmp_path, None, lambda spent: spend(spent.dollars))
        hearers.append(DeepgramHearer(account, numbers, budget, replace(hurried(SPEED), **timing)))
        return hearers[-1]

    yield connect
    for hearer in hearers:
        hearer.rest()


@pytest.fixture
def hearer(connect):
    """It is so patient that a busy machine cannot pass for a mute server."""
    return connect(quiet_seconds=5, final_seconds=5, fallback_seconds=5)


def said(*voice, start_s=0.0, pause_s=0.6):
    speech = Speech(start_s, channel=1)
    sound = np.concatenate([silence(0.4), *voice, silence(pause_s)])
    speech.add(sound)
    speech.end(start_s + len(sound) / SAMPLE_RATE - pause_s, ended_at=77.0)
    return speech


def heard(hearer, speech):
    return [utterance for utterance in hearer.hear(speech) if utterance.final]


def finals(hearer, *voice, **how):
    return [utterance.text for utterance in heard(hearer, said(*voice, **how))]


def turns(hearer, *voice):
    return [(each.speaker, each.text) for each in heard(hearer, said(*voice))]


def outage(hearer, *voice):
    with pytest.raises(Outage) as raised:
        finals(hearer, *voice or [tones([1, 2, 3])])
    return raised.value


def test_interims_grow_and_final_pieces_are_gathered(hearer):
    finals(hearer, tones([1]))
    *interims, final = hearer.hear(said(tones(range(9)), start_s=10))
    assert len(interims) > 3
    assert all(final.text.startswith(each.text) and not each.final for each in interims)
    assert (final.text, final.final, final.channel) == ("0 1 2 3 4 5 6 7 8", True, 1)
    assert (final.start_s, final.end_s, final.ended_at) == pytest.approx((10.4, 13.1, 77), abs=0.1)


def test_an_utterance_is_given_while_its_stretch_goes_on(hearer):
    speech = Speech(0)
    speech.add(np.concatenate([tones([1, 2]), silence(0.6), tones(range(9))]))
    utterances = (each for each in hearer.hear(speech) if each.final)
    first = next(utterances)
    assert first.text == "1 2"
    assert first.ended_at < time.monotonic()
    speech.end(3.9)
    assert [each.text for each in utterances] == ["0 1 2 3 4 5 6 7 8"]


@pytest.mark.parametrize("left", ["speech_final", "UtteranceEnd", "from_finalize"])
def test_any_one_sign_ends_an_utterance_without_a_wait(server, connect, left):
    server.leaves_out = {"speech_final", "UtteranceEnd", "from_finalize"} - {left}
    hearer = connect(quiet_seconds=600, final_seconds=600, fallback_seconds=600)
    pause_s = 0.1 if left == "from_finalize" else 0.6
    assert finals(hearer, tones(range(6)), pause_s=pause_s) == ["0 1 2 3 4 5"]


def test_with_no_sign_the_fallback_ends_it_and_cuts_no_sentence(server, connect):
    server.leaves_out = {"speech_final", "UtteranceEnd", "from_finalize", "interim"}
    hearer = connect(quiet_seconds=600, final_seconds=600, fallback_seconds=0.7, pace=1.25)
    assert finals(hearer, tones(range(10))) == ["0 1 2 3 4 5 6 7 8 9"]


def test_words_that_never_become_final_are_kept_once(server, connect):
    server.leaves_out = {"final"}
    hearer = connect()
    assert finals(hearer, tones([1, 2])) + finals(hearer, tones([3])) == ["1 2", "3"]


def test_an_utterance_is_split_where_the_speaker_changes(hearer):
    assert turns(hearer, tones([1, 2, 11, 12])) == [("Speaker 1", "1 2"), ("Speaker 2", "11 12")]
    assert turns(hearer, tones([13])) == [("Speaker 2", "13")]


def test_a_stray_word_splits_no_sentence_but_an_interjection_does(server, hearer):
    assert turns(hearer, tones([1, 11, 2])) == [("Speaker 1", "1 11 2")]
    server.vocabulary = {11: ("No.", 0.99)}
    assert finals(hearer, tones([1, 11, 2])) == ["1", "No.", "2"]


def test_no_name_is_given_again_on_another_connection_or_channel(hearer, connect):
    assert turns(hearer, tones([1])) == [("Speaker 1", "1")]
    hearer.rest()
    assert turns(hearer, tones([11])) == [("Speaker 2", "11")]
    assert turns(connect(quiet_seconds=5), tones([21])) == [("Speaker 3", "21")]


def test_a_channels_own_name_wins(hearer):
    speech = said(tones([1, 2, 11, 12]))
    speech.speaker = "Left"
    assert [(each.speaker, each.text) for each in heard(hearer, speech)] == [("Left", "1 2 11 12")]


def test_unsure_names_and_numbers_are_doubtful(server, hearer):
    server.vocabulary = {1: ("The", 0.3), 2: ("Nile,", 0.4), 3: ("is", 0.9), 4: ("6,650.", 0.6)}
    [unsure], [sure] = (heard(hearer, said(tones(each))) for each in ([1, 2, 3, 4], [5, 6]))
    assert unsure.doubtful == ("Nile", "6,650")
    assert unsure.confidence < 0.5
    assert not sure.is_doubtful


@pytest.mark.parametrize("after_s", [0.7, 3.4])
@pytest.mark.parametrize("what", [DROP, DEAF, ERROR, TIMED_OUT], ids=str)
def test_a_mishap_anywhere_loses_and_doubles_nothing(server, connect, what, after_s):
    server.mishaps.append(Mishap(what, after_s))
    hearer = connect(quiet_seconds=0.4, fallback_seconds=0.4)
    assert finals(hearer, tones([1, 2]), silence(0.6), tones(range(3, 10))) == [
        "1 2",
        "3 4 5 6 7 8 9",
    ]
    assert len(server.calls) == 2


def test_a_late_result_does_not_hide_that_the_rest_went_unheard(server, connect):
    server.lag_s = 2
    server.mishaps.append(Mishap(DEAF, 1.6))
    hearer = connect(quiet_seconds=0.7)
    assert finals(hearer, tones([1, 2]), silence(0.6), tones([3])) == ["1 2", "3"]


def test_a_speaker_after_a_drop_is_not_taken_for_the_one_before(server, hearer):
    server.mishaps.append(Mishap(DROP, 4))
    first, second = heard(hearer, said(tones([1, 2]), silence(3), tones([11, 12, 13])))
    assert (first.text, second.text) == ("1 2", "11 12 13")
    assert first.speaker != second.speaker
    assert second.start_s == pytest.approx(4, abs=0.05)


def test_a_stretch_tried_again_after_an_outage_repeats_nothing(server, hearer):
    server.mishaps.append(Mishap(UNDECODABLE, 4))
    speech, given = said(tones([1, 2]), silence(3), tones([3, 4])), []
    with pytest.raises(Outage):
        given.extend(each.text for each in hearer.hear(speech) if each.final)
    assert given + [each.text for each in heard(hearer, speech)] == ["1 2", "3 4"]


def test_noise_is_no_outage_and_costs_no_connection(server, hearer):
    assert finals(hearer, cough(6)) + finals(hearer, tones([1])) == ["1"]
    assert len(server.calls) == 1


def test_half_a_sentence_is_never_passed_off_as_whole(server, connect):
    server.always = Mishap(DEAF, 1.7)
    assert outage(connect(), tones(range(9))).cause is Cause.BUSY


def test_even_a_short_stretch_is_not_lost_to_a_mute_service(server, connect):
    server.always = Mishap(DEAF)
    assert outage(connect(), tones([1])).cause is Cause.BUSY


def test_the_line_is_kept_alive_and_then_closed_for_the_pause(server, connect):
    costs = []
    hearer = connect(spend=costs.append, quiet_seconds=5, send_seconds=0.5)
    finals(hearer, tones([1]))
    time.sleep(12 / SPEED)
    assert turns(hearer, tones([2])) == [("Speaker 1", "2")]
    hearer.rest()
    [call] = server.calls
    assert call.over.wait(5)
    assert call.received.count("KeepAlive") >= 2
    assert (call.received.count("Finalize"), call.received[-1]) == (2, "CloseStream")
    assert sum(costs) == pytest.approx(call.audio_seconds / 60 * 0.0097)


def test_rest_ends_a_stretch_quietly_and_sends_no_more(server, hearer):
    utterances = hearer.hear(said(tones(list(range(9)) * 5)))
    next(utterances)
    hearer.rest()
    assert list(utterances) == []
    [call] = server.calls
    assert call.over.wait(5)
    assert call.audio_seconds < 10


@pytest.mark.parametrize(
    ("status", "reason", "cause"),
    [
        (400, "No such model/language/tier combination found.", Cause.NO_MODEL),
        (400, "Invalid query string.", Cause.REFUSED),
        (401, "Invalid credentials.", Cause.BAD_KEY),
        (402, "", Cause.NO_CREDIT),
        (403, "Project does not have access to the requested model.", Cause.NO_MODEL),
        (429, "", Cause.BUSY),
        (503, "", Cause.BUSY),
    ],
)
def test_a_refused_upgrade_has_its_cause(server, hearer, status, reason, cause):
    server.refusal = (status, reason)
    assert outage(hearer).cause is cause


@pytest.mark.parametrize(
    ("what", "cause", "calls"),
    [(TIMED_OUT, Cause.BUSY, 3), (DROP, Cause.NETWORK, 3), (UNDECODABLE, Cause.REFUSED, 1)],
    ids=str,
)
def test_each_lasting_close_has_its_cause(server, hearer, what, cause, calls):
    server.always = Mishap(what)
    assert (outage(hearer).cause, len(server.calls)) == (cause, calls)


def test_the_key_reaches_no_url_log_or_error(server, hearer, caplog):
    caplog.set_level(logging.DEBUG)
    server.always = Mishap((1008, f"Token {KEY} is revoked"))
    told = "".join(traceback.format_exception(outage(hearer)))
    assert "revoked" in caplog.text
    assert KEY[:10] not in caplog.text + told + server.calls[0].path
