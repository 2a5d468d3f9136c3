"""Spacing requests, so that a lively table stays within a service's rate limit."""

import threading
import time
from collections.abc import Callable

#: A question and its replies come close together, and should not wait.
_BURST = 3
#: Any later, and the banner would come after the talk has moved on.
_LONGEST_WAIT_SECONDS = 5.0


class Pace:
    """A token bucket. Talk that arrives during a wait goes in the next request, as one batch."""

    def __init__(
        self,
        requests_per_minute: float,
        now: Callable[[], float] = time.monotonic,
    ) -> None:
        self._interval_seconds = 60 / requests_per_minute
        self._now = now
        #: Guards `_full_at`: a request from a sitting that has ended may still be here.
        self._lock = threading.Lock()
        self._full_at = now()

    def turn(self) -> float:
        """Book a request, and return the seconds until it may go."""
        with self._lock:
            now = self._now()
            owed = max(self._full_at - now, 0.0)
            slack = (_BURST - 1) * self._interval_seconds
            seconds = min(owed - slack, _LONGEST_WAIT_SECONDS)
            # A wait that was cut short leaves no debt for quieter talk to pay.
            self._full_at = now + slack + seconds + self._interval_seconds
        return max(seconds, 0.0)
