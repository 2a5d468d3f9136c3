"""File locks, among threads and processes. A lock ends with its file, so a crash leaves none.

The filelock library has no shared lock, and none on a folder or on a file that is already open.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.02


@contextmanager
def locked(path: Path, wait_seconds: float = 0) -> Iterator[int]:
    """Hold a folder, or a lock file that is made if need be. Yields its descriptor."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        lock(descriptor, wait_seconds)
        yield descriptor
    finally:
        os.close(descriptor)


def lock(descriptor: int, wait_seconds: float = 0, *, shared: bool = False) -> None:
    """Hold an open file until it is closed. Raises BlockingIOError if it stays another's."""
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(_POLL_SECONDS)
        else:
            return
