"""One websocket to a service, to which each service's Connection adds its own messages."""

import logging
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.net.outage import Cause, unreachable
from carl_kiosk.providers.streaming.closes import Closed
from carl_kiosk.providers.streaming.timing import LiveTiming

log = logging.getLogger(__name__)

_THREAD = "websocket"
_CLOSE_SECONDS = 1.0
#: As long as a sitting can be set to last.
_LONGEST_SECONDS = 24 * 3600.0
_UNREAD_MESSAGES = 256
_LOGGED_CHARACTERS = 300
#: The server may quote the key and cut it short, so it is known by its start.
_KEY_START = 8


@dataclass(frozen=True, slots=True)
class Dialect:
    """What one service expects of a websocket, and how it explains itself."""

    service: str
    key_header: str
    #: From the reason in a close frame, or the reason and HTTP status of a refused upgrade.
    classify: Callable[[str, int | None], Closed]
    key_prefix: str = ""
    #: Where a refused upgrade gives its reason, besides the body.
    reason_header: str | None = None
    #: A message to send at intervals, and the seconds between.
    keep_alive: tuple[str, float] | None = None
    farewell: str | None = None


class _Direct(reconnect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Follow none: the library would take the key's header along to any host."""
        return exc


class Websocket:
    """Any thread may `close` it; the rest is for one thread, and raises Closed.

    A thread of its own opens, keeps and closes the socket, as a name look-up has no deadline and
    a closing handshake can take a while.
    """

    def __init__(self, url: str, key: str, dialect: Dialect, timing: LiveTiming) -> None:
        self._url = url
        self._key = key
        self._dialect = dialect
        self._timing = timing
        self._socket: Future[ClientConnection] = Future()
        self._closing = threading.Event()

    def open(self) -> None:
        if not (self._key and self._key.isascii() and self._key.isprintable()):
            # The library's own complaint would quote it.
            raise Closed(Cause.BAD_KEY)
        threading.Thread(target=self._hold, name=_THREAD, daemon=True).start()
        try:
            self._socket.result(self._timing.connect_seconds)
        except TimeoutError:
            raise Closed(Cause.NETWORK) from None

    def send(self, message: str | bytes) -> None:
        try:
            self._open_socket().send(message)
        except ConnectionClosed as error:
            raise self._explain(error) from None

    def _frame(self, deadline: float) -> bytes | None:
        """The next message, or None if there is none by then on the monotonic clock."""
        try:
            return self._open_socket().recv(max(0, deadline - time.monotonic()), decode=False)
        except TimeoutError:
            return None
        except ConnectionClosed as error:
            raise self._explain(error) from None

    def close(self) -> None:
        self._closing.set()
        self._fail(Closed(Cause.NETWORK))

    def _open_socket(self) -> ClientConnection:
        if self._closing.is_set():
            raise Closed(Cause.NETWORK)
        return self._socket.result(0)

    def _hold(self) -> None:
        # At debug level the library logs the key's header and every word. Its one error, a
        # traceback for a connection that was cut, is told better by `_explain`.
        wire_log = log.getChild("wire")
        wire_log.setLevel(logging.CRITICAL)
        try:
            with _Direct(
                self._url,
                additional_headers={self._dialect.key_header: self._dialect.key_prefix + self._key},
                compression=None,
                proxy=None if is_loopback(self._url) else True,
                open_timeout=self._timing.connect_seconds,
                # Pings keep a router's mapping alive, but Gemini's pongs can take half a minute.
                ping_timeout=None,
                close_timeout=_CLOSE_SECONDS,
                max_queue=_UNREAD_MESSAGES,
                logger=wire_log,
            ) as socket:
                _limit_sends(socket, self._timing.send_seconds)
                with suppress(InvalidStateError):
                    self._socket.set_result(socket)
                # Whoever next uses the websocket hears of a close.
                with suppress(ConnectionClosed):
                    self._keep(socket)
        # A malformed proxy setting is a ValueError, and a SOCKS proxy an ImportError.
        except (OSError, WebSocketException, ValueError, ImportError) as error:
            self._fail(self._explain(error))

    def _keep(self, socket: ClientConnection) -> None:
        message, seconds = self._dialect.keep_alive or (None, _LONGEST_SECONDS)
        until = time.monotonic() + _LONGEST_SECONDS
        while not self._closing.wait(seconds) and message and time.monotonic() < until:
            socket.send(message)
        if self._dialect.farewell:
            socket.send(self._dialect.farewell)

    def _fail(self, closed: Closed) -> None:
        with suppress(InvalidStateError):
            self._socket.set_exception(closed)

    def _explain(self, error: Exception) -> Closed:
        dialect = self._dialect
        if isinstance(error, InvalidStatus):
            response = error.response
            given = response.headers.get_all(dialect.reason_header or "")
            reason = " ".join([*given, bytes(response.body).decode(errors="replace")])
            return self._logged(dialect.classify(reason, response.status_code), f"{error} {reason}")
        if isinstance(error, ConnectionClosed) and error.rcvd:
            return self._logged(dialect.classify(error.rcvd.reason, None), str(error.rcvd))
        if isinstance(error, ConnectionClosed):
            return self._logged(Closed(Cause.NETWORK, may_reconnect=True), str(error))
        # The text of a proxy's error can hold its password.
        detail = str(error) if isinstance(error, OSError) else type(error).__name__
        return self._logged(Closed(unreachable(dialect.service, error).cause), detail)

    def _logged(self, closed: Closed, detail: str) -> Closed:
        detail = re.sub(re.escape(self._key[:_KEY_START]) + r"\S*", "[key]", detail)
        is_routine = closed.may_reconnect and closed.cause is not Cause.REFUSED
        level = logging.INFO if is_routine else logging.WARNING
        log.log(level, "%s closed: %r", self._dialect.service, detail[:_LOGGED_CHARACTERS])
        return closed


def await_farewells() -> None:
    """Before Carl exits, give the websockets that were just closed a moment to say so."""
    deadline = time.monotonic() + _CLOSE_SECONDS
    for thread in threading.enumerate():
        if thread.name == _THREAD and thread.is_alive():
            thread.join(max(0, deadline - time.monotonic()))


def _limit_sends(connection: ClientConnection, seconds: float) -> None:
    """Without this, a send into a dead network blocks for minutes once the buffer is full."""
    with suppress(OSError):
        connection.socket.settimeout(seconds)
