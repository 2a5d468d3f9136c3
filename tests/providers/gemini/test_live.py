"""Carl's messages and the loopback server, each held against Google's own code."""

import asyncio
import json
import ssl
import time
import warnings

import numpy as np
import pytest
import trustme
from google import genai
from google.ai.generativelanguage_v1beta import BidiGenerateContentClientMessage
from google.genai import errors, types
from google.protobuf import json_format
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from carl_kiosk.audio.speech import Speech
from carl_kiosk.providers.gemini.account import Account
from carl_kiosk.providers.gemini.hearer import GeminiHearer
from carl_kiosk.providers.gemini.live import messages
from carl_kiosk.providers.gemini.live.transcript import Transcript
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from tests.rigs import gemini_live as live
from tests.rigs.gemini_live import KEY, MODEL, LiveServer, Mishap


def test_everything_on_the_wire_fits_googles_types():
    speech = Speech(0)
    speech.add(np.concatenate([live.tones([1, 2]), live.silence(0.05)]))
    speech.end(0.6)
    with LiveServer(speed=4) as server, warnings.catch_warnings(action="error"):
        server.sends_activity = True
        server.mishaps.append(Mishap(live.GO_AWAY))
        account = Account(server.url, KEY, live.Tally())
        hearer = GeminiHearer(account, ModelFallback([MODEL]), live.hurried(4))
        assert list(hearer.hear(speech))[-1].text == "1 2"
        hearer.rest()
        [call] = server.calls
        sizes = []
        for frame in call.frames:
            assert isinstance(frame, str)
            message = json.loads(frame)
            proto = json_format.ParseDict(message, BidiGenerateContentClientMessage.pb()())
            sizes.append(len(proto.realtime_input.audio.data))
            # The SDK's type for the setup lacks this valid field.
            if detection := message.get("setup", {}).pop("realtimeInputConfig", None):
                types.RealtimeInputConfig.model_validate_json(json.dumps(detection))
            types.LiveClientMessage.model_validate_json(json.dumps(message))
        # The setup, the speech, the stream end, and a pause 200 ms longer than the server's.
        assert sizes == [0, *[3200] * 6, 1600, 0, *[3200] * 7]
        for message in server.sent:
            # The SDK renames this message's key on the way in, so its own client checks it below.
            if "voiceActivity" not in message:
                types.LiveServerMessage.model_validate_json(json.dumps(message))


@pytest.fixture
def with_sdk():
    authority = trustme.CA()
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trusting = ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(serving)
    authority.configure_trust(trusting)

    async def transcribe(key=KEY, model=MODEL):
        options = types.HttpOptions(
            base_url=server.url, api_version="v1beta", async_client_args={"ssl": trusting}
        )
        config = types.LiveConnectConfig(
            response_modalities=["TEXT"],
            input_audio_transcription={},
            realtime_input_config={"automatic_activity_detection": {"silence_duration_ms": 500}},
        )
        client = genai.Client(api_key=key, http_options=options)
        async with client.aio.live.connect(model=model, config=config) as session:
            for sound in (live.tones([4, 2]), live.silence(0.7)):
                pcm = (sound * 32767).astype("<i2").tobytes()
                blob = types.Blob(data=pcm, mime_type="audio/pcm;rate=16000")
                await session.send_realtime_input(audio=blob)
                await session.send_realtime_input(audio_stream_end=True)
            replies = []
            async for reply in session.receive():
                replies.append(reply)
                if reply.server_content and reply.server_content.generation_complete:
                    break
            return replies

    with LiveServer(tls=serving, models=[MODEL], speed=8) as server:
        yield server, lambda **how: asyncio.run(asyncio.wait_for(transcribe(**how), 20))


@pytest.mark.parametrize("binary", [True, False])
def test_googles_client_understands_the_server(with_sdk, binary):
    server, transcribe = with_sdk
    server.binary, server.sends_activity = binary, True
    server.mishaps.append(Mishap(live.GO_AWAY))
    replies = transcribe()
    contents = [reply.server_content for reply in replies if reply.server_content]
    interims = [content.interim_input_transcription for content in contents]
    assert [each.text for each in interims if each] == ["4", "4 2"]
    assert [each.input_transcription.text for each in contents if each.input_transcription] == [
        "4 2"
    ]
    assert [reply.go_away.time_left for reply in replies if reply.go_away] == ["50s"]
    activity = [each.voice_activity.voice_activity_type for each in replies if each.voice_activity]
    assert activity == ["ACTIVITY_START", "ACTIVITY_END"]


@pytest.mark.parametrize(("how", "code"), [({"key": "wrong"}, 1007), ({"model": "old"}, 1008)])
def test_googles_client_understands_its_refusals(with_sdk, how, code):
    with pytest.raises(errors.APIError) as raised:
        with_sdk[1](**how)
    assert raised.value.code == code


SETUP = messages.setup(MODEL)


@pytest.mark.parametrize(
    "frames",
    [
        [messages.audio(live.silence(0.1))],
        [SETUP, SETUP],
        [SETUP.replace("inputAudioTranscription", "proactivity")],
        [SETUP.replace(MODEL, "gemini-4-live")],
        [SETUP, b"\x00\x01" * 1600],
        [SETUP, '{"realtimeInput": {"media": {}}}'],
        [SETUP, '{"realtimeInput": {"audio": {"mimeType": "audio/pcm;rate=16000", "data": "?"}}}'],
    ],
    ids=["no setup", "two setups", "unknown field", "talker", "raw sound", "media", "bad base64"],
)
def test_the_server_rejects_what_google_does(frames):
    headers = {"x-goog-api-key": KEY}
    with (
        LiveServer() as server,
        connect(messages.url(server.url), additional_headers=headers) as ws,
    ):
        for frame in frames:
            ws.send(frame)
        with pytest.raises(ConnectionClosed) as raised:
            [ws.recv(5) for _ in range(3)]
    assert raised.value.rcvd.code == 1007


@pytest.mark.parametrize(("lag_s", "is_heeded"), [(0, True), (0.2, False)])
def test_the_server_ignores_a_stream_end_that_it_has_not_reached(lag_s, is_heeded):
    headers = {"x-goog-api-key": KEY}
    with (
        LiveServer() as server,
        connect(messages.url(server.url), additional_headers=headers) as ws,
    ):
        server.lag_s = lag_s
        for frame in (SETUP, messages.audio(live.tones([1])), messages.flush()[0]):
            ws.send(frame)
        time.sleep(0.5)
        assert ({"serverContent": {"generationComplete": True}} in server.sent) is is_heeded


def test_the_real_origin_gives_the_documented_address():
    host = "generativelanguage.googleapis.com"
    assert messages.url(f"https://{host}/") == f"wss://{host}{live.PATH}"


NAMES = st.sampled_from(["serverContent", "inputTranscription", "text", "voiceActivity", "type"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner),
)


@given(st.lists(st.binary() | JSON.map(json.dumps), max_size=4))
def test_no_frame_breaks_the_transcript(frames):
    transcript = Transcript()
    for frame in frames:
        transcript.add(messages.parse(frame))
    assert transcript.text == " ".join(transcript.text.split())


@pytest.mark.parametrize(
    ("languages", "options"), [(["en"], {}), (["en", "jw"], {"languageCodes": ["en", "jv"]})]
)
def test_the_server_is_told_of_languages_other_than_english(languages, options):
    speech = Speech(0)
    speech.add(live.tones([1]))
    speech.end(0.3)
    with LiveServer(speed=4) as server:
        account = Account(server.url, KEY, live.Tally())
        hearer = GeminiHearer(account, ModelFallback([MODEL]), live.hurried(4), languages)
        assert list(hearer.hear(speech))[-1].text == "1"
        hearer.rest()
        sent = json.loads(server.calls[0].frames[0])["setup"]["inputAudioTranscription"]
    assert sent == options
    types.AudioTranscriptionConfig.model_validate(sent)
