"""Copying one Carl's sittings between databases, row by row, so that nothing deleted goes along."""

import re
from dataclasses import dataclass

from carl_kiosk.history.database import Row, Session
from carl_kiosk.history.schema import TABLES

#: SQLite gives them as numbers, which PostgreSQL does not take.
_FLAGS = re.findall(r"(\w+) BOOLEAN", TABLES)
#: For each table, the column by which others point at it, and those others.
_CHILDREN = {
    "carls": ("carl", ("sittings",)),
    "sittings": ("sitting", ("utterances", "events", "claims")),
    "claims": ("claim", ("verdicts", "evidence", "sources", "words")),
}


@dataclass(frozen=True, slots=True)
class Copier:
    source: Session
    target: Session
    #: A server has other Carls' rows, and so numbers new ones itself.
    keeps_ids: bool = True

    def copy(self, carl: str, as_carl: str) -> None:
        """In place of all that the target has of `as_carl`."""
        self.target.run("DELETE FROM carls WHERE id = ?", as_carl)
        # A server still has them under the name of the card that they were made on.
        for row in self.source.rows("SELECT token FROM sittings WHERE carl = ?", carl):
            self.target.run("DELETE FROM sittings WHERE token = ?", row["token"])
        for row in self.source.rows("SELECT * FROM carls WHERE id = ?", carl):
            self.target.insert("carls", _portable(row | {"id": as_carl}))
            self._copy_children("carls", carl, as_carl)

    def _copy_children(self, parent: str, old_id: object, new_id: object) -> None:
        link, tables = _CHILDREN[parent]
        for table in tables:
            found = self.source.rows(f"SELECT * FROM {table} WHERE {link} = ? ORDER BY 1", old_id)
            rows = [_portable(row | {link: new_id}) for row in found]
            if parent == "claims":
                self.target.insert(table, *rows)
                continue
            for row in rows:
                old = row["id"] if self.keeps_ids else row.pop("id")
                new = self.target.add(table, row)
                if table in _CHILDREN:
                    self._copy_children(table, old, new)


def _portable(row: Row) -> Row:
    # The names go into a statement, and the file may be anyone's.
    if not all(map(str.isidentifier, row)):
        raise ValueError
    return row | {name: bool(row[name]) for name in _FLAGS if row.get(name) is not None}
