"""What is said on the wire, in both directions."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.net.sse import Json
from carl_kiosk.providers.streaming.wire import MESSAGE_MS, MESSAGE_SAMPLES, pcm, websocket_origin

#: Version 1 does not serve the Live models.
_PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
#: The server ends an utterance after this much silence.
_PAUSE_MS = 500
#: The server ignores a stream end while it is still behind the speech, so a pause follows that is
#: long enough to end the utterance anyway.
FLUSH_SECONDS = (_PAUSE_MS + 200) / 1000


def url(base_url: str) -> str:
    return websocket_origin(base_url) + _PATH


def setup(model: str, languages: Sequence[str] = ()) -> str:
    """With no `languages`, the server tells each utterance's for itself."""
    settings = {
        "model": f"models/{model}",
        "generationConfig": {"responseModalities": ["TEXT"]},
        "inputAudioTranscription": {"languageCodes": list(languages)} if languages else {},
        "realtimeInputConfig": {"automaticActivityDetection": {"silenceDurationMs": _PAUSE_MS}},
    }
    return json.dumps({"setup": settings})


def audio(samples: Samples) -> str:
    data = base64.b64encode(pcm(samples)).decode()
    blob = {"mimeType": f"audio/pcm;rate={SAMPLE_RATE}", "data": data}
    return json.dumps({"realtimeInput": {"audio": blob}})


def flush() -> list[str]:
    """The messages that make the server finish what it has heard."""
    silence = audio(np.zeros(MESSAGE_SAMPLES, np.float32))
    stream_end = json.dumps({"realtimeInput": {"audioStreamEnd": True}})
    return [stream_end, *[silence] * round(FLUSH_SECONDS * 1000 / MESSAGE_MS)]


@dataclass(frozen=True, slots=True)
class Report:
    """One message from the server. It may say several things, or none."""

    is_ready: bool = False
    is_going_away: bool = False
    #: Whether a voice has just started or stopped, if the message says.
    hears_voice: bool | None = None
    #: The whole of the current utterance so far.
    interim: str = ""
    final: str = ""
    ends_utterance: bool = False

    @property
    def is_about_sound(self) -> bool:
        return (
            self.hears_voice is not None or self.ends_utterance or bool(self.interim + self.final)
        )


def parse(frame: str | bytes) -> Report:
    """Whatever is unknown or misshapen says nothing."""
    message = Json.parse(frame)
    content, activity = message["serverContent"], message["voiceActivity"]["type"].line
    return Report(
        is_ready="setupComplete" in message,
        is_going_away="goAway" in message,
        hears_voice={"ACTIVITY_START": True, "ACTIVITY_END": False}.get(activity),
        interim=content["interimInputTranscription"]["text"].line,
        final=content["inputTranscription"]["text"].line,
        ends_utterance=bool(content["generationComplete"] or content["turnComplete"]),
    )
