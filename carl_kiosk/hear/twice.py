"""Listening twice to what matters, so that nobody is corrected for one model's mistake."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from carl_kiosk.audio.speech import Samples, Speech
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.table.names import mentions
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import FUNCTION_WORDS, tokens, unaccented
from carl_kiosk.hear.local import HearTake, by_takes

#: As many as the gate reads. A reply of one word matters only after its question.
_CONTEXT_TURNS = 3
_DENIAL = re.compile(r"(?i)\b(?:\w+n't|cannot|never|no(?:t|r|ne|thing)?|without)\b")


class TwiceHearer:
    """The sound is held no longer than its hearings take. Several channels may share one."""

    def __init__(
        self,
        first: HearTake,
        second: HearTake,
        matters: Callable[[Sequence[str], str], bool],
        name: str,
    ) -> None:
        """`second` knows only English. `matters` is given the turns before, and the new words."""
        self._first = first
        self._second = second
        self._matters = matters
        self._name = name
        self._earlier: deque[str] = deque(maxlen=_CONTEXT_TURNS)

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        # Words that are still being heard at a `rest` go into the old context, and are forgotten.
        earlier = self._earlier
        for heard in by_takes(speech, partial(self._hear_take, earlier)):
            earlier.append(heard.text)
            yield heard

    def rest(self) -> None:
        self._earlier = deque(maxlen=_CONTEXT_TURNS)

    def _hear_take(self, earlier: deque[str], speech: Speech, take: Samples) -> Utterance | None:
        first = self._first(speech, take)
        if not (first and first.language == ENGLISH and self._matters(tuple(earlier), first.text)):
            return first
        second = self._second(speech, take) or replace(first, text="", confidence=0)
        return reconciled(first, second, self._name)


def reconciled(first: Utterance, second: Utterance, name: str) -> Utterance:
    """The better hearing's words, with the doubts of both and all that they disagree on."""

    def merit(heard: Utterance) -> tuple[bool, float]:
        # Whisper is surer of "Call" than of "Carl", and a request must not be lost to that.
        return any(each.is_exact for each in mentions(heard.text, name)), heard.confidence

    other, better = sorted((first, second), key=merit)
    shared = [word for word in other.doubtful if word in better.text]
    doubtful = dict.fromkeys([*better.doubtful, *shared, *_disputed(better.text, other.text)])
    confidence = min(first.confidence, second.confidence)
    return replace(better, confidence=confidence, doubtful=tuple(doubtful))


def _disputed(text: str, other: str) -> Iterator[str]:
    """Where the two differ in a name, a number or a denial: this text's words, if it has any."""
    ours, theirs = _terms(text), _terms(other)
    matcher = SequenceMatcher(None, [*map(str.casefold, ours)], [*map(str.casefold, theirs)])
    for change, start, end, their_start, their_end in matcher.get_opcodes():
        own, rival = ours[start:end], theirs[their_start:their_end]
        if change != "equal" and any(map(_is_telling, (*own, *rival))):
            yield from own or rival
            # A name may be beside the point, but a number or a denial in its place never is.
            yield from (term for term in rival if _is_telling(term) and not term[0].isupper())


def _terms(text: str) -> tuple[str, ...]:
    """Written one way: "twenty" as 20, and every denial as "not"."""
    return tokens(_DENIAL.sub("not", to_digits(unaccented(text))))


def _is_telling(term: str) -> bool:
    is_name = term[0].isupper() and term.casefold() not in FUNCTION_WORDS
    return is_name or term[0].isdigit() or term == "not"
