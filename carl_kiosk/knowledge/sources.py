"""All the sources of evidence, asked side by side."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Protocol, TypeVar, runtime_checkable

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge import Evidence, Query
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.store import in_turns
from carl_kiosk.net.outage import Outage
from carl_kiosk.net.retry import Backoff
from carl_kiosk.net.threads import BoundedThreads, failed

log = logging.getLogger(__name__)

Found = TypeVar("Found")

_ONLINE_SECONDS = 2.5
#: Long enough for a busy Pi to wake a sleeping disk. Only a disk that hangs meets it.
_DEVICE_SECONDS = 20.0
#: For one source. A cancelled check may still be searching when the next one begins.
_MOST_THREADS = 4
_OVERDUE_REST_SECONDS = 10.0
_LONGEST_BACKOFF_SECONDS = 60.0


@runtime_checkable
class Speller(Protocol):
    def names_like(self, name: str) -> list[str]:
        """The names of articles that `name` may be a mishearing of, the likeliest first."""


class Sources:
    """One source that is slow or down costs only its own evidence."""

    def __init__(
        self,
        on_device: Sequence[Evidence],
        online: Sequence[Evidence] = (),
        *,
        online_seconds: float = _ONLINE_SECONDS,
        device_seconds: float = _DEVICE_SECONDS,
    ) -> None:
        self._on_device = [_Lane(source, device_seconds) for source in on_device]
        self._online = [_Lane(source, online_seconds) for source in online]

    def search(self, query: Query) -> list[list[Passage]]:
        """Each working source's results. Raises Fault only if no source is working."""
        lanes = self._on_device + (self._online if query.text else [])
        results, faults = _ask(lanes, lambda source: source.search(query))
        if faults and not results:
            raise faults[0]
        return results

    def names_like(self, name: str) -> list[str]:
        """Names that `name` may be a mishearing of: each source's likeliest, then its next."""
        results, _ = _ask(
            self._on_device,
            lambda source: source.names_like(name) if isinstance(source, Speller) else [],
        )
        return list(dict.fromkeys(in_turns(results)))


def _ask(
    lanes: Sequence["_Lane"], task: Callable[[Evidence], Found]
) -> tuple[list[Found], list[Fault]]:
    began = time.monotonic()
    results, faults = [], []
    for lane, future in [(lane, lane.start(task)) for lane in lanes]:
        try:
            results.append(lane.finish(future, began))
        except Fault as fault:
            faults.append(fault)
    return results, faults


class _Lane:
    """One source, with its deadline, its share of threads, and its rest after a failure."""

    def __init__(self, source: Evidence, seconds: float) -> None:
        self._source = source
        self._seconds = seconds
        self._threads = BoundedThreads("evidence", _MOST_THREADS)
        self._backoff = Backoff()
        self._rest_until = 0.0
        #: The sentence of the last failure, until the source works again.
        self._trouble = ""

    def start(self, task: Callable[[Evidence], Found]) -> Future[Found]:
        is_resting = time.monotonic() < self._rest_until
        future = None if is_resting else self._threads.start(lambda: self._run(task))
        return future or failed(Fault(self._trouble or Phrase("A source of knowledge is busy.")))

    def finish(self, future: Future[Found], began: float) -> Found:
        if wait([future], max(0, began + self._seconds - time.monotonic())).done:
            return future.result()
        fault = Fault(
            Phrase(
                "A source of knowledge gave no answer in {seconds:g} seconds.",
                seconds=self._seconds,
            )
        )
        self._failed(fault, _OVERDUE_REST_SECONDS)
        raise fault

    def _run(self, task: Callable[[Evidence], Found]) -> Found:
        try:
            found = task(self._source)
        except Outage as outage:
            self._failed(outage, self._backoff.after(outage, _LONGEST_BACKOFF_SECONDS))
            raise
        except Fault as fault:
            self._failed(fault, 0)
            raise
        self._backoff.reset()
        self._trouble = ""
        return found

    def _failed(self, fault: Fault, rest_seconds: float) -> None:
        if str(fault) != self._trouble:
            log.warning("%s", fault)
        self._trouble = str(fault)
        self._rest_until = max(self._rest_until, time.monotonic() + rest_seconds)
