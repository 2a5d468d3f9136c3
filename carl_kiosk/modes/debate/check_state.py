"""One claim's check: its clock, and all that has been found so far."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from threading import Event

from carl_kiosk.core.facts import Fact
from carl_kiosk.modes.debate.agents import Item


@dataclass(frozen=True, slots=True)
class Timing:
    agent_seconds: float = 4.0
    check_seconds: float = 8.0
    #: For how long the clock may stand still while this device's processor is overdue.
    #: With nobody watching, a rating should not depend on how busy the machine is.
    patience_seconds: float = 0.0


class CheckState:
    """One thread writes to it. Another may read it at any moment, so its values are replaced."""

    def __init__(self, fact: Fact, timing: Timing, cancelled: Event) -> None:
        self.fact = fact
        self.claim = fact.wording
        self.timing = timing
        #: Set if nobody wants the verdict any more.
        self.cancelled = cancelled
        #: Set then too, and when time has run out.
        self.closed = Event()
        #: In the order in which they were found, which never changes.
        self.items: tuple[Item, ...] = ()
        #: Those of a remote context check.
        self.warnings: tuple[str, ...] = ()
        #: Whether a search ran out of time.
        self.is_incomplete = False
        self._due = time.monotonic() + timing.check_seconds
        self._patience_seconds = timing.patience_seconds
        self._stopped_at: float | None = None

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._seconds_stopped() + self._due - time.monotonic())

    @property
    def is_patient(self) -> bool:
        return self._patience_seconds > 0

    def stop_clock(self) -> None:
        """It stands still only for as long as patience lasts."""
        self._stopped_at = self._stopped_at or time.monotonic()

    def restart_clock(self) -> None:
        seconds = self._seconds_stopped()
        self._due += seconds
        self._patience_seconds -= seconds
        self._stopped_at = None

    def file(self, items: Iterable[Item], warnings: Iterable[str]) -> None:
        self.items = merged((*self.items, *items))
        self.warnings = tuple(dict.fromkeys((*self.warnings, *warnings)))

    def _seconds_stopped(self) -> float:
        since = self._stopped_at
        return min(time.monotonic() - since, self._patience_seconds) if since else 0.0


def merged(items: Iterable[Item]) -> tuple[Item, ...]:
    """Each passage once, in its first place, and as it was weighed if it was."""
    kept: dict[object, Item] = {}
    for item in items:
        if item.key not in kept or item.takes_a_side:
            kept[item.key] = item
    return tuple(kept.values())
