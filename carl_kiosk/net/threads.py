"""Threads for work that may never come back. Unlike a pool's, they cannot hold up the exit."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def started(name: str, work: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # noqa: BLE001 - raised again by `result`
            future.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return future


def failed(error: Exception) -> Future[T]:
    future: Future[T] = Future()
    future.set_exception(error)
    return future


class BoundedThreads:
    """So many threads and no queue."""

    def __init__(self, name: str, most: int) -> None:
        self._name = name
        self._free = threading.BoundedSemaphore(most)

    def start(self, work: Callable[[], T]) -> Future[T] | None:
        """None if all are taken."""
        if not self._free.acquire(blocking=False):
            return None
        future = started(self._name, work)
        future.add_done_callback(lambda _: self._free.release())
        return future
