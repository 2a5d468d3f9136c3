"""Fetching a file of many gigabytes over a home network, onto a disk that may be pulled out."""

import errno
import fcntl
import hashlib
import os
import shutil
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from http import HTTPStatus
from pathlib import Path
from threading import Event
from typing import BinaryIO

import requests
import urllib3

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix.editions import HEADERS, TIMEOUT_SECONDS, Metalink
from carl_kiosk.net.http import Cancelled

_BLOCK_BYTES = 1 << 20
#: A power cut can tear the end of a file, so this much of it is fetched again.
_TAIL_BYTES = 1 << 16
#: Left on the disk for history, settings and the system's own updates.
_SPARE_BYTES = 512 << 20
_TRIES_A_MIRROR = 2
_PAUSE_SECONDS = 2.0
_REPAIRS = 2
_FAT32_BITS = 32


class Phase(StrEnum):
    DOWNLOADING = "Downloading"
    CHECKING = "Checking"


#: Told the phase, and the bytes done and in all.
Progress = Callable[[Phase, int, int], None]


def download(link: Metalink, path: Path, progress: Progress, cancel: Event) -> None:
    """The file takes its name only once it is whole, and as its publisher has it."""
    part = path.with_name(f"{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            with path.open("rb") as kept:
                if not _Transfer(link, kept, progress, cancel).damage():
                    return
            if not part.exists():
                path.rename(part)
        _check_room(part, link.size_bytes)
        part.touch()
        with part.open("r+b") as file:
            _claim(file, path)
            if not _Transfer(link, file, progress, cancel).complete():
                if not link.pieces:
                    part.unlink()
                raise Fault(f"{path.name} keeps arriving damaged: try later, or another disk.")
            part.replace(path)
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise Mistake(f"Carl may not write in {path.parent}: {error.strerror}.") from error
        raise Fault(f"{path} could not be written: {error.strerror}.") from error


def size_text(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"


def _check_room(part: Path, size_bytes: int) -> None:
    folder = part.parent
    if size_bytes >= 1 << _FAT32_BITS and os.pathconf(folder, "PC_FILESIZEBITS") == _FAT32_BITS:
        raise Mistake(f"The disk at {folder} holds no file over 4 GB: format it as exFAT or ext4.")
    needed = size_bytes - (part.stat().st_size if part.exists() else 0) + _SPARE_BYTES
    if needed > (free := shutil.disk_usage(folder).free):
        raise Mistake(
            f"This needs {size_text(needed)} free in {folder}, which has {size_text(free)}. "
            "Choose a smaller edition, or another disk."
        )


def _claim(file: BinaryIO, path: Path) -> None:
    with suppress(OSError):  # Some file systems have no locks.
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Fault(f"{path.name} is being downloaded already.") from None


class _Transfer:
    def __init__(self, link: Metalink, file: BinaryIO, progress: Progress, cancel: Event) -> None:
        self._link = link
        self._file = file
        self._progress = progress
        self._cancel = cancel
        self._mirrors = deque(link.urls)

    def complete(self) -> bool:
        """Fetch what is missing, then whatever is damaged. False if damage remains."""
        size = self._link.size_bytes
        have = self._file.truncate(min(self._file.seek(0, os.SEEK_END), size))
        wanted = [range(max(0, have - _TAIL_BYTES), size)]
        # Without the pieces' checksums, a repair is the whole download again.
        for _ in range(1 + (_REPAIRS if self._link.pieces else 1)):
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
        link, whole = self._link, hashlib.sha256()
        size = link.size_bytes
        step = link.piece_bytes or size
        damaged: list[range] = []
        self._file.seek(0)
        for number, start in enumerate(range(0, size, step)):
            stop, piece = min(start + step, size), hashlib.sha1(usedforsecurity=False)
            for at in range(start, stop, _BLOCK_BYTES):
                block = self._file.read(min(_BLOCK_BYTES, stop - at))
                whole.update(block)
                piece.update(block if link.pieces else b"")
                self._report(Phase.CHECKING, at + len(block))
            if link.pieces and piece.hexdigest() != link.pieces[number]:
                adjoins = damaged and damaged[-1].stop == start
                damaged.append(range(damaged.pop().start if adjoins else start, stop))
        if whole.hexdigest() == link.sha256 and not self._file.read(1):
            return []
        return damaged or [range(size)]

    def _fetch(self, span: range) -> None:
        """Give up only when every mirror has twice failed to bring the download any further."""
        reached, failures = self._file.seek(span.start), 0
        while reached < span.stop:
            self._report(Phase.DOWNLOADING, reached)
            with suppress(requests.RequestException, urllib3.exceptions.HTTPError):
                self._stream(self._mirrors[0], range(reached, span.stop))
            if self._file.tell() > reached:
                reached, failures = self._file.tell(), 0
                continue
            failures += 1
            if failures == _TRIES_A_MIRROR * len(self._mirrors):
                raise Fault("The download stopped: check the network, and get it again to go on.")
            self._mirrors.rotate(-1)
            if failures % len(self._mirrors) == 0:
                self._cancel.wait(_PAUSE_SECONDS)

    def _stream(self, url: str, span: range) -> None:
        asked = f"{span.start}-{span.stop - 1}"
        headers = HEADERS | {"Accept-Encoding": "identity", "Range": f"bytes={asked}"}
        with requests.get(url, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as reply:
            size = self._link.size_bytes
            if reply.headers.get("Content-Range") == f"bytes {asked}/{size}":
                at = span.start
            elif reply.status_code == HTTPStatus.OK and reply.raw.length_remaining == size:
                at = 0  # A server that knows no ranges.
            else:
                return  # An error, a log-in page, or another release of the file.
            while at < span.stop and (block := reply.raw.read1(min(_BLOCK_BYTES, span.stop - at))):
                self._file.write(block[max(0, span.start - at) :])
                at += len(block)
                self._report(Phase.DOWNLOADING, at)

    def _report(self, phase: Phase, done_bytes: int) -> None:
        if self._cancel.is_set():
            raise Cancelled
        self._progress(phase, done_bytes, self._link.size_bytes)
