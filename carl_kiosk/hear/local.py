"""Hearing on the device, with Whisper."""

import logging
import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path

from carl_kiosk.audio.clatter import has_clatter
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples, Speech
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.wording import Phrase
from carl_kiosk.hear import doubt, hallucination
from carl_kiosk.models.whisper import FULL_WINDOW_SECONDS, Transcript, Whisper

log = logging.getLogger(__name__)

_SHORTEST_SECONDS = 0.1
#: In a shorter window, or with less silence after the speech, Whisper gets more words wrong.
_MIN_WINDOW_SECONDS = 8
_PADDING_SECONDS = 4
#: Far more than speech needs; a loop is stopped here.
_TOKENS_PER_SECOND = 8
#: Whisper spells other languages in smaller pieces.
_FOREIGN_TOKENS_PER_SECOND = 20
_SPARE_TOKENS = 16
_SKIMMED_TOKENS = 20
#: A long stretch with fewer words than this has probably lost a sentence.
_SPARSE_WORDS_PER_SECOND = 1.25
_SPARSE_AFTER_SECONDS = 4
#: So few words, with less confidence than this, are likelier to have been a cough or a sneeze.
#: More are a sentence with a strange name in it.
_GUESSWORK, _GUESSWORK_WORDS = 0.15, 2
#: Low enough that nobody is corrected.
_UNSURE = 0.4
#: Speech is in none of the table's languages if the likeliest of them is less likely than this.
_FOREIGN_BELOW = 0.1
#: A statement may yet be taken back, even one that ends "isn't it?". And Whisper gives a question
#: mark to someone who is still looking for the last word.
_WHOLE_QUESTION = re.compile(
    r"(^|[.,?!] )(wh(o|at|en|ere|ich|y)|how)\S* ([^ .?!]+ )+"
    r"(?!(an?|the|of|in|to|and|or|is|was|u[hm]|erm?)\?)[^ .?!]+\?$",
    re.IGNORECASE,
)

#: The words in all that has been said so far; None for noise, or if the voice has come back.
HearTake = Callable[[Speech, Samples], Utterance | None]


class LocalHearer:
    """Several channels may share one."""

    def __init__(self, path: Path, threads: int, languages: Sequence[str] = (ENGLISH,)) -> None:
        self._languages = languages
        self._path = path
        self._whisper = Whisper(path, threads)

    def for_table(self, languages: Sequence[str]) -> "LocalHearer":
        """The same model, listening for these languages."""
        twin = copy(self)
        twin._languages = languages
        return twin

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        return by_takes(speech, self.hear_take)

    def hear_take(self, speech: Speech, take: Samples) -> Utterance | None:
        if (transcript := self._transcribe(speech, take)) is None:
            return None
        if _WHOLE_QUESTION.search(transcript.text):
            speech.complete_with(take)
        text = hallucination.without_sounds(transcript.text)
        words = [word for word in doubt.weigh(transcript.steps) if word.text in text]
        confidence = doubt.confidence(words)
        if confidence < _GUESSWORK and len({word.text for word in words}) <= _GUESSWORK_WORDS:
            return None
        if transcript.may_be_translated:
            confidence = min(confidence, _UNSURE)
        doubtful = tuple(dict.fromkeys(word.text for word in words if word.doubtful))
        return Utterance(
            text, confidence=confidence, doubtful=doubtful, language=transcript.language
        )

    def skim(self, samples: Samples) -> str:
        """A few English words, quickly, however unsure or repetitive: "Stop, stop, stop"."""
        sound = self._whisper.encode(samples, _MIN_WINDOW_SECONDS)
        return self._whisper.transcribe(sound, ENGLISH, _SKIMMED_TOKENS).text

    def rest(self) -> None:
        pass

    def _transcribe(self, speech: Speech, take: Samples) -> Transcript | None:
        began = time.monotonic()
        try:
            transcript = listen(
                self._whisper, take, self._languages, partial(speech.has_outgrown, take)
            )
        except (RuntimeError, MemoryError) as error:
            raise Fault(Phrase("Speech recognition failed on this device.")) from error
        # benchmarks/speed.py reads this line.
        seconds = time.monotonic() - began
        log.debug("Whisper took %.3f s from %.2f s, with %s", seconds, speech.start_s, self._path)
        return transcript


def by_takes(speech: Speech, hear_take: HearTake) -> Iterator[Utterance]:
    """Each pause may be the last, so the work is done while the segmenter waits to see."""
    heard = None
    for take in speech.takes():
        heard = hear_take(speech, take)
    if heard:
        yield replace(
            heard,
            confidence=min(heard.confidence, _UNSURE if has_clatter(speech.whole()) else 1),
            channel=speech.channel,
            start_s=speech.start_s,
            end_s=speech.end_s,
            ended_at=speech.ended_at,
        )


def listen(
    whisper: Whisper,
    samples: Samples,
    languages: Sequence[str] = (ENGLISH,),
    is_outdated: Callable[[], bool] = lambda: False,
) -> Transcript | None:
    """Try a fitted window, and the full one only if that shows a short window's faults.

    Once the sound `is_outdated`, this gives up before its next costly step.
    """
    seconds = len(samples) / SAMPLE_RATE
    if seconds < _SHORTEST_SECONDS:
        return None
    fitted = max(_MIN_WINDOW_SECONDS, math.ceil(seconds) + _PADDING_SECONDS)
    usable = None
    odds: dict[str, float] = {}
    for window_s in (min(fitted, FULL_WINDOW_SECONDS), FULL_WINDOW_SECONDS):
        if is_outdated():
            return None
        sound = whisper.encode(samples, window_s)
        if is_outdated():
            return None
        odds = odds or whisper.languages(sound)
        language = max(languages, key=odds.__getitem__)
        if odds[language] < _FOREIGN_BELOW:
            log.info("Some speech was in none of the table's languages")
            break
        rate = _TOKENS_PER_SECOND if language == ENGLISH else _FOREIGN_TOKENS_PER_SECOND
        transcript = whisper.transcribe(sound, language, _SPARE_TOKENS + int(seconds * rate))
        log.debug("Heard in a %d s window: %r", window_s, transcript.text)
        if hallucination.is_noise(transcript):
            break
        if hallucination.runs_away(transcript, seconds):
            continue
        usable = replace(transcript, may_be_translated=odds[language] < max(odds.values()))
        if not hallucination.repeats(transcript) and not _is_sparse(transcript, seconds):
            break
    return usable


def _is_sparse(transcript: Transcript, seconds: float) -> bool:
    rate = hallucination.words_per_second(transcript, seconds)
    return seconds > _SPARSE_AFTER_SECONDS and rate < _SPARSE_WORDS_PER_SECOND
