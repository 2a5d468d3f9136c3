"""Where the page can be reached, and the note by which `carl pair` finds a running Carl."""

import fcntl
import os
import socket
from contextlib import suppress
from dataclasses import asdict, dataclass
from ipaddress import ip_address
from pathlib import Path

from carl_kiosk.config.loopback import is_loopback_host
from carl_kiosk.config.saving import read_record, save_record

_NOTE = "web.json"
_VERSION = 1
_SIOCGIFADDR = 0x8915
#: What mDNS and home routers put after a computer's name. No outsider can own these.
_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal")


@dataclass(frozen=True, slots=True)
class Address:
    bind: str
    port: int

    @property
    def is_loopback(self) -> bool:
        return is_loopback_host(self.bind)

    @property
    def is_everywhere(self) -> bool:
        return ip_address(self.bind).is_unspecified

    def hosts(self) -> list[str]:
        """The surest first: not every phone knows .local names."""
        host = (_home_address() or "127.0.0.1") if self.is_everywhere else self.bind
        return [host] if self.is_loopback else [host, f"{_hostname()}.local"]

    def urls(self) -> list[str]:
        """Of the owner's page."""
        return [
            origin("http" if is_loopback_host(host) else "https", host, self.port)
            for host in self.hosts()
        ]

    def plain_urls(self) -> list[str]:
        """For scripts and the overlay, which have nobody to answer a browser's warning."""
        return [origin("http", host, self.port) for host in self.hosts()]

    def pairing_urls(self, code: str) -> list[str]:
        """A browser never sends the fragment, so the code is in no request line and no log."""
        return [f"{url}/pair#{code}" for url in self.urls()]


def origin(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def is_own_host(host: str, reached_at: str) -> bool:
    """Whether a `Host` header, less its port, names this computer. Any other may be rebound."""
    try:
        named = ip_address(host)
    except ValueError:
        names = {"localhost", *(_hostname() + domain for domain in _HOME_DOMAINS)}
        return host.removesuffix(".") in names
    return named.is_loopback or str(named) == reached_at.removeprefix("::ffff:")


def leave_note(state_dir: Path, address: Address | None) -> None:
    # On a card that cannot be written, nobody can pair either.
    with suppress(OSError):
        if address:
            save_record(state_dir / _NOTE, _VERSION, asdict(address) | {"pid": os.getpid()})
        else:
            (state_dir / _NOTE).unlink()


def read_note(state_dir: Path) -> Address | None:
    """None unless the Carl that left it is still running."""
    note = read_record(state_dir / _NOTE, _VERSION)
    try:
        os.kill(note["pid"], 0)
        return Address(str(ip_address(note["bind"])), int(note["port"]))
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        return None


def _hostname() -> str:
    return socket.gethostname().partition(".")[0].lower()


def _home_address() -> str | None:
    """That of the interface with the default route, or else of any that has one."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for name in (*_routed_interfaces(), *(name for _, name in socket.if_nameindex())):
            with suppress(OSError):
                reply = fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(40, b"\0"))
                if not (found := ip_address(reply[20:24])).is_loopback:
                    return str(found)
    return None


def _routed_interfaces() -> list[str]:
    try:
        routes = map(str.split, Path("/proc/net/route").read_text().splitlines())
    except OSError:
        return []
    return [route[0] for route in routes if route[1:2] == ["00000000"]]
