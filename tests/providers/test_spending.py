"""The day's cap covers each paid service, and a lost record does not lift it."""

import pytest

from carl_kiosk.appliance.doctor.examine import examine
from carl_kiosk.appliance.doctor.finding import Health
from carl_kiosk.config.settings import Settings
from tests.rigs import gemini_rest as rest
from tests.rigs.carl import carl, only
from tests.rigs.deepgram import DeepgramServer
from tests.rigs.gemini import Gemini
from tests.rigs.openai_chat import MODEL, OpenAIChat
from tests.rigs.voice import moons_question, silence, write_wav

MOONS = "How many moons does Mars have?"
KEY = "loopback-only"


@pytest.fixture
def state(tmp_path):
    (folder := tmp_path / "state").mkdir()
    return folder


def tiny_cap(state):
    return {"CARL_STATE_DIR": str(state), "CARL_GEMINI_DAILY_CAP_DOLLARS": "0.0001"}


def faults(done):
    return [event["text"] for event in only(done.events, "fault")]


def test_deepgram_counts_and_is_sent_no_sound_past_the_cap(state, tmp_path):
    question = write_wav(tmp_path / "question.wav", moons_question(), silence(0.5))
    with DeepgramServer([MOONS] * 2) as deepgram:
        env = deepgram.env | tiny_cap(state)
        first, second = (carl("check", question, "--json", env=env) for _ in range(2))
    assert only(first.events, "banner")
    assert faults(second) == ["Carl has reached today's spending cap, so Deepgram is not used."]
    assert len(deepgram.calls) == 1


@pytest.mark.parametrize("is_paid", [True, False])
def test_an_openai_server_counts_if_it_has_a_key_and_https(state, tmp_path, is_paid):
    tls = rest.certificate(tmp_path / "ca.pem") if is_paid else None
    with OpenAIChat(lambda request: "NONE", key=KEY, tls=tls) as server:
        env = tiny_cap(state) | {"CARL_ENGINES_SPOT": "openai", "CARL_ENGINES_CHECK": "local"}
        env |= {"CARL_OPENAI_BASE_URL": server.url, "CARL_OPENAI_MODEL": MODEL}
        env |= {"OPENAI_API_KEY": KEY, "REQUESTS_CA_BUNDLE": str(tmp_path / "ca.pem")}
        done = carl("check", "-", "--json", stdin=f"{MOONS}\nWho wrote Emma?\n", env=env)
    assert len(server.requests) == (1 if is_paid else 2)
    assert ["spending cap" in fault for fault in faults(done)] == [True] * is_paid


def test_embeddings_stop_at_the_cap_and_say_so(state, tmp_path):
    (terms := tmp_path / "terms.md").write_text("A refund takes ten working days.")
    with Gemini() as gemini:
        env = gemini.env | {"CARL_STATE_DIR": str(state), "CARL_GEMINI_DAILY_CAP_DOLLARS": "0"}
        env |= {"CARL_ASSIST_EMBEDDINGS": "gemini", "CARL_ENGINES_CHECK": "local"}
        carl("knowledge", "add", terms, env=env)
        done = carl("ask", "How long does a refund take?", "--mode", "assist", "--json", env=env)
    assert (gemini.connections, len(only(done.events, "banner"))) == (0, 1)
    assert "spending cap" in faults(done)[0]


def test_a_record_that_is_lost_stops_the_spending(state):
    (state / "usage.json").write_text("")
    with Gemini() as gemini:
        env = gemini.env | {"CARL_STATE_DIR": str(state)}
        done = carl("ask", "What is 17 times 3?", "--json", env=env)
    assert (only(done.events, "verdict")[0]["engine"], len(gemini.checks)) == ("local", 0)
    assert "delete usage.json" in faults(done)[0]


@pytest.mark.parametrize(("name", "part"), [("usage.json", "spending"), ("vetoes.json", "vetoes")])
def test_the_doctor_names_a_record_that_cannot_be_read(state, name, part):
    (state / name).write_text("")
    findings = examine(Settings(state_dir=state), thorough=False, input_trouble=lambda: None)
    [finding] = [each for each in findings if each.part == part]
    assert finding.health is Health.FAILED
    assert str(state / name) in str(finding)
