"""One HTTP connection, and the thread that reads a reply from it.

A blocked socket cannot watch an Event, and a name look-up heeds no timeout at all. So each request
is read by a thread of its own, while the caller waits on a queue and hangs up when it leaves.
"""

import queue
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import requests
from requests.adapters import HTTPAdapter

from carl_kiosk.config.loopback import proxy_rules

#: How soon either thread notices that the request was given up. Bytes wake the caller at once.
POLL_SECONDS = 0.02
_READ_BYTES = 65_536
_QUEUED_CHUNKS = 64


@dataclass(frozen=True, slots=True)
class Limits:
    silence_seconds: float
    total_seconds: float
    #: For each of the host's addresses. All of them together get half as long again.
    connect_seconds: float = 3.0
    reply_bytes: int = 4_000_000


class Connection(HTTPAdapter):
    """One connection, which serves one request at a time and which another thread can cut.

    An adapter used without a Session follows no redirect, so the key goes nowhere else.
    """

    def __init__(self) -> None:
        super().__init__(pool_connections=1, pool_maxsize=1)
        self.idle_since: float | None = None
        self._inner: Any = None

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        pool.ConnectionCls = partial(self._new_connection, type(pool).ConnectionCls)
        return pool

    def _new_connection(self, kind: Any, **options: Any) -> Any:
        self._inner = kind(**options)
        return self._inner

    @property
    def open_socket(self) -> socket.socket | None:
        return getattr(self._inner, "sock", None)


class Reader(threading.Thread):
    """Posts the response, each chunk of its body and then b"", or else the error that it met."""

    def __init__(
        self, connection: Connection, request: requests.PreparedRequest, limits: Limits
    ) -> None:
        super().__init__(name="http", daemon=True)
        self.arrivals: queue.Queue[requests.Response | bytes | Exception]
        self.arrivals = queue.Queue(_QUEUED_CHUNKS)
        self._connection = connection
        self._request = request
        # The caller keeps the deadline for silence. The socket's only makes sure this thread ends.
        self._timeout = (limits.connect_seconds, limits.silence_seconds + 1)
        self._response: requests.Response | None = None
        self._abandoned = threading.Event()

    @property
    def has_response(self) -> bool:
        return self._response is not None

    @property
    def is_connected(self) -> bool:
        return self.has_response or self._connection.open_socket is not None

    def run(self) -> None:
        try:
            self._response = response = self._send()
            self._post(response)
            # Unlike iter_content, read1 never waits to fill a buffer, chunked or not.
            while not self._abandoned.is_set():
                chunk = response.raw.read1(_READ_BYTES, decode_content=True)
                self._post(chunk or b"")
                if not chunk:
                    return
        except Exception as error:  # noqa: BLE001 - the caller's thread raises it.
            self._post(error)
        if self._response is not None:
            self._response.close()
        self._connection.close()

    def abandon(self) -> None:
        """Hang up, which wakes this thread and tells the service to stop writing."""
        self._abandoned.set()
        # Each of these says that the connection has gone already.
        with suppress(OSError, RuntimeError, ValueError):
            if open_socket := self._connection.open_socket:
                open_socket.shutdown(socket.SHUT_RDWR)
            elif self._response is not None:
                self._response.raw.shutdown()
        self._connection.close()

    def _send(self) -> requests.Response:
        try:
            return self._send_once()
        except requests.ConnectionError:
            # A server may close a kept connection just as it is used again.
            if self._connection.idle_since is None or self._abandoned.is_set():
                raise
        return self._send_once()

    def _send_once(self) -> requests.Response:
        request: Any = self._request.copy()
        request.body = self._unless_abandoned(request.body)
        with requests.Session() as session:
            # The owner's proxy and certificates.
            rules = proxy_rules(request.url)
            settings: Any = session.merge_environment_settings(request.url, rules, True, True, None)
        return self._connection.send(request, timeout=self._timeout, **settings)

    def _unless_abandoned(self, body: bytes) -> Iterator[bytes]:
        """Until there is a socket, `abandon` has nothing to cut, and the talk would still go."""
        if self._abandoned.is_set():
            raise ConnectionAbortedError
        yield body

    def _post(self, arrival: requests.Response | bytes | Exception) -> None:
        while not self._abandoned.is_set():
            with suppress(queue.Full):
                self.arrivals.put(arrival, timeout=POLL_SECONDS)
                return
