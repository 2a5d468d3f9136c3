"""Carl's messages and the loopback server, each held against Deepgram's own SDK."""

import json
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from deepgram import DeepgramClient, DeepgramClientEnvironment
from deepgram.listen.v1 import types
from hypothesis import given
from hypothesis import strategies as st

from carl_kiosk.providers.deepgram import messages
from carl_kiosk.providers.deepgram.account import Account
from carl_kiosk.providers.streaming.wire import pcm, websocket_origin
from tests.rigs.deepgram import KEY, DeepgramServer
from tests.rigs.gemini_live import silence, tones


def query(model="nova-3", languages=("en",)):
    url = messages.url(Account("https://api.deepgram.com", KEY, model, languages))
    assert url.startswith("wss://api.deepgram.com/v1/listen?")
    return parse_qs(urlsplit(url).query)


def test_the_sdk_holds_the_same_conversation_with_the_loopback_server():
    ours = query(languages=("en", "es"))
    options = {name: values if values[1:] else values[0] for name, values in ours.items()}
    with DeepgramServer() as server:
        origin = websocket_origin(server.url)
        here = DeepgramClientEnvironment(
            base=server.url, production=origin, agent=origin, agent_rest=server.url
        )
        with DeepgramClient(api_key=KEY, environment=here).listen.v1.connect(**options) as stream:
            stream.send_media(pcm(np.concatenate([tones([1, 11]), silence(0.6), tones([2])])))
            stream.send_keep_alive()
            stream.send_finalize()
            stream.send_close_stream()
            replies = list(stream)
    [call] = server.calls
    assert call.query == ours
    controls = (messages.KEEP_ALIVE, messages.FINALIZE, messages.CLOSE_STREAM)
    assert [json.loads(each) for each in controls] == [{"type": t} for t in call.received[1:]]
    assert {reply.type for reply in replies} == {"Results", "UtteranceEnd", "Metadata"}
    for reply, sent in zip(replies, server.sent, strict=True):
        # The SDK's own reading lets anything through.
        model = getattr(types, f"ListenV1{reply.type}").model_validate(sent, strict=True)
        assert not model.model_extra
        if reply.type == "Results":
            words = reply.channel.alternatives[0].words
            read = messages.parse(json.dumps(sent)).words
            assert [(w.text, w.speaker) for w in read] == [(w.word, w.speaker) for w in words]


@pytest.mark.parametrize(
    ("model", "languages", "language", "hints"),
    [
        ("nova-3", ("sv",), "sv", None),
        ("nova-3", ("en", "es"), "multi", ["en", "es"]),
        ("nova-2", ("en", "es"), "multi", None),
    ],
)
def test_the_tables_languages_are_asked_for(model, languages, language, hints):
    asked = query(model, languages)
    assert (asked["language"], asked.get("language_hint")) == ([language], hints)


def test_a_models_name_adds_no_option():
    assert query("nova-3&callback=x")["model"] == ["nova-3&callback=x"]


_ANY = st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.just([{}])
_WORD = st.dictionaries(st.sampled_from(["word", "start", "end", "confidence", "speaker"]), _ANY)


@given(st.lists(_WORD | _ANY) | _ANY, _ANY, _ANY)
def test_a_misshapen_result_gives_sound_words_or_none(words, transcript, number):
    best = {"words": words, "transcript": transcript, "confidence": number}
    message = {"type": "Results", "start": number, "channel": {"alternatives": [best]}}
    for word in messages.parse(json.dumps(message)).words:
        assert word.text
        assert word.start_s >= 0
        assert 0 <= word.confidence <= 1
