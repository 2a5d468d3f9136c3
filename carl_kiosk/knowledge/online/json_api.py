"""Asking an online source for JSON, and checking the links and dates in its reply."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from urllib.parse import urlsplit

from carl_kiosk.net.bounded import BoundedClient, Reply
from carl_kiosk.net.http import seconds
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.sse import Json

log = logging.getLogger(__name__)

#: A question is shorter than this. Anything longer is talk that need not leave the house.
LONGEST_QUERY = 300

#: Nobody waits this long (see `Sources`). It frees the thread, and lets a late reply be cached.
_GIVE_UP_SECONDS = 10
_MOST_BYTES = 2 << 20


class JsonApi:
    def __init__(self, service: str, headers: Mapping[str, str], *, has_key: bool = False) -> None:
        self._service = service
        self._has_key = has_key
        self._client = BoundedClient(
            service,
            {"Accept": "application/json", **headers},
            seconds=_GIVE_UP_SECONDS,
            most_bytes=_MOST_BYTES,
        )

    def ask(
        self, url: str, *, params: Mapping[str, str] | None = None, body: object = None
    ) -> Json:
        """GET, or POST if there is a body. Raises Outage for anything but a JSON object."""
        response = self._client.request(url, params, body)
        self._admit(response)
        reply = Json.parse(response.body.decode(errors="replace"))
        if not isinstance(reply.value, dict):
            log.warning("Something other than JSON answered in place of %s", self._service)
            raise Outage(self._service, Cause.NETWORK)
        return reply

    def _admit(self, response: Reply) -> None:
        status = response.status
        if status == HTTPStatus.OK:
            return
        log.warning("HTTP %d from %s", status, self._service)
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            cause = Cause.MINUTE_QUOTA
        elif status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and self._has_key:
            cause = Cause.BAD_KEY
        elif status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            cause = Cause.BUSY
        else:
            cause = Cause.REFUSED if status >= HTTPStatus.BAD_REQUEST else Cause.NETWORK
        raise Outage(self._service, cause, _wait(response.headers.get("Retry-After", "")))


def address(value: Json) -> str | None:
    """A link that is safe to show as one."""
    with suppress(ValueError):
        url = urlsplit(value.text)
        if url.scheme in ("http", "https") and url.hostname and value.text.isprintable():
            return value.text
    return None


def site(url: str | None) -> str:
    return (urlsplit(url or "").hostname or "").removeprefix("www.")


def date(value: Json) -> str | None:
    found = re.match(r"[12]\d{3}(-[01]\d(-[0-3]\d)?)?(?![\d-])", value.text)
    return found[0] if found else None


def _wait(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    with suppress(ValueError, TypeError):
        left = parsedate_to_datetime(retry_after) - datetime.now(UTC)
        return seconds(str(left.total_seconds()))
    return seconds(retry_after)
