"""Who may use the page. Only hashes are kept, in a file that `carl pair` changes too."""

import fcntl
import hashlib
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.core.errors import Fault, Mistake

CODE_SECONDS = 300
_VERSION = 1
_MOST_CODES = 8
_MOST_PAIRINGS = 50
_LONGEST_NAME = 60


class Scope(StrEnum):
    """Each allows all that those above it do."""

    #: A debate's ratings, while they are on the screen.
    OVERLAY = "overlay"
    #: The state and the events.
    READ = "read"
    #: All the public routes.
    SCRIPT = "script"
    OWNER = "owner"

    def allows(self, needed: "Scope") -> bool:
        order = list(Scope)
        return order.index(self) >= order.index(needed)


@dataclass(frozen=True, slots=True)
class Pairing:
    id: str
    name: str
    scope: Scope
    created: str


@dataclass(slots=True)
class _Book:
    #: By the hash of their token.
    pairings: dict[str, Pairing] = field(default_factory=dict)
    #: When each unused code was made, by its hash.
    codes: dict[str, float] = field(default_factory=dict)


class Pairings:
    """Any thread or process may use one. A change raises Fault if it cannot be saved."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "pairings.json"
        self._cached: tuple[object, _Book] = (None, _Book())

    def all(self) -> list[Pairing]:
        return list(self._current().pairings.values())

    def find(self, token: str) -> Pairing | None:
        return self._current().pairings.get(_hash(token))

    def invite(self) -> str:
        """A code that pairs one phone, for a few minutes."""
        code = secrets.token_urlsafe(16)
        with self._changing() as book:
            book.codes = dict([*book.codes.items(), (_hash(code), time.time())][-_MOST_CODES:])
        return code

    def redeem(self, code: str, name: str) -> tuple[Pairing, str] | None:
        """The owner's pairing and its token, or None if the code is wrong, used or old."""
        # A wrong guess must not cost a write to the card.
        if not _is_fresh(self._current().codes.get(_hash(code))):
            return None
        with self._changing() as book:
            is_unused = book.codes.pop(_hash(code), None) is not None
            return _enter(book, name, Scope.OWNER) if is_unused else None

    def issue(self, name: str, scope: Scope) -> tuple[Pairing, str]:
        with self._changing() as book:
            return _enter(book, name, scope)

    def replace_token(self, token: str) -> str | None:
        """A new token for the same pairing, which ends the old one. None if that has ended."""
        with self._changing() as book:
            pairing = book.pairings.pop(_hash(token), None)
            return _new_token(book, pairing) if pairing else None

    def revoke(self, pairing_id: str) -> bool:
        with self._changing() as book:
            before = len(book.pairings)
            book.pairings = {key: p for key, p in book.pairings.items() if p.id != pairing_id}
            return len(book.pairings) < before

    def revoke_all(self) -> None:
        with self._changing() as book:
            book.pairings, book.codes = {}, {}

    def _current(self) -> _Book:
        try:
            status = self._path.stat()
        except OSError:
            return _Book()
        stamp = status.st_ino, status.st_mtime_ns, status.st_size
        known, book = self._cached
        if stamp != known:
            book = self._read()
            self._cached = stamp, book
        return book

    def _read(self) -> _Book:
        """A damaged file lets nobody in, and pairing again mends it."""
        record = read_record(self._path, _VERSION)
        try:
            pairings = {
                key: Pairing(each["id"], each["name"], Scope(each["scope"]), each["created"])
                for key, each in record["pairings"].items()
            }
            return _Book(pairings, {key: float(at) for key, at in record["codes"].items()})
        except (KeyError, TypeError, ValueError, AttributeError):
            return _Book()

    @contextmanager
    def _changing(self) -> Iterator[_Book]:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            lock = os.open(self._path.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o600)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX)
                book = self._read()
                book.codes = {key: at for key, at in book.codes.items() if _is_fresh(at)}
                yield book
                save_record(self._path, _VERSION, asdict(book))
                self._cached = None, _Book()
            finally:
                os.close(lock)
        except OSError as error:
            raise Fault(f"Carl cannot save its pairings: {error.strerror}.") from error


def overlay_url(origin: str, token: str) -> str:
    """No browser sends what follows the #, so the token is in no request's address."""
    return f"{origin.rstrip('/')}/overlay#{token}"


def _enter(book: _Book, name: str, scope: Scope) -> tuple[Pairing, str]:
    if len(book.pairings) >= _MOST_PAIRINGS:
        raise Mistake(f"Carl has {_MOST_PAIRINGS} pairings already: revoke one first.")
    shown = "".join(filter(str.isprintable, " ".join(name.split())))[:_LONGEST_NAME]
    today = datetime.now(UTC).isoformat(timespec="seconds")
    pairing = Pairing(secrets.token_hex(4), shown or "Unnamed", scope, today)
    return pairing, _new_token(book, pairing)


def _new_token(book: _Book, pairing: Pairing) -> str:
    token = f"carl_{secrets.token_urlsafe(32)}"
    book.pairings[_hash(token)] = pairing
    return token


def _is_fresh(made_at: float | None) -> bool:
    # A Pi's clock may be put back, and that must not lengthen a code's life.
    return made_at is not None and 0 <= time.time() - made_at < CODE_SECONDS


def _hash(secret: str) -> str:
    """The secrets are long and random, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
