"""The one queue from the workers to the main thread, which so learns of their deaths too."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from typing import Self

from carl_kiosk.core.errors import Broken
from carl_kiosk.core.events import Event
from carl_kiosk.core.wording import Phrase

_CAPACITY = 1024
#: A main thread that takes nothing for this long is stuck or gone, and the event is of no use.
_POST_SECONDS = 10.0


class Inbox:
    def __init__(self) -> None:
        self._events: queue.Queue[Event | Exception] = queue.Queue(_CAPACITY)
        #: For each piece of work under way, when it counts as hung, and what it is.
        self._deadlines: dict[object, tuple[float, str]] = {}
        self._closed = threading.Event()

    def branch(self) -> Self:
        """A way into this inbox that can be closed, for workers that are to be replaced."""
        branch = copy(self)
        branch._closed = threading.Event()
        return branch

    def close(self) -> None:
        self._closed.set()

    def rounds(self, seconds: float) -> Iterator[None]:
        """At once, and then after each such wait, until it is closed."""
        while not self._closed.is_set():
            yield
            self._closed.wait(seconds)

    def post(self, event: Event | Exception) -> None:
        if self._closed.is_set():
            return
        with suppress(queue.Full):
            self._events.put(event, timeout=_POST_SECONDS)

    def take(self, wait_seconds: float) -> list[Event]:
        """All that has been posted, after waiting for the first.

        Raises what killed a worker, or Broken if one has hung.
        """
        for due, work in self._deadlines.copy().values():
            if time.monotonic() > due:
                raise Broken(Phrase("Carl's {work} has stopped responding.", work=work))
        events: list[Event] = []
        with suppress(queue.Empty):
            while len(events) < _CAPACITY:
                event = self._events.get(block=not events, timeout=wait_seconds)
                if isinstance(event, Exception):
                    raise event
                events.append(event)
        return events

    def spawn(self, name: str, work: Callable[[], object]) -> threading.Thread:
        """Start a worker. If it dies, so does Carl: better restarted than silently deaf."""

        def guarded() -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001 - raised again by `take`
                self.post(error)

        thread = threading.Thread(target=guarded, name=name, daemon=True)
        thread.start()
        return thread

    @contextmanager
    def deadline(self, work: str, seconds: float) -> Iterator[None]:
        """For a worker's call that cannot be interrupted. Past this, only a restart frees it."""
        ticket = object()
        self._deadlines[ticket] = (time.monotonic() + seconds, work)
        try:
            yield
        finally:
            del self._deadlines[ticket]
