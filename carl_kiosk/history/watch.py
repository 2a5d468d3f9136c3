"""Telling a running Carl what the phone, a terminal or expiry has deleted from the history."""

import threading
from collections import deque
from collections.abc import Callable

from carl_kiosk.core.events import Forget
from carl_kiosk.history.debts import Debts
from carl_kiosk.history.entries import Entry
from carl_kiosk.history.erasure import Erasure
from carl_kiosk.history.moment import Moment

_POLL_SECONDS = 0.2
#: More than the screen or the phones hold on to.
_REMEMBERED = 1000


class DeletionWatch:
    def __init__(self, debts: Debts, tell: Callable[[Forget], None]) -> None:
        self._debts = debts
        self._tell = tell
        #: For each fact of this run, its sitting and serial in the history, and its check.
        self._facts: deque[tuple[str, int, int]] = deque(maxlen=_REMEMBERED)
        self._known = deque(debts.recent(), _REMEMBERED)
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="deletions", daemon=True).start()

    def follow(self, entry: Entry, check: int) -> None:
        self._facts.append((entry.opening.token, entry.serial, check))

    def ignore(self, erasure: Erasure) -> None:
        """It began in this Carl's flow, which has forgotten already."""
        self._known.append(erasure)

    def announce(self, erasure: Erasure) -> None:
        facts = self._facts.copy()
        checks = (check for sitting, serial, check in facts if erasure.names(sitting, serial))
        self._tell(Forget(erasure.seconds, frozenset(checks)))

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if recent := self._debts.recent():
                for erasure in recent - set(self._known.copy()):
                    self._known.append(erasure)
                    self.announce(erasure)
                self._debts.sweep(Moment.now())
