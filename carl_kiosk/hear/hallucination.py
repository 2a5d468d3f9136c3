"""Telling words that were spoken from words that Whisper made up. Given noise, it always writes."""

from __future__ import annotations

import math
import re
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    # A server's words are judged here too, and need none of Whisper's libraries.
    from carl_kiosk.models.whisper import Transcript

_MAX_NO_SPEECH = 0.6
#: Laughter, barking and crying come out as one sound over and over.
_MAX_NO_SPEECH_IN_A_LOOP = 0.25
#: For the mean log-probability of the tokens, less the probability of no speech.
_MIN_PLAUSIBILITY = -1.3
#: Quick talkers reach five.
_MAX_WORDS_PER_SECOND = 7

#: Subtitles, which Whisper learned from, note sounds like this.
_SOUND = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]+\*|[♪♫][^♪♫]*[♪♫]?")
#: They also put these over silence and music.
_STOCK_PHRASE = re.compile(
    r"you|bye( bye)?|thank you|the end"
    r"|(thanks|thank you)( so much| very much)? for (watching|listening)\b.*"
    r"|(please |don't forget to )?(like and )?subscribe\b.*"
    r"|(i'll )?see you in the next (video|one)\b.*"
    r"|(subtitles|captions|subtitled|transcribed|transcription) by\b.*"
    # In other languages it is nearly always one of these.
    r"|.*\bamara org\b.*|suscr[ií]b\w+( al canal)?|gracias por ver( el v[ií]deo)?"
)
#: A phrase of four words or more said twice running, or a shorter one four times.
_LOOP = re.compile(r"(?<!\S)(?:((?:\S+ ){4,}?)\1|((?:\S+ ){1,3}?)\2{3})")


def without_sounds(text: str) -> str:
    return " ".join(_SOUND.sub(" ", text).split())


def is_noise(transcript: Transcript) -> bool:
    """Whether nobody spoke, so that listening again would be a waste."""
    words = _words(transcript.text)
    loops = not transcript.finished or repeats(transcript)
    return (
        not words
        or transcript.no_speech > (_MAX_NO_SPEECH_IN_A_LOOP if loops else _MAX_NO_SPEECH)
        or _plausibility(transcript) < _MIN_PLAUSIBILITY
        or _STOCK_PHRASE.fullmatch(" ".join(words)) is not None
    )


def is_made_up(text: str, seconds: float) -> bool:
    """As far as the words alone can tell, for an engine that gives no probabilities."""
    words = _words(text)
    is_stock = _STOCK_PHRASE.fullmatch(" ".join(words)) is not None
    return not words or is_stock or len(words) > _MAX_WORDS_PER_SECOND * seconds


def runs_away(transcript: Transcript, seconds: float) -> bool:
    """Whether it has more words than there was time for, or never came to an end."""
    return not transcript.finished or words_per_second(transcript, seconds) > _MAX_WORDS_PER_SECOND


def repeats(transcript: Transcript) -> bool:
    return _LOOP.search(" ".join(_words(transcript.text)) + " ") is not None


def words_per_second(transcript: Transcript, seconds: float) -> float:
    return len(_words(transcript.text)) / seconds


def _plausibility(transcript: Transcript) -> float:
    return fmean(math.log(step.probability) for step in transcript.steps) - transcript.no_speech


def _words(text: str) -> list[str]:
    return re.findall(r"\w[\w']*", without_sounds(text).casefold())
