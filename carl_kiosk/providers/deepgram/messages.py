"""What is said on the wire, in both directions. Sound goes as bare PCM, in binary frames."""

import json
from dataclasses import dataclass
from urllib.parse import urlencode

from carl_kiosk.audio.speech import SAMPLE_RATE
from carl_kiosk.core.languages import standard
from carl_kiosk.net.sse import Json
from carl_kiosk.providers.deepgram.account import Account
from carl_kiosk.providers.streaming.wire import websocket_origin

KEEP_ALIVE = json.dumps({"type": "KeepAlive"})
FINALIZE = json.dumps({"type": "Finalize"})
CLOSE_STREAM = json.dumps({"type": "CloseStream"})

_OPTIONS = {
    "encoding": "linear16",
    "sample_rate": SAMPLE_RATE,
    "channels": 1,
    "interim_results": "true",
    "smart_format": "true",
    # A shorter pause would part "The capital of Australia is" from "Sydney".
    "endpointing": 500,
    "utterance_end_ms": 1000,
    "diarize_model": "latest",
    # The guests have not agreed to help train a model.
    "mip_opt_out": "true",
}
#: No time or speaker's number on a connection comes near this.
_LARGEST = 1e9


def url(account: Account) -> str:
    codes = [standard(code) for code in dict.fromkeys(account.languages)]
    query = {"model": account.model, **_OPTIONS, "language": "multi" if codes[1:] else codes[0]}
    if codes[1:] and account.model.startswith("nova-3"):
        query["language_hint"] = codes
    return f"{websocket_origin(account.base_url)}/v1/listen?{urlencode(query, doseq=True)}"


@dataclass(frozen=True, slots=True)
class Word:
    """Its times count the sound sent on its connection, and so does a report's."""

    text: str
    start_s: float
    end_s: float
    confidence: float
    #: Counted from 0 on each connection.
    speaker: int | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """One message from the server."""

    #: None unless it is a result. An interim's words replace those of the interim before.
    words: tuple[Word, ...] | None = None
    #: How far a result reaches.
    until_s: float = 0.0
    is_final: bool = False
    ends_utterance: bool = False
    answers_finalize: bool = False
    error: str | None = None


def parse(frame: str | bytes) -> Report:
    """Whatever is unknown or misshapen says nothing."""
    message = Json.parse(frame)
    match message["type"].text:
        case "Results":
            return _result(message)
        case "UtteranceEnd":
            return Report(ends_utterance=True)
        case "Error":
            return Report(error=f"{message['variant'].line} {message['description'].line}")
    return Report()


def _result(message: Json) -> Report:
    best = message["channel"]["alternatives"].first
    start_s = message["start"].number(0, _LARGEST, 0.0)
    until_s = start_s + message["duration"].number(0, _LARGEST, 0.0)
    whole = Word(best["transcript"].line, start_s, until_s, best["confidence"].number(0, 1, 1.0))
    words = [_word(item, whole) for item in best["words"]] or [whole]
    is_final = message["is_final"].value is True
    answers_finalize = is_final and message["from_finalize"].value is True
    return Report(
        tuple(word for word in words if word.text),
        until_s,
        is_final,
        ends_utterance=answers_finalize or (is_final and message["speech_final"].value is True),
        answers_finalize=answers_finalize,
    )


def _word(item: Json, whole: Word) -> Word:
    speaker = item["speaker"].value
    return Word(
        item["punctuated_word"].line or item["word"].line,
        item["start"].number(0, _LARGEST, whole.start_s),
        item["end"].number(0, _LARGEST, whole.end_s),
        min(1.0, item["confidence"].number(0, _LARGEST, whole.confidence)),
        speaker if isinstance(speaker, int) else None,
    )
