"""A resumable, checksummed download, for a home network and a disk that may be pulled out."""

import errno
import hashlib
import os
import shutil
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from pathlib import Path
from threading import Event
from typing import BinaryIO

import requests
import urllib3

from carl_kiosk.config.locks import lock
from carl_kiosk.config.loopback import proxy_rules
from carl_kiosk.net.http import Cancelled

_BLOCK_BYTES = 1 << 20
#: A power cut can tear the end of a file, so this much of it is fetched again.
_TAIL_BYTES = 1 << 16
_TRIES_A_MIRROR = 2
_PAUSE_SECONDS = 2.0
_REPAIRS = 2


class Phase(StrEnum):
    DOWNLOADING = "Downloading"
    CHECKING = "Checking"


#: Told the phase, and the bytes done and in all.
Progress = Callable[[Phase, int, int], None]


@dataclass(frozen=True, slots=True)
class RemoteFile:
    #: Its mirrors, the best first.
    urls: tuple[str, ...]
    size_bytes: int
    sha256: str
    #: The SHA-1 of each piece, if known: then a damaged download need not be fetched whole again.
    pieces: tuple[str, ...] = ()
    piece_bytes: int = 0


class Stopped(Exception):
    """No mirror brings the download any further. What has arrived is kept."""

    def __init__(self, status: int | None) -> None:
        super().__init__(status)
        #: Of the last reply, if one came and it was not the file.
        self.status = status


class Damaged(Exception):
    """The file keeps failing its checksum."""


class NoRoom(OSError):
    def __init__(self, needed_bytes: int, free_bytes: int) -> None:
        super().__init__(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self.needed_bytes = needed_bytes
        self.free_bytes = free_bytes


def download(
    remote: RemoteFile,
    path: Path,
    progress: Progress,
    cancel: Event,
    *,
    spare_bytes: int,
    timeout_seconds: float,
) -> None:
    """The file takes its name only once it is whole, and as its publisher has it.

    Raises Stopped, Damaged, Cancelled or OSError: NoRoom if it would leave less than `spare_bytes`
    free, and BlockingIOError if it is being downloaded already.
    """
    part = path.with_name(f"{path.name}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        with path.open("rb") as kept:
            if not _Transfer(remote, kept, progress, cancel, timeout_seconds).damage():
                return
        if not part.exists():
            path.rename(part)
    needed = remote.size_bytes - (part.stat().st_size if part.exists() else 0) + spare_bytes
    if needed > (free := shutil.disk_usage(path.parent).free):
        raise NoRoom(needed, free)
    part.touch()
    with part.open("r+b") as file:
        claim(file)
        if not _Transfer(remote, file, progress, cancel, timeout_seconds).complete():
            if not remote.pieces:
                part.unlink()
            raise Damaged
        part.replace(path)


def claim(file: BinaryIO) -> None:
    try:
        lock(file.fileno())
    except OSError as error:
        # Any other error is from a file system that has no locks.
        if isinstance(error, BlockingIOError):
            raise


class _Transfer:
    def __init__(
        self,
        remote: RemoteFile,
        file: BinaryIO,
        progress: Progress,
        cancel: Event,
        timeout_seconds: float,
    ) -> None:
        self._remote = remote
        self._file = file
        self._progress = progress
        self._cancel = cancel
        self._timeout_seconds = timeout_seconds
        self._mirrors = deque(remote.urls)

    def complete(self) -> bool:
        """Fetch what is missing, then whatever is damaged. False if damage remains."""
        size = self._remote.size_bytes
        have = self._file.truncate(min(self._file.seek(0, os.SEEK_END), size))
        wanted = [range(max(0, have - _TAIL_BYTES), size)]
        # Without the pieces' checksums, a repair is the whole download again.
        for _ in range(1 + (_REPAIRS if self._remote.pieces else 1)):
            for span in wanted:
                self._fetch(span)
            self._file.flush()
            os.fsync(self._file.fileno())
            if not (wanted := self.damage()):
                return True
            self._mirrors.rotate(-1)
        return False

    def damage(self) -> list[range]:
        """The spans that differ from the publisher's."""
        remote, whole = self._remote, hashlib.sha256()
        size = remote.size_bytes
        step = remote.piece_bytes or size
        damaged: list[range] = []
        self._file.seek(0)
        for number, start in enumerate(range(0, size, step)):
            stop, piece = min(start + step, size), hashlib.sha1(usedforsecurity=False)
            for at in range(start, stop, _BLOCK_BYTES):
                block = self._file.read(min(_BLOCK_BYTES, stop - at))
                whole.update(block)
                piece.update(block if remote.pieces else b"")
                self._report(Phase.CHECKING, at + len(block))
            if remote.pieces and piece.hexdigest() != remote.pieces[number]:
                adjoins = damaged and damaged[-1].stop == start
                damaged.append(range(damaged.pop().start if adjoins else start, stop))
        if whole.hexdigest() == remote.sha256 and not self._file.read(1):
            return []
        return damaged or [range(size)]

    def _fetch(self, span: range) -> None:
        """Give up only when every mirror has twice failed to bring the download any further."""
        reached, failures = self._file.seek(span.start), 0
        while reached < span.stop:
            self._report(Phase.DOWNLOADING, reached)
            status = None
            with suppress(requests.RequestException, urllib3.exceptions.HTTPError):
                status = self._stream(self._mirrors[0], range(reached, span.stop))
            if self._file.tell() > reached:
                reached, failures = self._file.tell(), 0
                continue
            failures += 1
            if failures == _TRIES_A_MIRROR * len(self._mirrors):
                raise Stopped(status)
            self._mirrors.rotate(-1)
            if failures % len(self._mirrors) == 0:
                self._cancel.wait(_PAUSE_SECONDS)

    def _stream(self, url: str, span: range) -> int | None:
        """Write what arrives of the span. Returns the status of a reply that is not the file."""
        asked, size = f"{span.start}-{span.stop - 1}", self._remote.size_bytes
        headers = {"User-Agent": "Carl", "Accept-Encoding": "identity", "Range": f"bytes={asked}"}
        with requests.get(
            url,
            headers=headers,
            proxies=proxy_rules(url),
            timeout=self._timeout_seconds,
            stream=True,
        ) as reply:
            if reply.headers.get("Content-Range") == f"bytes {asked}/{size}":
                at = span.start
            elif _is_whole_file(reply, size):
                at = 0
            else:
                return reply.status_code  # An error, a log-in page, or another release of the file.
            while at < span.stop and (block := reply.raw.read1(min(_BLOCK_BYTES, span.stop - at))):
                self._file.write(block[max(0, span.start - at) :])
                at += len(block)
                self._report(Phase.DOWNLOADING, at)
        return None

    def _report(self, phase: Phase, done_bytes: int) -> None:
        if self._cancel.is_set():
            raise Cancelled
        self._progress(phase, done_bytes, self._remote.size_bytes)


def _is_whole_file(reply: requests.Response, size_bytes: int) -> bool:
    """A server may know no ranges, and a proxy may give no length."""
    if reply.status_code != HTTPStatus.OK:
        return False
    if reply.raw.length_remaining is None:
        return "html" not in reply.headers.get("Content-Type", "").lower()
    return reply.raw.length_remaining == size_bytes
