"""One connection to a Live model."""

import time
from collections.abc import Sequence

from carl_kiosk.net.outage import Cause
from carl_kiosk.providers.gemini.account import SERVICE, Account
from carl_kiosk.providers.gemini.live import messages
from carl_kiosk.providers.gemini.live.closes import classify
from carl_kiosk.providers.gemini.live.messages import Report
from carl_kiosk.providers.gemini.live.timing import Timing
from carl_kiosk.providers.streaming.closes import Closed
from carl_kiosk.providers.streaming.websocket import Dialect, Websocket

_DIALECT = Dialect(f"{SERVICE} Live", "x-goog-api-key", classify)


class Connection:
    """Any thread may `close` it; the rest is for one thread, and raises Closed."""

    def __init__(
        self, account: Account, model: str, languages: Sequence[str], timing: Timing
    ) -> None:
        self.model = model
        self._languages = languages
        self._timing = timing
        self._websocket = Websocket(messages.url(account.base_url), account.key, _DIALECT, timing)
        self._rotate_at = time.monotonic() + timing.rotate_seconds

    @property
    def is_spent(self) -> bool:
        """Whether the next stretch needs a new connection."""
        return self._websocket.is_closed or time.monotonic() >= self._rotate_at

    def open(self) -> None:
        self._websocket.open()
        self.send(messages.setup(self.model, self._languages))
        deadline = time.monotonic() + self._timing.setup_seconds
        while (report := self.receive(deadline)) and not report.is_ready:
            pass
        if report is None:
            raise Closed(Cause.BUSY)

    def send(self, message: str) -> None:
        self._websocket.send(message)

    def receive(self, deadline: float) -> Report | None:
        """The next report, or None if there is none by then on the monotonic clock."""
        if (frame := self._websocket.receive(deadline)) is None:
            return None
        report = messages.parse(frame)
        if report.is_going_away:
            self._rotate_at = time.monotonic()
        return report

    def close(self) -> None:
        self._websocket.close()
