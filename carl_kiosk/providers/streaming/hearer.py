"""Hearing through a service's websocket, on one connection after another.

After any mishap the connection is dropped with the words that it had not settled, and the next
hears their sound again, so nothing is lost and nothing doubled.
"""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import takewhile
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.talk import Utterance
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.streaming.attempt import DEAF_SECONDS, LiveAttempt, voice_seconds
from carl_kiosk.providers.streaming.closes import Closed

if TYPE_CHECKING:
    from carl_kiosk.providers.streaming.websocket import Websocket

log = logging.getLogger(__name__)

#: How many connections may close under one stretch before that is an outage.
_RECONNECTS = 2
#: That the server ignores a stretch this short, with its pauses, says nothing about its health.
_COUGH_SECONDS = 2.0
#: A stretch shorter than this, with the quiet before it, may well hold no word.
SENTENCE_SECONDS = 1.5
#: A table seldom laughs this many times running with not a word between.
_WORDLESS_STRETCHES = 3


Connection = TypeVar("Connection", bound="Websocket")
Attempt = TypeVar("Attempt", bound=LiveAttempt[object])


class Sitting(ABC, Generic[Connection, Attempt]):
    """Keeps a connection while it works, and replays a stretch on another when it does not."""

    def __init__(self, service: str) -> None:
        self._service = service
        self._ended = threading.Event()
        self._connection: Connection | None = None
        #: Since the last answer. Connecting proves nothing: it can succeed on a spent quota.
        self._ignored_seconds = 0.0
        #: Since the last word. A server can end every turn politely, and transcribe none.
        self._wordless_stretches = 0

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        has_words = False
        try:
            with closing(self._hear(speech)) as utterances:
                for utterance in takewhile(lambda _: not self._ended.is_set(), utterances):
                    has_words, self._wordless_stretches = True, 0
                    yield utterance
            if not has_words:
                self._note_wordless(speech)
        except BaseException as error:
            # What this connection has yet to say must not land in another stretch.
            self._hang_up()
            if not (isinstance(error, Outage) and self._ended.is_set()):
                raise

    def end(self) -> None:
        self._ended.set()
        if connection := self._connection:
            connection.close()

    @abstractmethod
    def _hear(self, speech: Speech) -> Generator[Utterance, None, None]:
        """All that there is to give for this stretch, by way of `_persist`."""

    @abstractmethod
    def _new_connection(self) -> Connection:
        """One that is not open yet."""

    @abstractmethod
    def _attempt_on(self, connection: Connection) -> Attempt: ...

    @abstractmethod
    def _play(self, attempt: Attempt, speech: Speech) -> Iterator[Utterance]:
        """Send what is still unsettled of the stretch. Raises Closed."""

    def _is_worth_replaying(self, unanswered: Attempt, speech: Speech) -> bool:
        return True

    def _may_have_been_noise(self, ignored: Attempt) -> bool:
        if ignored.sent_s > _COUGH_SECONDS:
            self._ignored_seconds += ignored.sent_s
        return self._ignored_seconds < DEAF_SECONDS

    def _mend(self, closed: Closed) -> bool:
        """Try any remedy of the service's own, and return whether there was one."""
        return False

    def _outage(self, cause: Cause) -> Outage:
        return Outage(self._service, cause)

    def _note_answer(self) -> None:
        self._ignored_seconds = 0.0

    def _note_wordless(self, speech: Speech) -> None:
        self._wordless_stretches += voice_seconds(speech) >= SENTENCE_SECONDS
        if self._wordless_stretches >= _WORDLESS_STRETCHES:
            raise Outage(self._service, Cause.NO_WORDS)

    def _persist(self, speech: Speech) -> Generator[Utterance, None, Attempt]:
        """Returns the attempt whose words count."""
        reconnects = 0
        while True:
            try:
                return (yield from self._transcribe(speech))
            except Closed as closed:
                if closed.may_reconnect and reconnects < _RECONNECTS:
                    reconnects += 1
                elif not self._mend(closed):
                    raise self._outage(closed.cause) from None
                self._hang_up()

    def _transcribe(self, speech: Speech) -> Generator[Utterance, None, Attempt]:
        attempt = first = self._new_attempt()
        yield from self._play(first, speech)
        if not first.is_answered:
            # A socket that has gone deaf looks just like a cough. A fresh one tells them apart.
            log.info("%s did not answer; trying a fresh connection", self._service)
            self._hang_up()
            if self._is_worth_replaying(first, speech):
                attempt = self._new_attempt()
                yield from self._play(attempt, speech)
        if attempt.was_heard_out or attempt.is_quiet_excused:
            self._note_answer()
        elif first.has_words or attempt.has_words or not self._may_have_been_noise(attempt):
            raise Outage(self._service, Cause.BUSY)
        if attempt.is_open:
            # Its interim is kept, so its final must never come.
            self._hang_up()
        return attempt

    def _new_attempt(self) -> Attempt:
        if not self._connection:
            self._connection = self._new_connection()
            # Only after the assignment, so that `end` in another thread cannot miss it.
            if self._ended.is_set():
                raise Closed(Cause.NETWORK)
            self._connection.open()
        return self._attempt_on(self._connection)

    def _hang_up(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


class LiveHearer:
    """For one stream of speech: it hears one stretch at a time."""

    def __init__(self, new_sitting: Callable[[], Sitting[Any, Any]]) -> None:
        self._new_sitting = new_sitting
        self._sitting = new_sitting()

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        """Makes good what is routine, and raises Outage for the rest."""
        return self._sitting.hear(speech)

    def rest(self) -> None:
        sitting, self._sitting = self._sitting, self._new_sitting()
        sitting.end()
