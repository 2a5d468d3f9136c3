"""The agents, asked side by side. One that is slow or down costs only its own evidence."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import date, timedelta
from threading import Event

from carl_kiosk.config import clock
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Fact, Spot
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.wording import Phrase
from carl_kiosk.modes.debate import context
from carl_kiosk.modes.debate.agents import Agent, Errand, Item, Order, Tool, closest
from carl_kiosk.modes.debate.check_state import CheckState, Timing, merged
from carl_kiosk.net.outage import Outage
from carl_kiosk.net.retry import Backoff
from carl_kiosk.net.threads import BoundedThreads, failed

log = logging.getLogger(__name__)

POLL_SECONDS = 0.02
#: For each agent.
_MOST_THREADS = 4
#: In a flood of claims, an agent that hangs must not cost each of them its four seconds.
_OVERDUE_REST_SECONDS = 10.0
_LONGEST_BACKOFF_SECONDS = 60.0
#: Kept back, so that a verdict can still be made of what was found.
_VERDICT_SECONDS = 0.25
_OVERDUE = Phrase("An agent gave no answer in time.")


@dataclass(frozen=True, slots=True)
class Report:
    """What came of one order."""

    items: tuple[Item, ...] = ()
    warnings: tuple[str, ...] = ()
    #: The sentence of what went wrong, if none of its agents finished.
    trouble: str | None = None
    #: Whether any of them ran out of time.
    is_overdue: bool = False


class AgentPool:
    def __init__(
        self,
        agents: Mapping[Tool, Sequence[Agent]],
        today: Callable[[], date | None] = clock.today,
    ) -> None:
        """With no agent for the context, Carl checks that itself, against what the others find."""
        self._seats = {tool: [_Seat(agent) for agent in agents.get(tool, ())] for tool in Tool}
        self._today = today

    @property
    def tools(self) -> list[Tool]:
        """Those that are switched on."""
        return [tool for tool in Tool if self._seats[tool] or tool is Tool.CONTEXT]

    def ask(self, orders: Sequence[Order], state: CheckState, *, weighs: bool) -> list[Report]:
        """A report for each order. What is found also goes into `state`, as it comes."""
        seconds = min(state.timing.agent_seconds, state.seconds_left - 2 * _VERDICT_SECONDS)
        due = time.monotonic() + seconds
        by_order = [
            [seat.start(Errand(order, state.fact, weighs, due)) for seat in self._seats[order.tool]]
            for order in orders
        ]
        jobs = [job for each in by_order for job in each]
        try:
            self._await(jobs, state)
        finally:
            state.restart_clock()
            for job in jobs:
                job.errand.dropped.set()
        return [self._report(*each, state) for each in zip(orders, by_order, strict=True)]

    def serve(self, order: Order) -> Report:
        """One order from outside any debate. Its text is taken for the claim."""
        spot = Spot.claim(order.text, Utterance(order.text))
        state = CheckState(Fact.of(0, spot), Timing(), Event())
        needs_evidence = order.tool is Tool.CONTEXT and not self._seats[Tool.CONTEXT]
        orders = [Order(tool, order.text) for tool in self.tools] if needs_evidence else [order]
        return self.ask(orders, state, weighs=True)[-1]

    def caveats(self, state: CheckState, items: Sequence[Item]) -> list[context.Caveat]:
        """The context check's warnings, for a verdict that rests on these items."""
        if self._seats[Tool.CONTEXT]:
            return [context.Caveat(text) for text in state.warnings]
        return context.caveats(state.claim, [item.exhibit for item in items], self._today())

    def _await(self, jobs: Sequence["_Job"], state: CheckState) -> None:
        while True:
            awaited = [job for job in jobs if job.is_awaited(state)]
            for job in jobs:
                state.file(self._items(job.errand), list(job.errand.warnings))
            if not awaited or state.closed.is_set():
                return
            # Only work on the device is awaited past its time.
            if not any(job.errand.seconds_left for job in awaited):
                state.stop_clock()
            wait([job.future for job in awaited], POLL_SECONDS)

    def _report(self, order: Order, jobs: Sequence["_Job"], state: CheckState) -> Report:
        if order.tool is Tool.CONTEXT and not jobs:
            exhibits = context.telling([item.exhibit for item in state.items])
            caveats = context.caveats(order.text, exhibits, self._today())
            return Report(warnings=tuple(caveat.text for caveat in caveats))
        troubles = [job.trouble() for job in jobs]
        items = merged(item for job in jobs for item in self._items(job.errand))
        warnings = tuple(warning for job in jobs for warning in job.errand.warnings)
        state.file(items, warnings)
        state.is_incomplete |= _OVERDUE in troubles and order.tool is not Tool.CONTEXT
        trouble = troubles[0] if troubles and all(troubles) else None
        return Report(tuple(closest(items)), warnings, trouble, _OVERDUE in troubles)

    def _items(self, errand: Errand) -> list[Item]:
        """Without those that are known to be older than was asked for."""
        days, today = errand.order.recency_days, self._today()
        since = (today - timedelta(days)).isoformat() if days and today else ""
        dated = ((item, item.exhibit.as_of or "") for item in list(errand.items))
        return [item for item, as_of in dated if as_of >= since[: len(as_of)]]


@dataclass(frozen=True, slots=True)
class _Job:
    seat: "_Seat"
    errand: Errand
    future: Future[None]

    def is_awaited(self, state: CheckState) -> bool:
        errand = self.errand
        if self.future.done():
            return False
        # A slow processor, unlike a silent server, is sure to finish. It gets what time is left.
        has_overtime = errand.is_on_device and (errand.weighs or state.is_patient)
        return errand.seconds_left > 0 or (has_overtime and state.seconds_left > _VERDICT_SECONDS)

    def trouble(self) -> str | None:
        if not self.future.done():
            if not (self.errand.is_on_device or self.errand.seconds_left):
                self.seat.rest(_OVERDUE, _OVERDUE_REST_SECONDS)
            return _OVERDUE
        try:
            self.future.result()
        except Fault as fault:
            return str(fault)
        return None


class _Seat:
    """One agent, with its share of threads, and its rest after a failure."""

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._threads = BoundedThreads("agent", _MOST_THREADS)
        self._backoff = Backoff()
        self._rests_until = 0.0
        self._trouble = ""

    def start(self, errand: Errand) -> _Job:
        is_resting = time.monotonic() < self._rests_until
        future = None if is_resting else self._threads.start(lambda: self._run(errand))
        return _Job(
            self, errand, future or failed(Fault(self._trouble if is_resting else _OVERDUE))
        )

    def rest(self, trouble: str, seconds: float) -> None:
        if trouble != self._trouble:
            log.warning("%s", trouble)
        self._trouble, self._rests_until = trouble, time.monotonic() + seconds

    def _run(self, errand: Errand) -> None:
        try:
            self._agent.run(errand)
        except Outage as outage:
            self.rest(str(outage), self._backoff.after(outage, _LONGEST_BACKOFF_SECONDS))
            raise
        self._backoff.reset()
