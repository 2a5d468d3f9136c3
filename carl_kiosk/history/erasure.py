"""What is to be deleted from the history, as a value that can wait until the store is able."""

import math
from dataclasses import dataclass
from typing import Self

from carl_kiosk.history.database import Session
from carl_kiosk.history.entries import unsay
from carl_kiosk.history.moment import Moment

_TIMED_TABLES = ("claims", "utterances", "events")


@dataclass(frozen=True, slots=True)
class Erasure:
    """So many seconds up to a moment, or else a sitting, or one fact of it."""

    seconds: float
    until: Moment
    #: The sitting's token. Unlike an id, it can mean nothing else in a new file.
    sitting: str | None = None
    serial: int | None = None

    @classmethod
    def everything(cls) -> Self:
        return cls(math.inf, Moment.now())

    @property
    def is_everything(self) -> bool:
        return math.isinf(self.seconds)

    def covers(self, moment: Moment) -> bool:
        ago_s = self.until.uptime_s - moment.uptime_s
        return moment.boot == self.until.boot and 0 <= ago_s <= self.seconds

    def names(self, sitting: str, serial: int) -> bool:
        return sitting == self.sitting and self.serial in (None, serial)

    def carry_out(self, session: Session, carl: str) -> int:
        """Returns how many rows were deleted."""
        if self.is_everything:
            return session.run("DELETE FROM carls WHERE id = ?", carl)
        if self.serial is not None:
            return self._delete_fact(session)
        if self.sitting is not None:
            return session.run("DELETE FROM sittings WHERE token = ?", self.sitting)
        end = self.until
        deleted = _delete(session, carl, end.boot, end.uptime_s - self.seconds, end.uptime_s)
        if end.uptime_s < self.seconds:
            deleted += self._reach_back(session, carl)
        return deleted

    def _delete_fact(self, session: Session) -> int:
        """With the line of the transcript that raised it."""
        fact = "claims WHERE serial = ? AND sitting IN (SELECT id FROM sittings WHERE token = ?)"
        for row in session.rows(f"SELECT sitting, said FROM {fact}", self.serial, self.sitting):
            unsay(session, row["sitting"], row["said"])
        return session.run(f"DELETE FROM {fact}", self.serial, self.sitting)

    def _reach_back(self, session: Session, carl: str) -> int:
        """The span began before this boot, and may take in the end of the one before."""
        latest = "SELECT * FROM sittings WHERE carl = ? AND boot <> ? ORDER BY id DESC LIMIT 1"
        for last in session.rows(latest, carl, self.until.boot):
            # With no dates to say otherwise, the power was off for no time at all.
            ago_s = self.until.uptime_s
            if self.until.wall_s and last["wall_s"]:
                ended_s = last["wall_s"] + last["last_uptime_s"] - last["uptime_s"]
                ago_s = max(ago_s, self.until.wall_s - ended_s)
            end_s = last["last_uptime_s"]
            return _delete(session, carl, last["boot"], end_s + ago_s - self.seconds, end_s)
        return 0


def _delete(session: Session, carl: str, boot: str, start_s: float, end_s: float) -> int:
    mine, span = "carl = ? AND boot = ?", "uptime_s BETWEEN ? AND ?"
    values = (carl, boot, start_s, end_s)
    in_span = f"sitting IN (SELECT id FROM sittings WHERE {mine}) AND {span}"
    deleted = sum(session.run(f"DELETE FROM {t} WHERE {in_span}", *values) for t in _TIMED_TABLES)
    empty = " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM {table} WHERE sitting = sittings.id)" for table in _TIMED_TABLES
    )
    return deleted + session.run(
        f"DELETE FROM sittings WHERE {mine} AND {span} AND {empty}", *values
    )
