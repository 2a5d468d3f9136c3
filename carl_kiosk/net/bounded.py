"""One HTTP request whose reply is read whole, within limits of size and time."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

import requests
import urllib3

from carl_kiosk.config.loopback import proxy_rules
from carl_kiosk.net.outage import Cause, Outage, unreachable

#: Even a reply that may take minutes in all is given up after this long without a byte.
_SILENCE_SECONDS = 15


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    #: Empty unless the status is 200.
    body: bytes


class BoundedClient:
    """Any thread may use it. It keeps its connections open."""

    def __init__(
        self,
        service: str,
        headers: Mapping[str, str],
        *,
        seconds: float,
        most_bytes: int,
        follows_redirects: bool = False,
    ) -> None:
        """A redirect would carry a key or the talk to a host that the owner never named."""
        self._service = service
        self._seconds = seconds
        self._most_bytes = most_bytes
        self._follows_redirects = follows_redirects
        self._session = requests.Session()
        self._session.headers.update({"User-Agent": "Carl", **headers})
        self._session.hooks["response"].append(_drop_redirect_body)

    def request(
        self, url: str, params: Mapping[str, str | float] | None = None, body: object = None
    ) -> Reply:
        """GET, or POST `body` as JSON. Raises Outage if no reply comes within the limits."""
        deadline = time.monotonic() + self._seconds
        try:
            with self._session.request(
                "GET" if body is None else "POST",
                url,
                params=params,
                json=body,
                timeout=min(self._seconds, _SILENCE_SECONDS),
                allow_redirects=self._follows_redirects,
                proxies=proxy_rules(url),
                stream=True,
            ) as response:
                is_ok = response.status_code == HTTPStatus.OK
                data = self._read(response, deadline) if is_ok else b""
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            # The library's own message quotes the address, and so the talk.
            raise unreachable(self._service, error) from None
        return Reply(response.status_code, response.headers, data)

    def close(self) -> None:
        self._session.close()

    def _read(self, response: requests.Response, deadline: float) -> bytes:
        data = bytearray()
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            data += chunk
            if len(data) > self._most_bytes or time.monotonic() > deadline:
                raise Outage(self._service, Cause.BUSY)
        return bytes(data)


def _drop_redirect_body(response: requests.Response, **_: object) -> None:
    """Requests reads it without limit, even of a redirect that it does not follow."""
    if response.is_redirect:
        response.close()
