"""The rig is only worth trusting if Google's own client takes it for Gemini."""

import warnings

import pytest
import requests
from google import genai
from google.genai import errors, types

from tests.rigs import gemini_rest as rig

MODEL = "gemini-3.8-flash"
CONTENTS = [{"role": "user", "parts": [{"text": "Hello"}]}]
EVENTS = [rig.thought("Hm"), rig.code(), rig.words("Å two"), rig.grounding(), rig.finish()]


@pytest.fixture
def gemini():
    with rig.GeminiRest() as gemini:
        yield gemini


def stream(gemini, key=rig.KEY, model=MODEL):
    config = types.GenerateContentConfig(
        system_instruction="Be brief.",
        tools=[{"google_search": {}}, {"code_execution": {}}],
        thinking_config={"thinking_level": "LOW"},
    )
    options = types.HttpOptions(
        base_url=gemini.url, api_version="v1beta", retry_options={"attempts": 1}
    )
    with genai.Client(api_key=key, http_options=options) as sdk:
        return list(sdk.models.generate_content_stream(model=model, contents="Hi", config=config))


def test_the_sdk_reads_a_reply(gemini):
    gemini.say(rig.Reply(EVENTS, split_bytes=7))
    thought, code, words, grounding, finish = stream(gemini)
    assert thought.parts[0].thought
    assert code.code_execution_result == "42\n"
    assert words.text == "Å two"
    assert grounding.candidates[0].grounding_metadata.grounding_chunks[0].web.title == "nasa.gov"
    assert finish.candidates[0].finish_reason is types.FinishReason.STOP
    assert (gemini.requests[0].instructions, gemini.requests[0].text) == ("Be brief.", "Hi")


@pytest.mark.parametrize("event", [*EVENTS, rig.blocked(), rig.finish("MAX_TOKENS")])
def test_each_event_fits_the_sdks_types(event):
    with warnings.catch_warnings(action="error"):
        response = types.GenerateContentResponse.model_validate(event)
    assert response.candidates or response.prompt_feedback


@pytest.mark.parametrize(
    ("reply", "options", "code"),
    [
        ("Unused", {"key": "wrong"}, 400),
        ("Unused", {"model": "gemini-2.0-flash"}, 404),
        (rig.day_quota(), {}, 429),
        ([rig.words("Mars"), rig.late_error(503)], {}, 503),
        ([rig.words("Mars"), rig.late_error(500, bare=False)], {}, 500),
    ],
)
def test_the_sdk_reads_the_errors(gemini, reply, options, code):
    gemini.say(reply)
    with pytest.raises(errors.APIError) as caught:
        stream(gemini, **options)
    assert caught.value.code == code


@pytest.mark.parametrize(
    "mistake",
    [
        {"contents": []},
        {"systemInstruction": "A bare string"},
        {"tools": [{"googleSerch": {}}]},
        {"maxOutputTokens": 5},
        {"generationConfig": {"thinkingConfig": {"thinkingLevel": "TINY"}}},
        {"generationConfig": {"thinkingConfig": {"thinkingLevel": "MINIMAL"}}},
    ],
)
def test_a_wrong_request_is_refused(gemini, mistake):
    url = f"{gemini.url}/v1beta/models/{MODEL}:streamGenerateContent?alt=sse"
    body = {"contents": CONTENTS} | mistake
    response = requests.post(url, json=body, headers={"x-goog-api-key": rig.KEY}, timeout=10)
    assert response.status_code == 400
