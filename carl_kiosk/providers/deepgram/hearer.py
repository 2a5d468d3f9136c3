"""Hearing through Deepgram, which tells the speakers apart.

It times its results, so an utterance is given as soon as it ends, even in mid-stretch, and a
replay begins after the last one given.
"""

import string
import time
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import groupby
from weakref import WeakKeyDictionary

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.wording import Phrase
from carl_kiosk.hear import doubt
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.deepgram.account import SERVICE, Account, dollars
from carl_kiosk.providers.deepgram.attempt import SLACK_SECONDS, Attempt, Saying
from carl_kiosk.providers.deepgram.connection import Connection
from carl_kiosk.providers.deepgram.messages import Word
from carl_kiosk.providers.deepgram.timing import Timing
from carl_kiosk.providers.streaming.attempt import voice_seconds
from carl_kiosk.providers.streaming.hearer import LiveHearer, Sitting

_TIMING = Timing()
_SENTENCE_ENDS = tuple(".?!。？！")
_PUNCTUATION = string.punctuation + "¿¡。？！"


class DeepgramHearer(LiveHearer):
    def __init__(
        self, account: Account, numbers: Iterator[int], budget: Budget, timing: Timing = _TIMING
    ) -> None:
        """New voices draw on `numbers`, which all channels share."""
        super().__init__(partial(_Sitting, account, numbers, budget, timing))


class _Sitting(Sitting[Connection, Attempt]):
    def __init__(
        self, account: Account, numbers: Iterator[int], budget: Budget, timing: Timing
    ) -> None:
        super().__init__(SERVICE)
        self._account = account
        self._numbers = numbers
        self._budget = budget
        self._timing = timing
        #: By the server's numbers on the present connection.
        self._names: dict[int, str] = {}
        #: How much of a stretch has been given. After an outage, the same stretch comes again.
        self._settled_s: WeakKeyDictionary[Speech, float] = WeakKeyDictionary()

    def _hear(self, speech: Speech) -> Generator[Utterance, None, None]:
        if self._settled_s.get(speech, 0.0) < voice_seconds(speech) - SLACK_SECONDS:
            self._budget.allow(SERVICE)
            attempt = yield from self._persist(speech)
            yield from self._utterances(attempt, speech, attempt.leftovers())

    def _new_connection(self) -> Connection:
        # Its speaker 0 is whoever speaks first, who need not be the last connection's.
        self._names = {}
        return Connection(self._account, self._timing)

    def _attempt_on(self, connection: Connection) -> Attempt:
        return Attempt(connection, self._timing)

    def _play(self, attempt: Attempt, speech: Speech) -> Iterator[Utterance]:
        from_s = self._settled_s.get(speech, 0.0)
        try:
            yield from self._utterances(attempt, speech, attempt.play(speech, from_s))
        finally:
            self._settled_s[speech] = from_s + attempt.settled_s
            self._budget.spend(dollars(attempt.sent_s))

    def _may_have_been_noise(self, ignored: Attempt) -> bool:
        """Deepgram answers even silence, with an empty result."""
        return False

    def _utterances(
        self, attempt: Attempt, speech: Speech, sayings: Iterator[Saying]
    ) -> Iterator[Utterance]:
        for saying in sayings:
            # A channel that is one person's is not split among others.
            owner = speech.speaker
            turns = [(None, saying.words)] if owner else _turns(saying.words)
            if not saying.is_final and turns[1:] and len(turns[-1][1]) == 1:
                # It may yet prove a slip, and must not put a stranger on the screen.
                turns.pop()
            utterances = [
                _utterance(
                    attempt, speech, words, owner or self._name(number), final=saying.is_final
                )
                for number, words in turns
            ]
            yield from utterances if saying.is_final else utterances[-1:]

    def _name(self, number: int | None) -> str | None:
        if number is None:
            return None
        if number not in self._names:
            self._names[number] = Phrase("Speaker {number}", number=next(self._numbers))
        return self._names[number]


def _turns(words: Sequence[Word]) -> list[tuple[int | None, tuple[Word, ...]]]:
    """Each speaker's run of words. One stray word inside another's sentence is a slip."""
    speakers = [word.speaker for word in words]
    for at in range(1, len(words) - 1):
        is_inside = not any(word.text.endswith(_SENTENCE_ENDS) for word in words[at - 1 : at + 1])
        if is_inside and speakers[at - 1] == speakers[at + 1]:
            speakers[at] = speakers[at - 1]
    runs = groupby(zip(speakers, words, strict=True), lambda pair: pair[0])
    return [(speaker, tuple(word for _, word in run)) for speaker, run in runs]


def _utterance(
    attempt: Attempt, speech: Speech, words: Sequence[Word], speaker: str | None, *, final: bool
) -> Utterance:
    first_s = speech.start_s + attempt.from_s
    last_s = first_s + attempt.sent_s if speech.end_s is None else max(first_s, speech.end_s)
    start_s, end_s = (
        min(max(first_s, first_s + seconds - attempt.origin_s), last_s)
        for seconds in (words[0].start_s, words[-1].end_s)
    )
    # A stretch that has not ended is live, and its latest sound was spoken just now.
    last_at = time.monotonic() if speech.end_s is None else speech.ended_at
    weighed = [doubt.Word(word.text.strip(_PUNCTUATION), word.confidence) for word in words]
    return Utterance(
        " ".join(word.text for word in words),
        speaker,
        speech.channel,
        final,
        confidence=doubt.confidence(weighed),
        doubtful=tuple(dict.fromkeys(word.text for word in weighed if word.text and word.doubtful)),
        start_s=start_s,
        end_s=end_s,
        ended_at=None if last_at is None else last_at - (last_s - end_s),
    )
