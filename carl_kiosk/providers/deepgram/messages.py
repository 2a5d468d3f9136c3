"""What is said on the wire, in both directions. Sound goes as bare PCM, in binary frames."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from carl_kiosk.audio.speech import SAMPLE_RATE
from carl_kiosk.core.languages import standard
from carl_kiosk.providers.deepgram.account import Account
from carl_kiosk.providers.streaming.wire import decoded, field, text, websocket_origin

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
    message = decoded(frame)
    match field(message, "type"):
        case "Results":
            return _result(message)
        case "UtteranceEnd":
            return Report(ends_utterance=True)
        case "Error":
            return Report(
                error=f"{text(message.get('variant'))} {text(message.get('description'))}"
            )
    return Report()


def _result(message: dict[str, Any]) -> Report:
    best = next(iter(_items(field(message, "channel", "alternatives"))), None)
    start_s = _number(message.get("start"), 0.0)
    until_s = start_s + _number(message.get("duration"), 0.0)
    confidence = min(1.0, _number(field(best, "confidence"), 1.0))
    whole = Word(text(field(best, "transcript")), start_s, until_s, confidence)
    words = [_word(item, whole) for item in _items(field(best, "words"))] or [whole]
    is_final = message.get("is_final") is True
    answers_finalize = is_final and message.get("from_finalize") is True
    return Report(
        tuple(word for word in words if word.text),
        until_s,
        is_final,
        ends_utterance=answers_finalize or (is_final and message.get("speech_final") is True),
        answers_finalize=answers_finalize,
    )


def _word(item: object, whole: Word) -> Word:
    speaker = field(item, "speaker")
    return Word(
        text(field(item, "punctuated_word")) or text(field(item, "word")),
        _number(field(item, "start"), whole.start_s),
        _number(field(item, "end"), whole.end_s),
        min(1.0, _number(field(item, "confidence"), whole.confidence)),
        speaker if isinstance(speaker, int) else None,
    )


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _number(value: object, otherwise: float) -> float:
    return float(value) if isinstance(value, int | float) and 0 <= value < _LARGEST else otherwise
