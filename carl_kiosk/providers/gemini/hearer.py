"""Hearing through Gemini's Live API.

It gives no times, so a stretch's words count only once one connection has heard all of it, and a
replay is from the stretch's start.
"""

import time
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from carl_kiosk.audio.speech import Speech
from carl_kiosk.core.languages import ENGLISH, standard
from carl_kiosk.core.talk import Utterance
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.gemini.account import SERVICE, Account, Usage
from carl_kiosk.providers.gemini.live.attempt import Attempt
from carl_kiosk.providers.gemini.live.connection import Connection
from carl_kiosk.providers.gemini.live.messages import FLUSH_SECONDS
from carl_kiosk.providers.gemini.live.timing import Timing
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from carl_kiosk.providers.streaming.closes import Closed
from carl_kiosk.providers.streaming.hearer import LiveHearer, Sitting
from carl_kiosk.providers.streaming.wire import utterance_of

_TIMING = Timing()


class GeminiHearer(LiveHearer):
    def __init__(
        self,
        account: Account,
        fallback: ModelFallback,
        timing: Timing = _TIMING,
        languages: Sequence[str] = (ENGLISH,),
    ) -> None:
        # Told to expect English alone, it might write other speech as English, past all telling.
        hints = [] if set(languages) == {ENGLISH} else [standard(code) for code in languages]
        super().__init__(partial(_Sitting, account, fallback, timing, hints))


class _Sitting(Sitting[Connection, Attempt]):
    def __init__(
        self, account: Account, fallback: ModelFallback, timing: Timing, hints: list[str]
    ) -> None:
        super().__init__(SERVICE)
        self._hints = hints
        self._account = account
        self._fallback = fallback
        self._timing = timing
        #: The last stretch, without its words, and any that came after it was thought done.
        self._last = Utterance("")
        self._late = ""
        self._quota_spent_at: float | None = None

    def _hear(self, speech: Speech) -> Generator[Utterance, None, None]:
        self._collect_late_words()
        self._account.meter.allow()
        attempt = yield from self._persist(speech)
        late, self._late = replace(self._last, text=self._late), ""
        self._last = utterance_of(speech, "")
        for utterance in (late, utterance_of(speech, attempt.transcript.text)):
            if utterance.text:
                yield utterance

    def _collect_late_words(self) -> None:
        """Words that came since the last stretch are its own. So is any news of the connection."""
        if not self._connection:
            return
        attempt = self._attempt_on(self._connection)
        try:
            attempt.catch_up()
        except Closed:
            self._hang_up()
        self._late += attempt.transcript.text
        if self._connection and (self._connection.is_spent or attempt.is_open):
            self._hang_up()

    def _new_connection(self) -> Connection:
        return Connection(self._account, self._fallback.current(), self._hints, self._timing)

    def _attempt_on(self, connection: Connection) -> Attempt:
        return Attempt(connection, self._timing)

    def _play(
        self, attempt: Attempt, speech: Speech, from_s: float = 0.0
    ) -> Generator[Utterance, None, None]:
        try:
            for text in attempt.play(speech, from_s):
                yield utterance_of(speech, text, final=False)
        finally:
            seconds = attempt.sent_s + (FLUSH_SECONDS if attempt.is_flushed else 0)
            self._account.meter.add(Usage(attempt.connection.model, audio_seconds=seconds))

    def _is_worth_replaying(self, unanswered: Attempt, speech: Speech) -> bool:
        if not unanswered.transcript.has_settled_words:
            return True
        # The end is tried alone, so that a closing laugh does not cost a whole replay.
        with closing(self._play(self._new_attempt(), speech, unanswered.noticed_s)) as interims:
            has_words = next(interims, None) is not None
        self._hang_up()
        return has_words

    def _mend(self, closed: Closed) -> bool:
        # Silence says nothing about the model, and to wait it out again would delay the stand-in.
        if not self._connection or (closed.cause is Cause.BUSY and not closed.may_reconnect):
            return False
        try:
            self._fallback.pass_over(self._connection.model, Outage(SERVICE, closed.cause))
        except Outage as outage:
            raise self._outage(outage.cause) from None
        return True

    def _outage(self, cause: Cause) -> Outage:
        # The close does not say which quota is spent, so time has to tell.
        if cause is Cause.MINUTE_QUOTA:
            now = time.monotonic()
            self._quota_spent_at = self._quota_spent_at or now
            if now - self._quota_spent_at >= self._timing.quota_seconds:
                cause = Cause.DAY_QUOTA
        return super()._outage(cause)

    def _note_answer(self) -> None:
        super()._note_answer()
        self._quota_spent_at = None
