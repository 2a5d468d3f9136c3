"""Cheroot, with bounds on what a stranger's connection can hold.

It hands a body over as it arrives, so an upload is refused before any of it is stored.
One port takes both TLS and plain HTTP, so that a firewall or an old bookmark needs no other.
"""

import logging
import socket
import ssl
import threading
import time
from contextlib import suppress
from functools import partial
from wsgiref.types import WSGIApplication

from cheroot import makefile, server, wsgi

from carl_kiosk.web.address import Address
from carl_kiosk.web.certificate import CertificateStore

log = logging.getLogger(__name__)

#: In the WSGI environment: the address that the client reached, and a call that lifts the deadline.
REACHED_AT, TRUST = "carl.reached_at", "carl.trust"
#: And whether the body comes in chunks, each of which Cheroot reads whole.
IS_CHUNKED = "wsgi.input_terminated"

#: More than the streams and questions that may be open, and one stranger's share.
_THREADS = 40
#: A browser opens six.
_STRANGERS_AN_ADDRESS = 12
#: For any one read or write, and for the whole of a request that has shown no token.
_PATIENCE_SECONDS = 10
_MOST_HEADER_BYTES = 16_384
#: Left alone, the kernel would queue megabytes of old news for a phone that has stopped reading.
_SEND_BUFFER_BYTES = 65_536
#: The first byte of a TLS handshake, and of no HTTP request.
_TLS_HELLO = b"\x16"


class Server:
    def __init__(
        self, wanted: Address, app: WSGIApplication, certificates: CertificateStore | None
    ) -> None:
        """Raises OSError if the address cannot be had."""
        self._cheroot = _Cheroot(wanted, app, certificates)
        self._cheroot.prepare()
        self._cheroot.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        self.address = Address(wanted.bind, int(self._cheroot.bind_addr[1]))
        threading.Thread(target=self._cheroot.serve, name="web server", daemon=True).start()

    def turn_away_dawdlers(self) -> None:
        """To be called every second or so."""
        for connection, due in self._cheroot.strangers.copy().items():
            if time.monotonic() > due:
                self._cheroot.strangers.pop(connection, None)
                with suppress(OSError):
                    connection.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._cheroot.stop()


class _Connection(server.HTTPConnection):
    tls: ssl.SSLSocket | None = None

    def communicate(self) -> bool:
        try:
            self._start_tls()
        except OSError as error:
            log.debug("No handshake with %s: %s", self.remote_addr, error)
            return False
        return bool(super().communicate())  # type: ignore[no-untyped-call]

    def close(self) -> None:
        self.server.strangers.pop(self, None)
        super().close()
        if self.tls:
            self.tls.close()

    def _start_tls(self) -> None:
        """On a worker, as a stranger. Cheroot's own TLS would shake hands in the accept loop."""
        certificates = self.server.certificates
        if not certificates or self.socket.recv(1, socket.MSG_PEEK) != _TLS_HELLO:
            return
        # Cheroot keeps the bare socket: an SSLSocket that is shut down goes on unencrypted.
        self.tls = certificates.current.context.wrap_socket(self.socket.dup(), server_side=True)
        self.rfile = makefile.StreamReader(self.tls, "rb", self.rbufsize)
        self.wfile = makefile.StreamWriter(self.tls, "wb", self.wbufsize)


class _Gateway(wsgi.Gateway_10):
    def respond(self) -> None:
        connection = self.req.conn
        self.env["wsgi.url_scheme"] = "https" if connection.tls else "http"
        self.env[REACHED_AT] = connection.socket.getsockname()[0]
        self.env[TRUST] = partial(self.req.server.strangers.pop, connection, None)
        super().respond()


class _Cheroot(wsgi.Server):
    ConnectionClass = _Connection
    max_request_header_size = _MOST_HEADER_BYTES
    #: To keep a connection, Cheroot would read the whole of a refused body into memory.
    keep_alive_conn_limit = 0

    def __init__(
        self, address: Address, app: WSGIApplication, certificates: CertificateStore | None
    ) -> None:
        super().__init__(
            (address.bind, address.port),
            app,
            numthreads=_THREADS,
            server_name="Carl",
            request_queue_size=64,
            timeout=_PATIENCE_SECONDS,
            shutdown_timeout=1,
        )
        self.gateway = _Gateway
        self.certificates = certificates
        #: The connections that have shown no token yet, and when each must have ended.
        self.strangers: dict[server.HTTPConnection, float] = {}

    def process_conn(self, conn: server.HTTPConnection) -> None:
        others = sum(each.remote_addr == conn.remote_addr for each in self.strangers.copy())
        if others >= _STRANGERS_AN_ADDRESS or len(self.strangers) >= 2 * _THREADS:
            conn.close()
            return
        self.strangers[conn] = time.monotonic() + _PATIENCE_SECONDS
        super().process_conn(conn)

    def error_log(self, msg: str = "", level: int = logging.INFO, traceback: bool = False) -> None:
        # These are about clients that went away or spoke nonsense.
        log.debug("%s", msg, exc_info=traceback)
