"""The history as a file on the device.

It has a rollback journal and no write-ahead log, so at rest there is one file, which a read-only
card can still show, and no second place in which deleted words could linger.
"""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from carl_kiosk.config.causes import cause_in_passing
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.history.database import Damaged, Session

_BUSY_SECONDS = 10.0
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
#: Damage to the header or to the list of tables has no code of its own.
_DAMAGE_WORDS = ("no such", "has no column", "unsupported file format")
_CAUSES = {
    sqlite3.SQLITE_FULL: Phrase("the card is full"),
    sqlite3.SQLITE_READONLY: Phrase("the card is read-only"),
    sqlite3.SQLITE_BUSY: Phrase("another program is holding it"),
    sqlite3.SQLITE_CANTOPEN: Phrase("its file cannot be opened"),
}


class SqliteFile:
    def __init__(self, state_dir: Path) -> None:
        self.path = state_dir / "history.sqlite"

    @contextmanager
    def session(self, *, write: bool = False, create: bool = False) -> Iterator[Session]:
        with self._connection(create=create) as connection:
            try:
                _make_current(connection)
            except sqlite3.OperationalError as error:
                if write or error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise
                # An older history can be read on a card that is too full or read-only to upgrade.
                connection.rollback()
                yield from self._on_copy(connection)
            else:
                yield from self._transaction(connection, write=write)

    @contextmanager
    def rehearsal(self) -> Iterator[Session]:
        """On a copy in memory, since the card may be full or read-only."""
        with self._connection(create=False) as connection:
            yield from self._on_copy(connection)

    def scrub(self) -> None:
        # secure_delete zeroes a row where it lies, but not the copies left when pages were split.
        with self._connection(create=False) as connection:
            connection.execute("VACUUM")

    def check(self, *, thorough: bool) -> None:
        """Read the first page, or every one. Raises Damaged."""
        with self.session() as session:
            if thorough and session.value("PRAGMA quick_check(1)") != "ok":
                raise self._damaged()

    def vet(self) -> None:
        """For a file from elsewhere, whose views and triggers could do anything. Raises Damaged."""
        is_plain = "SELECT min(type IN ('table', 'index')) FROM sqlite_master"
        with self._connection(create=False) as connection:
            if not Session(connection.execute).value(is_plain):
                raise self._damaged()
        self.check(thorough=True)

    def set_aside(self) -> Path:
        """Make way for a new file, and return where the damaged one now is."""
        names = (self.path.with_name(f"history.damaged-{number}.sqlite") for number in count(1))
        with _plainly():
            aside = next(name for name in names if not name.exists())
            if (journal := Path(f"{self.path}-journal")).exists():
                journal.rename(f"{aside}-journal")
            return self.path.rename(aside)

    def set_aside_files(self) -> list[Path]:
        return sorted(self.path.parent.glob("history.damaged-*"))

    def destroy_set_aside(self, since_s: float = -math.inf, until_s: float = math.inf) -> None:
        """Nothing can be picked out of a damaged file, so it goes whole, by its last change."""
        with _plainly():
            for path in self.set_aside_files():
                if since_s <= path.stat().st_mtime <= until_s:
                    path.unlink(missing_ok=True)

    def _on_copy(self, connection: sqlite3.Connection) -> Iterator[Session]:
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
            # Unlike the backup, a read gives up on a file that another program holds.
            connection.executescript("BEGIN; SELECT 1 FROM sqlite_master")
            connection.backup(copy)
            connection.rollback()
            copy.execute("PRAGMA foreign_keys = ON")
            _make_current(copy)
            yield from self._transaction(copy, write=False)

    def _transaction(self, connection: sqlite3.Connection, *, write: bool) -> Iterator[Session]:
        session = Session(connection.execute)
        session.run("BEGIN IMMEDIATE" if write else "BEGIN")
        session.check_version()
        try:
            yield session
        except (ValueError, TypeError, OverflowError, OSError) as error:
            if write:
                raise
            # SQLite has no checksums, so a spoilt value shows only when it is made sense of.
            raise Fault(
                Phrase("Part of {path} is damaged, and cannot be read.", path=self.path)
            ) from error
        session.run("COMMIT")

    @contextmanager
    def _connection(self, *, create: bool) -> Iterator[sqlite3.Connection]:
        with _plainly():
            if create and not self.path.exists():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self.path.touch(0o600)
            name = f"{self.path.absolute().as_uri()}?mode=rw" if self.path.exists() else ":memory:"
        try:
            opened = sqlite3.connect(name, timeout=_BUSY_SECONDS, isolation_level=None, uri=True)
            with closing(opened) as connection:
                for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA"):
                    connection.execute(f"PRAGMA {pragma}")
                yield connection
        except sqlite3.ProgrammingError:
            raise  # Carl's own slip, for which a sound file must not be set aside.
        except sqlite3.Error as error:
            # Text that is not UTF-8 is refused by Python, with no code of SQLite's.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
            if code in _DAMAGE or any(words in str(error) for words in _DAMAGE_WORDS):
                raise self._damaged() from error
            raise _unusable(_CAUSES.get(code, Phrase("the card is full or failing"))) from error
        except UnicodeDecodeError as error:
            raise self._damaged() from error

    def _damaged(self) -> Damaged:
        return Damaged(
            Phrase(
                "{path} is damaged. `carl run` sets it aside and starts a new one.", path=self.path
            )
        )


def _make_current(connection: sqlite3.Connection) -> None:
    session = Session(connection.execute)
    if _is_blank(session) or session.is_outdated():
        session.run("BEGIN IMMEDIATE")
        if _is_blank(session):
            session.create_tables(id="INTEGER PRIMARY KEY AUTOINCREMENT", keyed="WITHOUT ROWID")
        session.upgrade()
        session.run("COMMIT")


def _is_blank(session: Session) -> bool:
    return session.value("SELECT 1 FROM sqlite_master LIMIT 1") is None


def _unusable(cause: str) -> Fault:
    return Fault(Phrase("Carl cannot use its history: {cause}.", cause=cause))


@contextmanager
def _plainly() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unusable(cause_in_passing(error)) from error
