"""Threads for work that may never come back."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


class BoundedThreads:
    """So many threads and no queue. They are daemons, so a blocked read cannot hold up the exit."""

    def __init__(self, name: str, most: int) -> None:
        self._name = name
        self._free = threading.BoundedSemaphore(most)

    def start(self, work: Callable[[], T]) -> Future[T] | None:
        """None if all are taken."""
        if not self._free.acquire(blocking=False):
            return None
        future: Future[T] = Future()
        threading.Thread(
            target=self._run, args=(work, future), name=self._name, daemon=True
        ).start()
        return future

    def _run(self, work: Callable[[], T], future: Future[T]) -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again by `result`
            future.set_exception(error)
        finally:
            self._free.release()
