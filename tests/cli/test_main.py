"""The public contract, through the real command."""

import json

import pytest

from tests.rigs.carl import carl, only
from tests.rigs.voice import moons_question, silence, write_wav

TALK = """\
A: Pass the salt, would you?

B: What's the capital of Australia?
A: Sydney.
B: What's fifteen percent of two hundred?
Paris is the capital of France.
"""


def test_check_prints_the_events_of_the_contract():
    done = carl("check", "-", "--json", "--offline", stdin=TALK)
    assert done.returncode == 0
    assert done.events[0] == {
        "event": "heard",
        "utterance": 1,
        "speaker": "A",
        "text": "Pass the salt, would you?",
        "start_s": None,
        "end_s": None,
    }
    assert [event["utterance"] for event in only(done.events, "heard")] == [1, 2, 3, 4, 5]
    verdicts = [(e["fact"], e["utterance"], e["outcome"]) for e in only(done.events, "verdict")]
    assert verdicts == [(1, 2, "answer"), (1, 3, "correction"), (2, 4, "answer"), (3, 5, "correct")]
    capital, sum_ = only(done.events, "banner")
    assert (capital["kind"], capital["latency_s"]) == ("answer", None)
    assert capital["sources"][0].keys() == {"name", "url", "as_of"}
    assert sum_["text"] == "15% of 200 is 30."


def test_the_log_tells_each_facts_path_and_holds_speech_only_at_debug_level():
    log = carl("check", "-", stdin=TALK).stderr
    assert "fact 3: correct by local" in log
    assert not any(word in log for word in ("salt", "Australia", "Sydney", "Canberra"))
    assert "Sydney" in carl("check", "-", stdin=TALK, env={"CARL_LOG_LEVEL": "debug"}).stderr


def test_a_new_conversation_starts_clean_and_the_numbering_goes_on():
    turns = [(1, "What's the capital of Peru?"), (2, "Quito."), (3, "What's the capital of Peru?")]
    lines = [json.dumps({"conversation": number, "text": text}) for number, text in turns]
    events = carl("check", "-", "--json", stdin="\n".join(lines)).events
    assert [(e["fact"], e["utterance"]) for e in only(events, "banner")] == [(1, 1), (2, 3)]


def test_check_hears_a_recording_and_gives_its_times(tmp_path):
    sound = write_wav(tmp_path / "q.wav", silence(2), moons_question())
    events = carl("check", sound, "--json").events
    (heard,) = only(events, "heard")
    assert 2 < heard["start_s"] < 3 < 4 < heard["end_s"] < 5.2
    assert "two moons" in only(events, "banner")[0]["text"]


def test_ask_corrects_a_claim_as_utterance_one_and_fact_one():
    events = carl("ask", "Sydney is the capital of Australia", "--json").events
    assert [event["event"] for event in events] == ["heard", "spotted", "verdict", "banner"]
    assert (events[-1]["fact"], events[-1]["utterance"], events[-1]["kind"]) == (1, 1, "correction")


def test_ask_prints_the_banner_with_its_source_and_silence_exits_zero():
    answer = carl("ask", "How many moons does Mars have?")
    assert answer.stdout.startswith("Mars has two moons.\n    Source: ")
    unknown = carl("ask", "Where did I leave my keys?")
    assert (unknown.returncode, unknown.stdout) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "missing.txt"], "missing.txt"),
        (["check", "missing.wav"], "missing.wav"),
        (["check", "."], "directory"),
        (["run", "--headless", "--input", "missing.mp3"], "missing.mp3"),
        (["run"], "--headless"),
        (["ask", " "], "question"),
        (["ask", "why " * 1000], "2,000"),
        (["ask", "Why?", "--mode", "chaos"], "table"),
        (["ask", "Why?", "--persona", "nobody"], "nobody"),
        (["config", "--config", "missing.ini"], "missing.ini"),
        (["dance"], "dance"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_mistake_exits_two_with_one_clear_line(arguments, cause):
    done = carl(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_offline_without_models_says_how_to_get_them(tmp_path):
    done = carl("ask", "Why?", "--offline", env={"CARL_CACHE_DIR": str(tmp_path)})
    assert done.returncode == 2
    assert "carl setup" in done.stderr


def test_config_prints_the_settings_in_force():
    assert "rotation = 90" in carl("config", env={"CARL_SCREEN_ROTATION": "90"}).stdout


def test_explain_shows_how_each_line_was_judged_and_reworded_but_no_order():
    talk = "We saw Jaws on Sunday.\nWho directed it?\nCarl, forget that.\n"
    events = carl("check", "-", "--json", "--offline", "--explain", stdin=talk).events
    assert [each["public"] > 0.5 for each in only(events, "judgement")] == [False, True]
    assert only(events, "explanation")[0]["reasons"][0] == "Taken as: Who directed Jaws?"
    printed = carl("ask", "--offline", "--explain", "Carl, who wrote Emma?").stdout
    assert "likely to be a public fact; said to Carl (ask)." in printed
