"""Fetching a page that a stranger named: only from the allow-list, politely, and within limits."""

import http.client
import logging
import re
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urljoin, urlsplit

from protego import Protego
from requests.utils import requote_uri

from carl_kiosk.knowledge.online.allowlist import AllowList, host_of

log = logging.getLogger(__name__)

_AGENT = "Carl"
_HEADERS = {"User-Agent": _AGENT, "Accept": "text/html, text/plain", "Connection": "close"}
_TEXT = ("text/html", "text/plain", "application/xhtml+xml")
_MOST_HOPS = 5
#: Of a page, and of a robots.txt, for which RFC 9309 asks this much. The rest is left unread.
_MOST_BYTES = 512 * 1024
_REDIRECTS = (301, 302, 303, 307, 308)
_GATES = (401, 402, 403, 407, 451)
_GATE_IN_URL = re.compile(
    r"[/.](?:log[-_]?[io]n|sign[-_]?(?:in|on|up)|sso|oauth2?|auth|subscribe|paywall)(?:[/.]|$)",
    re.IGNORECASE,
)
_ROBOTS = "/robots.txt"
_ROBOTS_SECONDS, _MOST_ROBOTS = 3600, 128
#: These carry an IPv4 address inside them, which may be a private one.
_TUNNELS = tuple(map(ip_network, ("::/96", "::ffff:0:0/96", "64:ff9b::/32", "2002::/16")))


class Barred(Exception):
    """Nothing of the page may be used: it is off the list, private, or behind a gate."""


class Unread(Exception):
    """The page could not be read, or its site asks robots to keep out."""


@dataclass(frozen=True, slots=True)
class Page:
    #: Where the redirects ended.
    url: str
    status: int
    headers: Message
    body: bytes


class Network:
    """The seam to the outside."""

    def resolve(self, host: str) -> list[str]:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return [str(address[0]) for *_, address in found]

    def connect(self, address: str, port: int, seconds: float) -> socket.socket:
        return socket.create_connection((address, port), seconds)

    @cached_property
    def tls(self) -> ssl.SSLContext:
        return ssl.create_default_context()


class Fetcher:
    """It sends no cookie, and goes through no proxy, which would look the name up again."""

    def __init__(self, allowed: AllowList, network: Network | None = None) -> None:
        self._allowed = allowed
        self._network = network or Network()
        #: By origin: until when its rules are good, and the rules.
        self._robots: dict[str, tuple[float, Protego]] = {}

    def fetch(self, url: str, seconds: float) -> Page:
        """Raises Barred or Unread. Any thread may call this."""
        due = time.monotonic() + seconds
        try:
            page = self._follow(url, due, lambda hop: self._check_allowed(hop, due))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise Unread(type(error).__name__) from None
        if page.status in _GATES:
            raise Barred("It is behind a gate.")
        if page.status != http.client.OK:
            raise Unread(f"HTTP {page.status}")
        return page

    def _follow(self, url: str, due: float, vet: Callable[[str], None]) -> Page:
        for _ in range(_MOST_HOPS + 1):
            if not self._allowed.admits(url):
                raise Barred("It is not on the allow-list.")
            vet(url)
            page = self._get(url, due)
            if page.status not in _REDIRECTS:
                return page
            url = urljoin(url, page.headers.get("Location", ""))
        raise Unread("It redirects too often.")

    def _check_allowed(self, url: str, due: float) -> None:
        parts = urlsplit(url)
        if _GATE_IN_URL.search(f"/{parts.hostname}{parts.path}"):
            raise Barred("It is a gate.")
        origin = f"{parts.scheme}://{parts.netloc}"
        good_until, rules = self._robots.get(origin, (0.0, None))
        if rules is None or good_until < time.monotonic():
            rules = self._rules(origin, due)
            if len(self._robots) >= _MOST_ROBOTS:
                self._robots.clear()
            self._robots[origin] = time.monotonic() + _ROBOTS_SECONDS, rules
        if not rules.can_fetch(url, _AGENT):
            raise Unread("Its robots.txt says no.")

    def _rules(self, origin: str, due: float) -> Protego:
        """A site with no robots.txt is open. One that will not show it is taken to be closed."""
        page = self._follow(origin + _ROBOTS, due, lambda _hop: None)
        if page.status == http.client.OK:
            return Protego.parse(page.body.decode("utf-8-sig", errors="replace"))
        if 400 <= page.status < 500 and page.status not in (*_GATES, 429):
            return Protego.parse("")
        raise Unread("Its robots.txt cannot be read.")

    def _get(self, url: str, due: float) -> Page:
        parts, host = urlsplit(url), host_of(url) or ""
        is_secure = parts.scheme == "https"
        target = requote_uri(parts._replace(scheme="", netloc="", fragment="").geturl() or "/")
        port = parts.port or (443 if is_secure else 80)
        with (
            self._connect(host, port, due) as sock,
            closing(http.client.HTTPConnection(host)) as link,
        ):
            link.sock = sock
            if is_secure:
                link.sock = self._network.tls.wrap_socket(sock, server_hostname=host)
            link.request("GET", target, headers=_HEADERS)
            with link.getresponse() as response:
                is_text = response.headers.get_content_type() in _TEXT or target == _ROBOTS
                is_wanted = response.status == http.client.OK and is_text
                body = response.read(_MOST_BYTES) if is_wanted else b""
        # A connection that was cut looks like the end of the page.
        _seconds_left(due)
        return Page(url, response.status, response.headers, body)

    @contextmanager
    def _connect(self, host: str, port: int, due: float) -> Iterator[socket.socket]:
        """A connection to the very address that was checked. It is cut when time is up."""
        addresses = self._network.resolve(host)
        if not all(map(is_public, addresses)):
            log.warning("A site on the allow-list has a private address, and is not fetched")
            raise Barred("Its address is private.")
        # A home may have no route for IPv6, and there is time for only one attempt.
        address = min(addresses, key=lambda each: ":" in each)
        with self._network.connect(address, port, _seconds_left(due)) as sock, sock.dup() as spare:
            # A socket's own timeout starts again with every byte.
            cutter = threading.Timer(_seconds_left(due), _cut, [spare])
            cutter.daemon = True
            cutter.start()
            try:
                yield sock
            finally:
                cutter.cancel()


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address) and (
        address.is_site_local or any(address in tunnel for tunnel in _TUNNELS)
    ):
        return False
    return address.is_global and not address.is_multicast


def _seconds_left(due: float) -> float:
    if (seconds := due - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


def _cut(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)
