"""Saving a file so that a power cut leaves the old one or the new one, never a part."""

import json
import logging
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

log = logging.getLogger(__name__)

Value = TypeVar("Value")


def save(path: Path, text: str) -> None:
    """The file is its owner's alone to read. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A draft, which takes the file's place if the block ends well."""
    descriptor, draft = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    sync(path.parent)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the card."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def save_record(path: Path, version: int, record: dict[str, Any]) -> None:
    save(path, json.dumps({"version": version} | record) + "\n")


def read_record(path: Path, version: int) -> dict[str, Any]:
    """A saved record that Carl can do without: empty if it is missing or unreadable."""
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except (OSError, ValueError):
        record = None
    if isinstance(record, dict) and record.get("version") == version:
        return record
    log.warning("Ignoring %s, which is damaged or from a later Carl.", path)
    return {}


class Unreadable(Exception):
    """A record and its copy are both damaged, or are from a later Carl."""


@dataclass(frozen=True, slots=True)
class GuardedRecord(Generic[Value]):
    """A record that holds Carl back, so that losing it would be unsafe. It has a second copy."""

    path: Path
    version: int
    #: Raises KeyError, TypeError or ValueError if the record is not as it should be.
    parse: Callable[[dict[str, Any]], Value]

    def read(self) -> Value | None:
        """None if there is no file. A damaged one is restored from the copy. Raises Unreadable."""
        if not os.path.lexists(self.path):
            return None
        for source, spare in ((self.path, self._copy), (self._copy, self.path)):
            with suppress(OSError, KeyError, TypeError, ValueError):
                record = json.loads(source.read_bytes())
                if record["version"] > self.version:
                    break
                value = self.parse(record)
                self._mend(spare, record)
                return value
        raise Unreadable(self.path.name)

    def save(self, record: dict[str, Any]) -> None:
        """Raises OSError."""
        save_record(self.path, self.version, record)
        # A copy that cannot be brought up to date must not be restored either.
        self._copy.unlink(missing_ok=True)
        self._mend(self._copy, record)

    @property
    def _copy(self) -> Path:
        return self.path.with_suffix(".copy.json")

    def _mend(self, spare: Path, record: dict[str, Any]) -> None:
        if spare == self.path:
            log.warning("%s was damaged, so its last good copy is used.", spare)
        elif spare.exists():
            return
        with suppress(OSError):
            save_record(spare, self.version, record)
