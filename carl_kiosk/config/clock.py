"""The date and time, when they can be believed."""

from datetime import UTC, date, datetime
from pathlib import Path

#: A clock that reads earlier than this code was written has not been set.
WRITTEN = datetime(2026, 12, 1, tzinfo=UTC)
_TIMESYNC = Path("/run/systemd/timesync")
#: Left by systemd/carl-clock@.service.
_SET_BY_PHONE = Path("/run/carl-clock/set")
_BOARD = Path("/proc/device-tree/model")


def now() -> datetime | None:
    """The local time, or None while the clock is not set."""
    moment = datetime.now(UTC).astimezone()
    # A Pi has no battery for its clock, and wakes at the time when it was switched off.
    unsynchronised = _TIMESYNC.is_dir() and not (_TIMESYNC / "synchronized").exists()
    is_stale = unsynchronised and _BOARD.exists() and not _SET_BY_PHONE.exists()
    return None if moment < WRITTEN or is_stale else moment


def today() -> date | None:
    moment = now()
    return moment.date() if moment else None
