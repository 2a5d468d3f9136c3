"""One connection to Deepgram, and what its reasons for ending one mean."""

from http import HTTPStatus

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.net.outage import Cause
from carl_kiosk.providers.deepgram import messages
from carl_kiosk.providers.deepgram.account import SERVICE, Account
from carl_kiosk.providers.deepgram.messages import Report
from carl_kiosk.providers.deepgram.timing import Timing
from carl_kiosk.providers.streaming.closes import Closed, by_status
from carl_kiosk.providers.streaming.websocket import Dialect, Websocket
from carl_kiosk.providers.streaming.wire import pcm

#: The first match counts. A model that the project may not use has the status of a bad key.
_REASONS = (
    (("no such model", "requested model"), Cause.NO_MODEL),
    (("payment_required", "enough credits"), Cause.NO_CREDIT),
    (("data-0000",), Cause.REFUSED),
)
_STATUSES: dict[int | None, Cause] = {
    HTTPStatus.PAYMENT_REQUIRED: Cause.NO_CREDIT,
    # The limit is on connections at once, so it can clear at any moment.
    HTTPStatus.TOO_MANY_REQUESTS: Cause.BUSY,
}


class Connection:
    """Any thread may `close` it; the rest is for one thread, and raises Closed."""

    def __init__(self, account: Account, timing: Timing) -> None:
        dialect = Dialect(
            SERVICE,
            "Authorization",
            _classify,
            key_prefix="Token ",
            reason_header="dg-error",
            keep_alive=(messages.KEEP_ALIVE, timing.keep_alive_seconds),
            farewell=messages.CLOSE_STREAM,
        )
        self._websocket = Websocket(messages.url(account), account.key, dialect, timing)
        #: The server's clock: all the sound sent so far.
        self.sent_s = 0.0

    def open(self) -> None:
        self._websocket.open()

    def send(self, samples: Samples) -> None:
        self._websocket.send(pcm(samples))
        self.sent_s += len(samples) / SAMPLE_RATE

    def finalize(self) -> None:
        self._websocket.send(messages.FINALIZE)

    def receive(self, deadline: float) -> Report | None:
        """The next report, or None if there is none by then on the monotonic clock."""
        if (frame := self._websocket.receive(deadline)) is None:
            return None
        report = messages.parse(frame)
        if report.error is not None:
            raise self._websocket.complaint(report.error)
        return report

    def close(self) -> None:
        self._websocket.close()


def _classify(reason: str, status: int | None) -> Closed:
    for phrases, cause in _REASONS:
        if any(phrase in reason.casefold() for phrase in phrases):
            return Closed(cause)
    return Closed(_STATUSES[status]) if status in _STATUSES else by_status(status)
