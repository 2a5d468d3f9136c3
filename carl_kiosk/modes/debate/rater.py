"""The debate's checker: a rating for every claim, on time whatever its judge is doing."""

from concurrent.futures import wait
from dataclasses import replace
from typing import Protocol

from carl_kiosk.check import Checker, Progress
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.modes.debate import verdicts
from carl_kiosk.modes.debate.agent_pool import POLL_SECONDS
from carl_kiosk.modes.debate.check_state import CheckState, Timing
from carl_kiosk.net.threads import BoundedThreads

#: A judge leaves within moments of its check's closing, so more than a few means that they hang.
_MOST_JUDGES = 8
#: For a judge to note that its service was too slow, before the next claim asks it again.
_LEAVING_SECONDS = 0.1


class Judge(Protocol):
    def rate(self, state: CheckState) -> Verdict:
        """It should leave soon after the check closes. Raises Fault if it is not working."""


class Rater:
    def __init__(self, judge: Judge, engine: str, answerer: Checker, timing: Timing) -> None:
        """A question has nothing to rate, and goes to the `answerer`."""
        self._judge = judge
        self._engine = engine
        self._answerer = answerer
        self._timing = timing
        self._threads = BoundedThreads("judge", _MOST_JUDGES)

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        if fact.answer is None:
            return self._answerer.check(fact, progress)
        state = CheckState(fact, self._timing, progress.cancelled)
        try:
            verdict = self._on_time(state)
        except Fault as fault:
            return Verdict(Outcome.ERROR, str(fault), engine=self._engine)
        return replace(verdict, reasons=tuple(_reasons(verdict)))

    def _on_time(self, state: CheckState) -> Verdict:
        judging = self._threads.start(lambda: self._judge.rate(state))
        try:
            while judging and state.seconds_left and not state.cancelled.is_set():
                if wait([judging], POLL_SECONDS).done:
                    return judging.result()
        finally:
            state.closed.set()
        if state.cancelled.is_set():
            return Verdict(Outcome.DROPPED, engine=self._engine)
        wait([judging] if judging else [], _LEAVING_SECONDS)
        return replace(verdicts.timed_out(state), engine=self._engine)


def _reasons(verdict: Verdict) -> list[str]:
    if not (rating := verdict.rating):
        return []
    weighed = (
        f"{e.publisher} ({e.alignment}, {e.score:.0%}): {e.snippet}" for e in rating.exhibits
    )
    return [*weighed, *rating.warnings]
