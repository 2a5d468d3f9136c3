"""When Carl opens a hotspot and what follows. There is no I/O: news and the time give orders.

    IDLE -ask-> LOOKING -> OPEN -choose-> JOINING -> IDLE, and the code for pairing
                           |  ^______________|  refused
                           ALONE

A Pi has one radio, so it scans before the hotspot opens, and closes the hotspot to join.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.scene import Invitation
from carl_kiosk.core.wording import Phrase

#: Carl's address on its hotspot, as in systemd/carl-portal.socket. No network uses this range
#: (RFC 5737), and it is not a private one, on which some Androids show no sign-in page:
#: https://github.com/tonyp7/esp32-wifi-manager/issues/57
HOST = "192.0.2.1"
#: After it was last asked for or used.
OPEN_SECONDS = 600.0
_WORK_SECONDS = 180.0
_SORRY_SECONDS = 20.0


class Stage(StrEnum):
    IDLE = auto()
    LOOKING = auto()
    #: Phones that join are sent to the page that picks a network.
    OPEN = auto()
    #: The owner wants no network, so the hotspot is for Carl's whole page.
    ALONE = auto()
    JOINING = auto()


@dataclass(frozen=True, slots=True)
class Scan:
    pass


@dataclass(frozen=True, slots=True)
class Open:
    #: Neither holds any of the punctuation of a Wi-Fi QR code.
    name: str
    password: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Close:
    pass


@dataclass(frozen=True, slots=True)
class Join:
    name: str
    password: str = field(repr=False)
    country: str | None = None


@dataclass(frozen=True, slots=True)
class Show:
    invitation: Invitation | None
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class Pair:
    #: None is the page's usual address.
    host: str | None = None
    news: str | None = None


Order = Scan | Open | Close | Join | Show | Pair


def printable(name: str) -> str:
    """A neighbour may name a network with any bytes."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in name)


class Hotspot:
    def __init__(self) -> None:
        self.stage = Stage.IDLE
        #: Why the last network that was chosen could not be joined.
        self.trouble: str | None = None
        #: The same until the hotspot closes for good, so that a phone rejoins by itself.
        self.own: Open | None = None
        self._until = 0.0
        self._working = Show(None)

    @property
    def is_open(self) -> bool:
        return self.stage in (Stage.OPEN, Stage.ALONE)

    def ask(self, now: float, fresh: Open) -> list[Order]:
        """The owner wants to pair, and there is no network."""
        if self.is_open:
            return [self._invite(now)]
        if self.stage is not Stage.IDLE:
            return [self._working]
        self.own, self.trouble = fresh, None
        return [self._work(Stage.LOOKING, Phrase("Looking for Wi-Fi…")), Scan()]

    def scanned(self, now: float, is_online: bool) -> list[Order]:
        """Just after a start, a known network may have been joined meanwhile."""
        return [*self._end(), Pair()] if is_online else self._open(now)

    def choose(self, now: float, join: Join) -> list[Order]:
        if self.stage in (Stage.LOOKING, Stage.JOINING):
            raise Mistake("Carl is busy with its Wi-Fi. Try again in a minute.")
        self.trouble = None
        news = Phrase("Joining {name}…", name=printable(join.name))
        return [self._work(Stage.JOINING, news), join]

    def joined(self, now: float, name: str) -> list[Order]:
        """Carl's address is new, and a browser is paired with only one."""
        news = Phrase("Carl is on {name}. Put your phone on it too.", name=printable(name))
        return [*self._end(), Pair(news=news)]

    def refused(self, now: float, reason: str) -> list[Order]:
        """Without a hotspot to go back to, NetworkManager goes back to a network that it knows."""
        self.trouble = reason
        return self._open(now) if self.own else self._give_up(reason)

    def failed(self, now: float) -> list[Order]:
        return self._give_up(Phrase("Carl could not open its own Wi-Fi. Restart it and try again."))

    def stay_alone(self, now: float) -> list[Order]:
        if not self.is_open:
            raise Mistake("Carl's own Wi-Fi has closed. Hold its button to open it again.")
        self.stage, self.trouble, self._until = Stage.ALONE, None, now + OPEN_SECONDS
        return [Pair(HOST)]

    def used(self, now: float) -> list[Order]:
        self._until = now + OPEN_SECONDS
        return []

    def tick(self, now: float, addresses: set[str]) -> list[Order]:
        if not self.is_open:
            return []
        if addresses - {HOST}:
            # A cable has been plugged in.
            return [*self._end(), Pair()]
        if not addresses:
            return self.failed(now)
        return [*self._end(), Show(None)] if now >= self._until else []

    def _work(self, stage: Stage, news: str) -> Show:
        self.stage, self._working = stage, Show(Invitation("", news=news), _WORK_SECONDS)
        return self._working

    def _open(self, now: float) -> list[Order]:
        assert self.own
        return [self.own, self._invite(now)]

    def _invite(self, now: float) -> Show:
        assert self.own
        self.stage, self._until = Stage.OPEN, now + OPEN_SECONDS
        name, password = self.own.name, self.own.password
        lines = (
            Phrase("Join Carl’s own Wi-Fi, then choose yours on the page."),
            Phrase("Network: {name}", name=name),
            Phrase("Password: {password}", password=password),
            Phrase("If no page opens, go to {address}", address=f"http://{HOST}"),
        )
        code = f"WIFI:T:WPA;S:{name};P:{password};;"
        return Show(Invitation(code, lines, self.trouble), OPEN_SECONDS)

    def _give_up(self, reason: str) -> list[Order]:
        return [*self._end(), Show(Invitation("", news=reason), _SORRY_SECONDS)]

    def _end(self) -> list[Order]:
        self.stage, self.own = Stage.IDLE, None
        return [Close()]
