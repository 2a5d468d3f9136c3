"""Why a connection ended, and whether a new one may do better."""

from collections.abc import Mapping
from http import HTTPStatus

from carl_kiosk.net.outage import Cause


class Closed(Exception):
    """The connection is over. `cause` names the outage, should reconnecting not help."""

    def __init__(self, cause: Cause, *, may_reconnect: bool = False) -> None:
        super().__init__(cause.name)
        self.cause = cause
        self.may_reconnect = may_reconnect


def by_words(reason: str, causes: Mapping[Cause, tuple[str, ...]]) -> Cause | None:
    """The first cause that has one of its phrases in the reason."""
    said = reason.casefold()
    return next((c for c, phrases in causes.items() if any(each in said for each in phrases)), None)


def by_status(status: int | None) -> Closed:
    """For a reason that tells nothing. A refused upgrade has a status, and a close frame none."""
    if status is None:
        return Closed(Cause.BUSY, may_reconnect=True)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return Closed(Cause.BAD_KEY)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Closed(Cause.MINUTE_QUOTA)
    if status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Closed(Cause.BUSY)
    return Closed(Cause.REFUSED)
