"""One connection to Deepgram, and what its reasons for ending one mean."""

from http import HTTPStatus

from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.net.outage import Cause
from carl_kiosk.providers.deepgram import messages
from carl_kiosk.providers.deepgram.account import SERVICE, Account
from carl_kiosk.providers.deepgram.messages import Report
from carl_kiosk.providers.deepgram.timing import Timing
from carl_kiosk.providers.streaming.closes import Closed, by_status, by_words
from carl_kiosk.providers.streaming.websocket import Dialect, Websocket
from carl_kiosk.providers.streaming.wire import pcm

#: The first match counts. A model that the project may not use has the status of a bad key.
_REASONS = {
    Cause.NO_MODEL: ("no such model", "requested model"),
    Cause.NO_CREDIT: ("payment_required", "enough credits"),
    Cause.REFUSED: ("data-0000",),
}
_STATUSES: dict[int | None, Cause] = {
    HTTPStatus.PAYMENT_REQUIRED: Cause.NO_CREDIT,
    # The limit is on connections at once, so it can clear at any moment.
    HTTPStatus.TOO_MANY_REQUESTS: Cause.BUSY,
}


class Connection(Websocket):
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
        super().__init__(messages.url(account), account.key, dialect, timing)
        #: The server's clock: all the sound sent so far.
        self.sent_s = 0.0

    def send_sound(self, samples: Samples) -> None:
        self.send(pcm(samples))
        self.sent_s += len(samples) / SAMPLE_RATE

    def receive(self, deadline: float) -> Report | None:
        if (frame := self._frame(deadline)) is None:
            return None
        report = messages.parse(frame)
        if report.error is not None:
            raise self._logged(_classify(report.error, None), report.error)
        return report


def _classify(reason: str, status: int | None) -> Closed:
    cause = by_words(reason, _REASONS) or _STATUSES.get(status)
    return Closed(cause) if cause else by_status(status)
