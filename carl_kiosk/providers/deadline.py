"""How long a service may take over talk that goes stale."""

import math
import threading
import time
from dataclasses import dataclass
from typing import Self

from carl_kiosk.config.settings import Settings
from carl_kiosk.core.talk import Utterance

#: The share of the time left that a service gets. The rest is for loading and running its stand-in.
_SHARE = 0.5
#: With no stand-in, there need only be time to say what went wrong.
_NOTICE_SECONDS = 1.0
#: Talk that comes late is no fault of the service's.
_SHORTEST_SECONDS = 3.0


class Deadline(threading.Event):
    """Stands for `cancelled`, and is also set from a moment on the monotonic clock."""

    def __init__(self, cancelled: threading.Event, due: float) -> None:
        super().__init__()
        self._cancelled = cancelled
        self._due = due
        #: Whether the work was told to stop for want of time.
        self.was_missed = False

    def is_set(self) -> bool:
        self.was_missed = time.monotonic() >= self._due
        return self.was_missed or self._cancelled.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        seconds = min(math.inf if timeout is None else timeout, self._due - time.monotonic())
        return self._cancelled.wait(None if math.isinf(seconds) else seconds) or self.is_set()


@dataclass(frozen=True, slots=True)
class TimeLimit:
    #: How long after it was spoken a fact is dropped.
    stale_seconds: float

    @classmethod
    def of(cls, settings: Settings, *, live: bool) -> Self:
        return cls(settings.carl.stale_seconds if live else math.inf)

    def deadline(
        self, spoken: Utterance, cancelled: threading.Event, *, has_stand_in: bool
    ) -> Deadline:
        now = time.monotonic()
        left = (spoken.ended_at or now) + self.stale_seconds - now
        seconds = left * _SHARE if has_stand_in else left - _NOTICE_SECONDS
        return Deadline(cancelled, now + max(seconds, _SHORTEST_SECONDS))
