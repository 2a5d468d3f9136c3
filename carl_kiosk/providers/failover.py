"""Keeping a stage working when its service is not: try again, stand in for it, and go back."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Generic, TypeVar

from carl_kiosk.audio.speech import Speech
from carl_kiosk.check import Checker, Progress
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Event, Faulted, Impact, Mended, Sending
from carl_kiosk.core.facts import Fact, Outcome, Spot, Talk, Verdict
from carl_kiosk.core.scene import Leaving
from carl_kiosk.core.talk import Utterance, gist
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.hear import Hearer
from carl_kiosk.models.memory import LOADER
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.retry import Backoff
from carl_kiosk.net.threads import started
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.providers.streaming.attempt import voice_seconds
from carl_kiosk.providers.streaming.hearer import SENTENCE_SECONDS
from carl_kiosk.spot import Spotter

log = logging.getLogger(__name__)

Engine = TypeVar("Engine")
T = TypeVar("T")

#: A failure that heals within this time is not worth a sentence.
BLIP_SECONDS = 1.0
#: The longest back-off. With nothing standing in, Carl is useless until it tries again.
_CEILING_SECONDS, _CEILING_ALONE_SECONDS = 30.0, 4.0
#: A service that is slow to fail is left alone this many times as long as it took.
_REST_PER_WASTED_SECOND = 3
_NOTICE_LINGERS_SECONDS = 30.0
_LOADING_SECONDS = 60.0
#: After these the same work is not sent again: its time is spent, or it would fare no better.
_NOT_RETRIED = (Cause.SLOW, Cause.NO_WORDS)
#: Whisper may make a word or two of a laugh.
_FEWEST_WORDS = 3
#: A notice speaks for its own stage alone, since another may still be sending the talk away.
_ON_THE_DEVICE = {
    "hear": Phrase("Carl is hearing on the device."),
    "spot": Phrase("Carl is following the talk on the device."),
    "check": Phrase("Carl is checking on the device."),
}


class Standby(Generic[Engine]):
    """A local engine that is not loaded until it is needed.

    It loads on a thread of its own: a download may take longer than any piece of work can wait.
    """

    def __init__(self, load: Callable[[], Engine], wait_seconds: float | None = None) -> None:
        self._load = load
        self._wait_seconds = wait_seconds
        self._loading: Future[Engine] | None = None
        self._starting = threading.Lock()

    def __call__(self) -> Engine:
        with self._starting:
            loading = self._loading
            if loading is None or (loading.done() and loading.exception()):
                loading = self._loading = started(LOADER, self._load)
        try:
            return loading.result(self._wait_seconds or _LOADING_SECONDS)
        except TimeoutError:
            raise Fault(Phrase("Carl is still preparing to work on the device.")) from None
        except Mistake as mistake:
            raise Fault(str(mistake)) from mistake


class Failover(Generic[Engine]):
    """One stage's service, its stand-in if it has one, and how the service has been behaving."""

    def __init__(
        self,
        stage: str,
        cloud: Engine,
        local: Callable[[], Engine] | None,
        *,
        leaving: Leaving,
        post: Callable[[Event], None],
        patience_seconds: float,
        service: str = "the service",
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        """`patience_seconds` is how long one piece of work may wait for the service."""
        self._stage = stage
        self.cloud = cloud
        self.local = local
        self.service = service
        self._leaving = leaving
        self._post = post
        self._patience_seconds = patience_seconds
        self._now = now
        self._backoff = Backoff()
        self._outage: Outage | None = None
        self._rests_until = -math.inf
        post(Sending(stage, leaving))

    def run(self, work: Callable[[Engine], Iterable[T]], cancelled: threading.Event) -> Iterator[T]:
        """What the work gives with the service, or else with the stand-in. Else raises Outage."""
        began, is_hopeless = self._now(), False
        while not (outage := self._outage) or (
            not is_hopeless and self._rests_until <= began + self._patience_seconds
        ):
            if cancelled.wait(max(0.0, self._rests_until - self._now())):
                return
            tried = self._now()
            if outage:
                self._post(Sending(self._stage, self._leaving))
            try:
                yield from work(self.cloud)
            except Outage as failure:
                if cancelled.is_set():
                    return
                self._rest(failure, wasted_seconds=self._now() - tried)
                is_hopeless = failure.cause in _NOT_RETRIED
                if is_hopeless or self._rests_until > began + BLIP_SECONDS:
                    self._announce(failure)
            else:
                if outage and not cancelled.is_set():
                    self._recover()
                return
        if self.local is None:
            raise outage.with_traceback(None)
        yield from work(self.local())

    def run_in_time(
        self,
        work: Callable[[Engine, threading.Event], T],
        cancelled: threading.Event,
        limit: TimeLimit,
        spoken: Utterance,
    ) -> T | None:
        """As `run`, but a service that is still at work at its deadline has failed."""
        deadline = limit.deadline(spoken, cancelled, has_stand_in=self.local is not None)

        def attempt(engine: Engine) -> list[T]:
            result = work(engine, deadline if engine is self.cloud else cancelled)
            if engine is self.cloud and deadline.was_missed:
                raise Outage(self.service, Cause.SLOW)
            return [result]

        return next(iter(list(self.run(attempt, cancelled))), None)

    def _rest(self, outage: Outage, wasted_seconds: float) -> None:
        ceiling = _CEILING_SECONDS if self.local else _CEILING_ALONE_SECONDS
        seconds = self._backoff.after(outage, ceiling)
        if self.local and wasted_seconds > BLIP_SECONDS:
            seconds = max(seconds, min(_REST_PER_WASTED_SECOND * wasted_seconds, ceiling))
        self._outage, self._rests_until = outage, self._now() + seconds
        log.info("%s: %s, so the service rests for %.1f s", self._stage, outage.cause.name, seconds)

    def _announce(self, outage: Outage) -> None:
        # The stage may have no more work for a long while, and the sentence would grow untrue.
        seconds = self._rests_until - self._now() + _NOTICE_LINGERS_SECONDS
        if self.local:
            text = joined(str(outage), _ON_THE_DEVICE[self._stage])
            self._post(Faulted(self._stage, text, Impact.WORKED_AROUND, seconds))
            self._post(Sending(self._stage, Leaving.NOTHING))
        else:
            self._post(Faulted(self._stage, str(outage), Impact.BLOCKING, seconds))

    def _recover(self) -> None:
        log.info("%s: the service is back", self._stage)
        self._outage, self._rests_until = None, -math.inf
        self._backoff.reset()
        self._post(Mended(self._stage))


class FailoverHearer:
    def __init__(self, failover: Failover[Hearer]) -> None:
        self._failover = failover
        self._sitting_over = threading.Event()
        #: The stand-in joins it once it has heard something, since it remembers a few turns too.
        self._used = {failover.cloud}

    def hear(self, speech: Speech) -> Iterator[Utterance]:
        over = self._sitting_over
        return self._failover.run(lambda hearer: self._hear(hearer, speech, over), over)

    def rest(self) -> None:
        over, self._sitting_over = self._sitting_over, threading.Event()
        over.set()
        for hearer in self._used.copy():
            hearer.rest()

    def _hear(self, hearer: Hearer, speech: Speech, over: threading.Event) -> Iterator[Utterance]:
        self._used.add(hearer)
        has_words = False
        for utterance in hearer.hear(speech):
            has_words = True
            yield utterance
        is_in_doubt = hearer is self._failover.cloud and not (has_words or over.is_set())
        if is_in_doubt and self._holds_words(speech):
            raise Outage(self._failover.service, Cause.NO_WORDS)

    def _holds_words(self, speech: Speech) -> bool:
        """The stand-in's opinion, which tells a deaf service from a laugh."""
        if self._failover.local and voice_seconds(speech) >= SENTENCE_SECONDS:
            with suppress(Fault):
                self._used.add(stand_in := self._failover.local())
                heard = [each.text for each in stand_in.hear(speech) if each.final]
                return len(set(gist(" ".join(heard)).split())) >= _FEWEST_WORDS
        return False


class FailoverSpotter:
    def __init__(
        self, failover: Failover[Spotter], limit: TimeLimit, is_idle: Callable[[Talk], bool]
    ) -> None:
        self._failover = failover
        self._is_idle = is_idle
        self._limit = limit

    def spot(self, talk: Talk, cancelled: threading.Event) -> list[Spot]:
        # Skipped here, or a request that was never made would pass for the service's recovery.
        if self._is_idle(talk):
            return []
        spots = self._failover.run_in_time(
            lambda spotter, stop: spotter.spot(talk, stop), cancelled, self._limit, talk.new[-1]
        )
        return spots or []


class FailoverChecker:
    def __init__(self, failover: Failover[Checker], engine: str, limit: TimeLimit) -> None:
        self._failover = failover
        self._limit = limit
        self._engine = engine

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        def check(checker: Checker, stop: threading.Event) -> Verdict:
            return checker.check(fact, replace(progress, cancelled=stop))

        try:
            verdict = self._failover.run_in_time(
                check, progress.cancelled, self._limit, fact.utterance
            )
        except Fault as fault:
            return Verdict(Outcome.ERROR, str(fault), engine=self._engine)
        return verdict or Verdict(Outcome.DROPPED, engine=self._engine)
