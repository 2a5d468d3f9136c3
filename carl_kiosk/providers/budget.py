"""Counting what the paid services cost, and stopping them at the owner's daily cap."""

import logging
import math
import threading
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from carl_kiosk.config import clock
from carl_kiosk.config.locks import locked
from carl_kiosk.config.saving import GuardedRecord, Unreadable
from carl_kiosk.core.events import Event, Spent
from carl_kiosk.net.outage import Cause, Outage

log = logging.getLogger(__name__)

_FILE = "usage.json"
_VERSION = 1
#: Saving after every utterance would wear the card, and this much is all that a power cut loses.
_SAVE_EVERY_DOLLARS = 0.02


class Budget:
    """The day's total outlives a restart, and is shared by every service and `carl` at work."""

    def __init__(
        self,
        state_dir: Path,
        daily_cap: float | None,
        post: Callable[[Event], None] = lambda _: None,
        today: Callable[[], date | None] = clock.today,
    ) -> None:
        self.path = state_dir / _FILE
        self._record = GuardedRecord(self.path, _VERSION, _day_and_dollars)
        self._daily_cap = daily_cap
        self._post = post
        self._today = today
        self._lock = threading.Lock()
        self._day = ""
        self._unsaved = 0.0

    def spent_today(self) -> float:
        """Infinite if today's record has been lost."""
        with self._lock:
            return self._saved() + self._unsaved

    def allow(self, service: str) -> None:
        """Ask before each request. Raises Outage once the cap is reached, or may have been."""
        if self._daily_cap is not None and (spent := self.spent_today()) >= self._daily_cap:
            raise Outage(service, Cause.UNCOUNTED if math.isinf(spent) else Cause.CAP)

    def spend(self, dollars: float) -> None:
        """Tell after each request, even one that failed half-way. Any thread may call this."""
        self._post(Spent(dollars))
        with self._lock:
            self._saved()
            self._unsaved += dollars
            if self._unsaved >= _SAVE_EVERY_DOLLARS:
                self._save()

    def close(self) -> None:
        with self._lock:
            if self._unsaved:
                self._save()

    def _saved(self) -> float:
        """Today's total on file. A new day starts from nothing, and an unset clock starts none."""
        saved_on, dollars = self._read()
        today = self._today()
        day = today.isoformat() if today else self._day or saved_on
        if day != self._day:
            self._day, self._unsaved = day, 0.0
        return dollars if saved_on == day else 0.0

    def _read(self) -> tuple[str, float]:
        try:
            try:
                return self._record.read() or ("", 0.0)
            except Unreadable:
                # Any sum may have been spent on the day that it was written, and none since.
                written = datetime.fromtimestamp(self.path.lstat().st_mtime).astimezone()
                return written.date().isoformat(), math.inf
        except FileNotFoundError:
            return "", 0.0

    def _save(self) -> None:
        try:
            with locked(self.path.with_suffix(".lock")):
                if math.isinf(total := self._saved() + self._unsaved):
                    return
                self._record.save({"day": self._day, "dollars": total})
        except OSError as error:
            # The sum stays in memory, so the cap holds on a full or read-only card.
            log.debug("The day's cost is not saved yet: %s", error)
        else:
            self._unsaved = 0.0


def _day_and_dollars(record: dict[str, Any]) -> tuple[str, float]:
    day, dollars = record["day"], record["dollars"]
    if not (isinstance(day, str) and 0 <= dollars < math.inf):
        raise ValueError(record)
    return day, dollars
