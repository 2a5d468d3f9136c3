"""The seam between the history and the two databases that can hold it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.history.schema import TABLES, UPGRADES, VERSION
from carl_kiosk.history.words import indexed

Row = dict[str, Any]


class Damaged(Fault):
    """The file cannot be read as a history, and never will be."""


class FromLaterCarl(Fault):
    """It is to be left alone."""


class Session:
    """One transaction. Statements mark their values with `?`."""

    def __init__(self, execute: Callable[[str, Sequence[object]], Any]) -> None:
        """`execute` returns a cursor of Python's database API."""
        self._execute = execute

    def rows(self, sql: str, *values: object) -> list[Row]:
        cursor = self._execute(sql, [_storable(value) for value in values])
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def value(self, sql: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        return next((value for row in self.rows(sql, *values) for value in row.values()), None)

    def run(self, sql: str, *values: object) -> int:
        """Returns how many rows it changed."""
        return int(self._execute(sql, [_storable(value) for value in values]).rowcount)

    def insert(self, table: str, *rows: Mapping[str, object]) -> int:
        """Add those of the rows that are not there yet, and return how many that was."""
        if not rows:
            return 0
        tuples = ", ".join([f"({marks(len(rows[0]))})"] * len(rows))
        sql = f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES {tuples} ON CONFLICT DO NOTHING"
        return self.run(sql, *(value for row in rows for value in row.values()))

    def add(self, table: str, row: Mapping[str, object]) -> int:
        """Returns the row's id."""
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks(len(row))}) RETURNING id"
        return int(self.value(sql, *row.values()))

    def create_tables(self, **dialect: str) -> None:
        for statement in TABLES.format(**dialect).split(";"):
            self.run(statement)
        self.insert("meta", {"version": VERSION, "needs_scrub": False})

    def is_outdated(self) -> bool:
        return self.value("SELECT version FROM meta") in UPGRADES

    def upgrade(self) -> None:
        """The caller holds a lock, since another Carl may be upgrading too."""
        if not self.is_outdated():
            return
        for version in range(self.value("SELECT version FROM meta"), VERSION):
            for statement in UPGRADES[version]:
                self.run(statement)
        self.run("DELETE FROM words")
        for row in self.rows("SELECT id FROM claims"):
            self.index(row["id"])
        self.run("UPDATE meta SET version = ?", VERSION)

    def index(self, claim: int) -> None:
        """Let a fact that has been written be found by its words."""
        rows = self.rows(
            "SELECT CASE WHEN is_claim THEN '' ELSE question END AS text FROM claims WHERE id = ?"
            " UNION ALL SELECT answer FROM claims WHERE id = ?"
            " UNION ALL SELECT text FROM verdicts WHERE claim = ?"
            " UNION ALL SELECT name FROM sources WHERE claim = ?",
            *[claim] * 4,
        )
        found = indexed(*(row["text"] or "" for row in rows))
        self.insert("words", *({"word": word, "claim": claim} for word in found))

    def check_version(self) -> None:
        if self.value("SELECT version FROM meta") != VERSION:
            raise FromLaterCarl(
                Phrase("The history is from a later Carl: upgrade this one to use it.")
            )


class Database(Protocol):
    """Each session has a connection of its own, so any thread may use one, and none goes stale.

    Whatever goes wrong is raised as a Fault.
    """

    def session(
        self, *, write: bool = False, create: bool = False
    ) -> AbstractContextManager[Session]:
        """Without `create`, a file that does not exist is an empty history, and is not made."""

    def rehearsal(self) -> AbstractContextManager[Session]:
        """A session whose changes nobody else sees, and that are not kept."""

    def scrub(self) -> None:
        """Rid the storage of what deleted rows have left in it."""


def marks(count: int) -> str:
    return ", ".join("?" * count)


def _storable(value: object) -> object:
    """PostgreSQL refuses a NUL, and both refuse half a surrogate pair."""
    if isinstance(value, str):
        return value.replace("\0", " ").encode(errors="replace").decode()
    return value
