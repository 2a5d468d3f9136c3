"""The real command against loopback servers that speak Gemini's and OpenAI's protocols."""

import json
import time

import pytest

from carl_kiosk.screen.look import GREEN, TEAL
from tests.rigs import gemini_rest as rest
from tests.rigs.carl import Running, carl, only
from tests.rigs.display import Display
from tests.rigs.gemini import Gemini
from tests.rigs.microphone import VirtualMicrophone
from tests.rigs.openai_chat import MODEL, OpenAIChat
from tests.rigs.talk import cache_with_only_the_gate
from tests.rigs.voice import moons_question, silence, write_wav

MOONS = "How many moons does Mars have?"
TWO = "Mars has two moons, Phobos and Deimos."
GROUNDED = [rest.words("FA"), rest.words(f"CT: {TWO}"), rest.grounding(), rest.finish()]
NAMED = {f"CARL_ENGINES_{stage}": "gemini" for stage in ("HEAR", "SPOT", "CHECK")}


@pytest.fixture
def gemini():
    with Gemini([MOONS] * 5, lambda request: f"Q1: {MOONS}", lambda request: GROUNDED) as server:
        yield server


@pytest.fixture
def question(tmp_path):
    return write_wav(tmp_path / "question.wav", moons_question(), silence(0.5))


def verdicts(done):
    return [(event["outcome"], event["engine"]) for event in only(done.events, "verdict")]


def test_with_a_key_all_three_stages_are_geminis_and_the_gate_is_the_only_model(
    gemini, question, tmp_path
):
    env = {
        "CARL_CACHE_DIR": cache_with_only_the_gate(tmp_path / "cache"),
        "CARL_LOG_LEVEL": "debug",
    }
    env |= {"CARL_CONTEXT_PLACE": "Leeds"}
    done = carl("run", "--headless", "--json", "--input", question, env=gemini.env | env)
    assert [event["event"] for event in done.events] == ["heard", "spotted", "verdict", "banner"]
    assert verdicts(done) == [("answer", "gemini")]
    assert (done.events[-1]["text"], done.events[-1]["sources"][0]["name"]) == (TWO, "nasa.gov")
    assert all("in Leeds" in request.instructions for request in gemini.rest.requests)
    assert rest.KEY not in done.stdout + done.stderr
    assert len([*(tmp_path / "cache").glob("*/*"), *(tmp_path / "cache").glob("*.*")]) == 1


def test_with_a_service_carl_starts_without_the_gates_model_and_says_so(gemini, tmp_path):
    env = {"CARL_CACHE_DIR": str(tmp_path / "cache"), "CARL_LOCAL_MODELS_DIR": str(tmp_path)}
    done = carl("check", "-", stdin=f"Carl, {MOONS}", env=gemini.env | env)
    assert TWO in done.stdout
    assert "Tact and orders rest on a few rules alone." in done.stderr


def test_a_fact_streams_onto_the_screen_and_a_cut_one_is_withdrawn(gemini, question):
    def bar(colour):
        return lambda picture: picture.getpixel((1, 200)) == colour

    cut = rest.Hold()
    replies = [[rest.words("FACT: Mars has "), cut, rest.finish("MAX_TOKENS")], GROUNDED]
    gemini.check = lambda request: replies.pop(0)
    gemini.spot = lambda request: f"Q9: {MOONS}"
    with Display() as display, VirtualMicrophone() as microphone:
        env = gemini.env | microphone.env | {"DISPLAY": display.name}
        with Running("--listen", env=env) as running:
            microphone.wait_until_open()
            microphone.play(question)
            display.wait_for(bar(GREEN))
            cut.release()
            assert running.next("verdict")["outcome"] == "error"
            assert not bar(GREEN)(display.screenshot())
            microphone.play(question)
            display.wait_for(bar(TEAL))
            assert running.next("banner")["text"] == TWO
            running.tap()
            assert gemini.live.calls[-1].over.wait(10)


def test_auto_falls_back_without_losing_the_utterance_and_returns(gemini, question):
    with (
        VirtualMicrophone(hiss=True) as microphone,
        Running("--listen", "--headless", env=gemini.env | microphone.env) as running,
    ):
        microphone.wait_until_open()
        gemini.reachable = False
        microphone.play(question)
        assert running.next("verdict")["engine"] == "local"
        assert running.next("banner")["text"] == "Mars has two moons."
        assert all("check the network" in each["text"] for each in only(running.events, "fault"))

        gemini.reachable, gemini.spot = True, lambda request: f"Q9: {MOONS}"
        deadline = time.monotonic() + 90
        while not (gemini.checks and gemini.live.calls) and time.monotonic() < deadline:
            microphone.play(question)
            running.next("verdict")
        assert gemini.live.calls
        assert running.next("banner")["text"] == TWO


@pytest.mark.parametrize(
    ("reply", "sentence"),
    [
        (rest.bad_key(), "refused the key"),
        (rest.minute_quota(), "this minute"),
        (rest.error(404, "models/x is not found"), "none of the models"),
    ],
    ids=["key", "minute", "retired"],
)
def test_each_outage_has_its_sentence_and_only_auto_falls_back(gemini, reply, sentence):
    gemini.check = lambda request: reply
    auto = carl("ask", MOONS, "--json", env=gemini.env)
    named = carl("ask", MOONS, "--json", env=gemini.env | NAMED)
    assert (auto.returncode, verdicts(auto)) == (0, [("answer", "local")])
    assert (named.returncode, verdicts(named)) == (1, [("error", "gemini")])
    for done in (auto, named):
        (fault,) = only(done.events, "fault")
        assert sentence in fault["text"]


def test_the_private_mix_sends_only_the_spotted_sentence(gemini):
    talk = f"A: The neighbours are away again.\nB: {MOONS}\n"
    env = gemini.env | {"CARL_ENGINES_HEAR": "local", "CARL_ENGINES_SPOT": "local"}
    assert verdicts(carl("check", "-", "--json", stdin=talk, env=env)) == [("answer", "gemini")]
    (request,) = gemini.rest.requests
    assert MOONS in request.text
    assert "neighbours" not in json.dumps(request.body)


def test_mere_filler_costs_no_request(gemini):
    done = carl("check", "-", "--json", stdin="Mm, yeah.\nUh-huh.\n", env=gemini.env)
    assert (len(done.events), gemini.rest.requests) == (2, [])


def test_offline_opens_no_connection(gemini):
    assert verdicts(carl("ask", MOONS, "--json", "--offline", env=gemini.env))[0][1] == "local"
    assert gemini.connections == 0


def test_the_daily_cap_stops_gemini_across_runs(gemini, tmp_path):
    env = gemini.env | {"CARL_STATE_DIR": str(tmp_path), "CARL_GEMINI_DAILY_CAP_DOLLARS": "0.01"}
    first, second = (carl("ask", MOONS, "--json", env=env) for _ in range(2))
    assert "estimated cost was $0.01" in first.stderr
    assert verdicts(first) + verdicts(second) == [("answer", "gemini"), ("answer", "local")]
    assert "spending cap" in only(second.events, "fault")[0]["text"]
    assert len(gemini.checks) == 1


def test_the_doctor_tries_each_stage_once_and_says_what_failed(gemini):
    healthy = carl("doctor", "--online", env=gemini.env)
    assert all(
        f"ok     {stage}" in healthy.stdout for stage in ("billing", "hear", "spot", "check")
    )
    assert (len(gemini.live.calls), len(gemini.rest.requests)) == (1, 2)
    gemini.check = lambda request: rest.day_quota()
    sick = carl("doctor", "--online", env=gemini.env)
    assert sick.returncode == 1
    assert "FAILED check      Gemini's quota for today is spent." in sick.stdout
    assert "ok     spot" in sick.stdout


@pytest.mark.parametrize(
    ("said", "evidence", "fact"),
    [
        ("Sydney is the capital of Australia.", "Canberra", "Canberra is Australia's capital."),
        ("Seven times eight is 54.", "56", "7 times 8 is 56."),
    ],
)
def test_openai_spots_and_then_checks_over_carls_own_evidence(said, evidence, fact):
    with OpenAIChat() as server:
        server.say(f"A1: {said}", f"FACT: {fact}")
        env = {"CARL_OPENAI_BASE_URL": server.url, "CARL_OPENAI_MODEL": MODEL}
        env |= {"CARL_ENGINES_SPOT": "openai", "CARL_ENGINES_CHECK": "openai"}
        env |= {"CARL_OPENAI_SMALL": "off"}
        done = carl("check", "-", "--json", stdin=said, env=env)
    assert verdicts(done) == [("correction", "openai")]
    assert evidence in server.requests[1].text
    assert done.events[-1]["text"] == fact
    assert done.events[-1]["sources"]
