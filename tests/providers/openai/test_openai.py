from itertools import pairwise
from threading import Event

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionChunk

from carl_kiosk.core.errors import Fault
from carl_kiosk.net.language_model import Prompt, ToolUse, Words
from carl_kiosk.net.outage import Cause
from carl_kiosk.providers.openai.chat import OpenAIModel
from tests.rigs import openai_chat as rig
from tests.rigs.openai_chat import DONE, DROP, MODEL, Hold, error, finish, words

PROMPT = Prompt("Find the answer.", "How many moons has Mars?")


@pytest.fixture
def server():
    with rig.OpenAIChat(lambda request: "Two.") as server:
        yield server


def ask(server, path="", model=MODEL, key=None):
    return list(OpenAIModel(server.url + path, model, key).stream(PROMPT, Event()))


def failure(server, **options):
    with pytest.raises(Fault) as caught:
        ask(server, **options)
    return caught.value


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_any_form_of_the_address(server, path):
    assert ask(server, path) == [Words("Two.")]
    [request] = server.requests
    assert (request.instructions, request.text) == (PROMPT.instructions, PROMPT.text)
    assert "authorization" not in request.headers


def test_the_key_and_the_model_are_checked(server):
    server.key = "secret"
    assert ask(server, key="secret") == [Words("Two.")]
    sentence = "The language model server refused the key: check it, or make a new one."
    assert str(failure(server, key="wrong")) == sentence
    assert failure(server, key="secret", model="absent").cause is Cause.NO_MODEL
    assert failure(server, path="/elsewhere").cause is Cause.REFUSED


def test_reasoning_is_not_words(server):
    thoughts = [rig.reasoning("Hm"), rig.reasoning("Hm", "reasoning_content")]
    server.say([*thoughts, words("Two."), finish(), DONE])
    assert ask(server) == [Words("Two.")]


def test_inline_thoughts_are_taken_out_however_they_are_split(server):
    text = "<think>Is 1 < 2?</think>Yes, 1 <2 <th"

    @settings(max_examples=40)
    @given(st.lists(st.integers(0, len(text))))
    def check(cuts):
        spans = pairwise([0, *sorted(cuts), len(text)])
        server.say([*(words(text[start:end]) for start, end in spans), finish(), DONE])
        assert "".join(piece.text for piece in ask(server)) == "Yes, 1 <2 <th"

    check()


def test_a_thought_that_the_template_opened_is_withdrawn(server):
    server.say("Hm</think>Two.")
    assert ask(server) == [Words("Hm"), ToolUse(), Words("Two.")]


@pytest.mark.parametrize(
    "ending", [[], [DONE], [finish("length"), DONE], [words("<think>"), finish(), DONE]]
)
def test_a_reply_without_a_good_end_is_a_fault(server, ending):
    server.say([words("Mars has"), *ending])
    assert str(failure(server)) == "The reply from the language model server was cut short."


@pytest.mark.parametrize(
    ("reply", "cause", "retry_seconds"),
    [
        (rig.no_credit(), Cause.NO_CREDIT, None),
        (error(402), Cause.NO_CREDIT, None),
        (error(503, "Loading model"), Cause.BUSY, None),
        (error(429, headers={"Retry-After": "3"}), Cause.BUSY, 3),
        ([words("Mars"), rig.late_error()], Cause.BUSY, None),
        ([words("Mars"), b'{"error":"the runner has stopped"}\n'], Cause.BUSY, None),
        ([words("Mars"), DROP], Cause.NETWORK, None),
    ],
)
def test_outages(server, reply, cause, retry_seconds):
    server.say(reply)
    outage = failure(server)
    assert (outage.cause, outage.retry_seconds) == (cause, retry_seconds)


def test_a_small_context_is_named(server):
    server.say(error(400, "the request exceeds the available context size, try increasing it"))
    assert str(failure(server)) == "The language model's context is too small for Carl's prompt."


@pytest.mark.parametrize(("field", "refusals"), [("reasoning_effort", 1), ("max_tokens", 2)])
def test_an_option_that_the_server_lacks_is_left_out_from_then_on(server, field, refusals):
    server.lacks = {field}
    model = OpenAIModel(server.url, MODEL, None)
    for _ in range(2):
        assert list(model.stream(PROMPT, Event())) == [Words("Two.")]
    assert [request.status for request in server.requests] == [400] * refusals + [200, 200]


def test_the_refusal_of_an_option_does_not_cost_the_schema(server):
    server.lacks = {"reasoning_effort"}
    model = OpenAIModel(server.url, MODEL, None)
    for _ in range(2):
        list(model.stream(Prompt("", "Hi", schema={"a": 1}), Event()))
    answered = [request for request in server.requests if request.status == 200]
    assert ["response_format" in request.body for request in answered] == [True, True]


def test_a_cancelled_reply_ends_quietly(server):
    server.say([words("Mars"), Hold()])
    cancelled = Event()
    pieces = OpenAIModel(server.url, MODEL, None).stream(PROMPT, cancelled)
    assert next(pieces) == Words("Mars")
    cancelled.set()
    assert list(pieces) == []
    assert server.requests[0].hung_up.wait(10)


def test_openais_own_client_takes_the_rig_for_a_server(server):
    def chat(key="secret", model=MODEL):
        with openai.OpenAI(base_url=f"{server.url}/v1", api_key=key, max_retries=0) as sdk:
            messages = [{"role": "user", "content": "Hi"}]
            return list(sdk.chat.completions.create(model=model, messages=messages, stream=True))

    server.key = "secret"
    _, said, end, totals = (ChatCompletionChunk.model_validate(c.to_dict()) for c in chat())
    assert said.choices[0].delta.content == "Two."
    assert end.choices[0].finish_reason == "stop"
    assert totals.usage.total_tokens == 110
    with pytest.raises(openai.AuthenticationError):
        chat(key="wrong")
    with pytest.raises(openai.NotFoundError):
        chat(model="absent")
    server.say([words("Mars"), rig.late_error()])
    with pytest.raises(openai.APIError, match="crashed"):
        chat()
