"""Keeping the starter knowledge from removal while it is in use, and noticing damage to it."""

import functools
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from carl_kiosk.config.locks import lock
from carl_kiosk.core.errors import Broken
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge.starter import stamp
from carl_kiosk.knowledge.store import Store


def hold(path: Path) -> None:
    """Keep `remove_stale` off the file for as long as this process lives."""
    with suppress(OSError):  # Some file systems have no locks.
        _lock(path, path.stat().st_ino)


@functools.cache
def _lock(path: Path, inode: int) -> None:
    lock(os.open(path, os.O_RDONLY), shared=True)


def remove_stale(current: Path) -> None:
    """Remove other releases' files, but for any in use, and the newest: an upgrade may fail."""
    others = set(current.parent.glob("starter*.sqlite")) - {current}
    for path in sorted(others, key=os.path.getmtime)[:-1]:
        with suppress(OSError), path.open("rb") as file:
            lock(file.fileno())
            stamp.revoke(path)
            path.unlink()


class StarterStore(Store):
    """Raises Broken if a search fails because its file has been damaged."""

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        with watching(self._path), super()._open() as db:
            yield db


@contextmanager
def watching(path: Path) -> Iterator[None]:
    """Damage can surface as any error, so the checksum decides whether a restart would help."""
    try:
        yield
    except Exception as error:
        if stamp.is_whole(path):
            raise
        stamp.revoke(path)
        raise Broken(
            Phrase("Carl's knowledge is damaged, and is rebuilt when it next starts.")
        ) from error
