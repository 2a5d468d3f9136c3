"""One connection to a Live model, and what its reasons for ending one mean."""

import time
from collections.abc import Sequence

from carl_kiosk.net.outage import Cause
from carl_kiosk.providers.gemini.account import SERVICE, Account, account_trouble
from carl_kiosk.providers.gemini.live import messages
from carl_kiosk.providers.gemini.live.messages import Report
from carl_kiosk.providers.gemini.live.timing import Timing
from carl_kiosk.providers.streaming.closes import Closed, by_status, by_words
from carl_kiosk.providers.streaming.websocket import Dialect, Websocket

#: The first match counts. One code covers a bad key, a retired model and a routine goodbye.
_REASONS = {
    Cause.NO_MODEL: ("is not found for api version", "no longer available"),
    Cause.DAY_QUOTA: ("perday", "per day"),
    Cause.MINUTE_QUOTA: ("quota", "resource_exhausted", "been exhausted"),
    Cause.BAD_KEY: ("api key", "api_key", "unregistered callers"),
    Cause.REFUSED: ("response modalities", "unknown name", "invalid value", "not supported"),
}


class Connection(Websocket):
    _timing: Timing

    def __init__(
        self, account: Account, model: str, languages: Sequence[str], timing: Timing
    ) -> None:
        dialect = Dialect(f"{SERVICE} Live", "x-goog-api-key", _classify)
        super().__init__(messages.url(account.base_url), account.key, dialect, timing)
        self.model = model
        self._languages = languages
        self._rotate_at = time.monotonic() + timing.rotate_seconds

    @property
    def is_spent(self) -> bool:
        """Whether the next stretch needs a new connection."""
        return self._closing.is_set() or time.monotonic() >= self._rotate_at

    def open(self) -> None:
        super().open()
        self.send(messages.setup(self.model, self._languages))
        deadline = time.monotonic() + self._timing.setup_seconds
        while (report := self.receive(deadline)) and not report.is_ready:
            pass
        if report is None:
            raise Closed(Cause.BUSY)

    def receive(self, deadline: float) -> Report | None:
        if (frame := self._frame(deadline)) is None:
            return None
        report = messages.parse(frame)
        if report.is_going_away:
            self._rotate_at = time.monotonic()
        return report


def _classify(reason: str, status: int | None) -> Closed:
    if cause := account_trouble(reason, status) or by_words(reason, _REASONS):
        return Closed(cause)
    # In mid-conversation this can mean a full context.
    if "invalid argument" in reason.casefold():
        return Closed(Cause.REFUSED, may_reconnect=True)
    return by_status(status)
