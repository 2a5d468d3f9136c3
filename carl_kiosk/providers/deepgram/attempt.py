"""One attempt at one stretch, with Deepgram: final words are gathered until the utterance ends."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from carl_kiosk.audio.speech import Samples
from carl_kiosk.providers.deepgram.connection import Connection
from carl_kiosk.providers.deepgram.messages import FINALIZE, Report, Word
from carl_kiosk.providers.deepgram.timing import Timing
from carl_kiosk.providers.streaming.attempt import LiveAttempt

#: The server rounds its times.
SLACK_SECONDS = 0.02


@dataclass(frozen=True, slots=True)
class Saying:
    """An utterance's words: so far, or for good."""

    words: tuple[Word, ...]
    is_final: bool


class Attempt(LiveAttempt[Saying]):
    _timing: Timing

    def __init__(self, connection: Connection, timing: Timing) -> None:
        super().__init__(timing)
        self._connection = connection
        #: Where this attempt begins, on the connection's clock.
        self.origin_s = connection.sent_s
        #: Seconds of its sound whose words have been given for good, and need no replay.
        self.settled_s = 0.0
        #: How far the final results reach, and how far any do.
        self._final_s = self._heard_s = 0.0
        self._gathered: tuple[Word, ...] = ()
        self._interim: tuple[Word, ...] = ()
        self._is_finalized = False

    @property
    def is_open(self) -> bool:
        return bool(self._interim)

    @property
    def has_words(self) -> bool:
        return bool(self._gathered or self._interim)

    @property
    def was_heard_out(self) -> bool:
        """A late result for the first half says nothing of the second, and its times show that."""
        if not self._heard_s:
            return super().was_heard_out
        return self._is_finalized or self._heard_s >= self._voice_s - SLACK_SECONDS

    def leftovers(self) -> Iterator[Saying]:
        """The words that the server never finished."""
        self._gathered, self._interim = self._gathered + self._interim, ()
        return self._settle()

    def _send(self, piece: Samples) -> None:
        self._connection.send_sound(piece)

    def _flush(self) -> None:
        self._connection.send(FINALIZE)

    def _patience(self, flushed_at: float) -> float:
        patience = super()._patience(flushed_at)
        if not self.is_answered:
            return patience
        if self._gathered:
            return min(patience, self._noticed_at + self._timing.fallback_seconds)
        # Finalize gets no answer when there was nothing left to finish.
        is_done = self._is_finalized or self._final_s >= self._voice_s - SLACK_SECONDS
        return 0 if is_done else patience

    def _read(self, deadline: float) -> Generator[Saying, None, bool]:
        if report := self._connection.receive(deadline):
            yield from self._add(report)
            return True
        # Never in mid-stretch: there, results come further apart than the fallback waits.
        falls_back = self.is_answered and bool(self._gathered)
        if falls_back:
            yield from self._settle()
        return falls_back

    def _add(self, report: Report) -> Iterator[Saying]:
        before = self._gathered + self._interim
        reaches_s = report.until_s - self.origin_s
        # The empty answer to the last stretch's Finalize is no news of this one.
        if report.words or (report.words is not None and reaches_s > SLACK_SECONDS):
            self._notice()
            self._heard_s = max(self._heard_s, reaches_s)
            self._is_finalized |= report.answers_finalize and self.is_flushed
            if report.is_final:
                self._gathered, self._interim = self._gathered + report.words, ()
                self._final_s = min(max(self._final_s, reaches_s), self.sent_s)
            else:
                self._interim = report.words
        if report.ends_utterance:
            yield from self._settle()
        elif self.has_words and self._gathered + self._interim != before:
            yield Saying(self._gathered + self._interim, is_final=False)

    def _settle(self) -> Iterator[Saying]:
        words, self._gathered, self.settled_s = self._gathered, (), self._final_s
        if words:
            yield Saying(words, is_final=True)
