"""Telling the time on a computer whose clock may be unset, or may jump."""

import time
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Self

from carl_kiosk.config import clock


@dataclass(frozen=True, slots=True)
class Moment:
    boot: str
    #: Since that boot, on a clock that nothing sets.
    uptime_s: float
    #: The calendar's time, in seconds since 1970, if it could be believed.
    wall_s: float | None

    @classmethod
    def now(cls) -> Self:
        wall = clock.now()
        # Unlike the monotonic clock, this one runs on while a laptop sleeps.
        uptime_s = time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
        return cls(_boot(), uptime_s, wall.timestamp() if wall else None)

    def running_since(self, then: "Moment") -> float:
        """The seconds for which the computer is known to have been on since then."""
        return self.uptime_s - (then.uptime_s if self.boot == then.boot else 0)


def written(wall_s: float | None) -> str | None:
    if wall_s is None:
        return None
    return datetime.fromtimestamp(wall_s, UTC).isoformat(timespec="seconds")


def spoken(at: str | None) -> str:
    """A written time in the local zone, for people."""
    return f"{datetime.fromisoformat(at).astimezone():%Y-%m-%d %H:%M}" if at else "undated"


@cache
def _boot() -> str:
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    except OSError:
        return uuid.uuid4().hex
