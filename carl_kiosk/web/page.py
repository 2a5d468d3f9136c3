"""Keeping the page served, on a thread of its own, wherever the settings say."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.network.hotspot import Pair
from carl_kiosk.appliance.network.worker import Network
from carl_kiosk.config.causes import cause_of
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.schema import Key
from carl_kiosk.config.settings import Keep, Settings
from carl_kiosk.core.commands import Command, Invite, ReportHeard, StopListening
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Faulted, Impact, Invited, Mended
from carl_kiosk.core.scene import Invitation
from carl_kiosk.core.wording import Phrase
from carl_kiosk.modes.registry import mode_of
from carl_kiosk.web.address import Address, leave_note
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.feed import Feed
from carl_kiosk.web.pairings import CODE_SECONDS
from carl_kiosk.web.site import Site

if TYPE_CHECKING:
    from carl_kiosk.web.certificate import CertificateStore
    from carl_kiosk.web.server import Server

log = logging.getLogger(__name__)

SWITCHED_OFF = Phrase("The phone page is switched off: [web] bind is empty.")
ONLY_HERE = Phrase("For a phone to reach it, set [web] bind = 0.0.0.0.")
BROWSER_WARNING = Phrase(
    "Your browser will warn “not private”. That is expected: Carl makes its own certificate. "
    "Tap Advanced or Show Details, and go on."
)
FINGERPRINT = Phrase("The certificate’s SHA-256 begins {digits}")
_TICK_SECONDS = 1.0
_CLOSE_SECONDS = 2.0
#: Neighbours of the default, so that the address is the same after a restart. Then any.
_SPARE_PORTS = 9
#: Where systemd/carl-portal.service sends what comes to port 80 on the hotspot.
_PORTAL = Address("127.0.0.1", 8224)


class Page:
    """An Output. Flask is loaded, and every socket handled, away from the main thread."""

    def __init__(
        self,
        bridge: Bridge,
        settle: Callable[[Saved], Settings],
        privacy: Callable[[Settings], str],
    ) -> None:
        """`settle` gives the settings as they would be with these saved, or raises Mistake."""
        self._bridge = bridge
        self._site = Site(bridge, Feed(), settle, privacy)
        self._server: Server | None = None
        self._portal: Server | None = None
        if systemd.is_appliance():
            self._site.network = Network(lambda news: bridge.inbox.post(news), self._invite)
        #: None while the page is for this computer alone.
        self._certificates: CertificateStore | None = None
        #: The addresses from which the server's was chosen.
        self._wanted: list[Address] = []
        self._trouble: str | None = None
        #: What was last said of it, and when: each reload starts with a clean screen.
        self._told: tuple[str | None, object] = (None, None)
        self._woken, self._invited, self._closed = (threading.Event() for _ in range(3))
        self._thread = threading.Thread(target=self._keep, name="web", daemon=True)
        self._thread.start()

    def __call__(self, command: Command, latency_s: float | None) -> None:
        settings = self._bridge.settings
        self._site.feed(command, latency_s)
        if isinstance(command, Invite):
            self._invited.set()
            self._woken.set()
        elif isinstance(command, ReportHeard) and (turn_of := mode_of(settings).timeline_turn):
            if settings.carl.quote and not command.is_private:
                self._site.feed.remark(turn_of(command.utterance, settings))
        elif isinstance(command, StopListening):
            self._site.feed.forget_remarks()
            if settings.history.keep is Keep.NOTHING:
                self._site.feed.forget_banners()

    @property
    def address(self) -> Address | None:
        return self._site.address

    def close(self) -> None:
        self._closed.set()
        self._woken.set()
        self._thread.join(_CLOSE_SECONDS)

    def _keep(self) -> None:
        try:
            while not self._closed.is_set():
                self._follow(self._bridge.settings)
                self._tell_trouble()
                if not self._bridge.settings.carl.quote:
                    self._site.feed.forget_remarks()
                if self._certificates:
                    self._certificates.refresh()
                if self._invited.is_set():
                    self._invited.clear()
                    self._offer_pairing()
                self._follow_hotspot()
                for server in filter(None, (self._server, self._portal)):
                    server.turn_away_dawdlers()
                if self._woken.wait(_TICK_SECONDS):
                    self._woken.clear()
        except Exception as error:  # noqa: BLE001 - raised again by the main thread
            self._bridge.inbox.post(error)
        finally:
            self._site.jobs.cancel_all()
            for part in (self._site.network, self._portal):
                if part:
                    part.close()
            self._stop()

    def _follow(self, settings: Settings) -> None:
        if (wanted := _choices(settings)) != self._wanted:
            self._stop()
            self._wanted, self._trouble = wanted, None
        if self._server:
            return
        for address in wanted:
            try:
                self._start(address)
            except OSError as error:
                self._trouble = Phrase(
                    "The phone page cannot use port {port} of {address}: {cause}.",
                    port=wanted[0].port,
                    address=address.bind,
                    cause=cause_of(error),
                )
            else:
                self._trouble = None
                return

    def _start(self, address: Address) -> None:
        # Cheroot's own error does not say plainly why.
        family = socket.AF_INET6 if ":" in address.bind else socket.AF_INET
        with socket.socket(family) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((address.bind, address.port))

        from carl_kiosk.web.application import application
        from carl_kiosk.web.certificate import CertificateStore
        from carl_kiosk.web.server import Server

        if not address.is_loopback:
            self._certificates = CertificateStore(self._site.state_dir, address.hosts())
        self._server = Server(address, application(self._site), self._certificates)
        leave_note(self._site.state_dir, self._server.address)
        self._site.address = self._server.address
        log.info("the phone page is at %s", " and ".join(self._server.address.urls()))

    def _stop(self) -> None:
        self._certificates = None
        if server := self._server:
            self._server = self._site.address = None
            leave_note(self._site.state_dir, None)
            self._site.feed.drop_readers()
            server.close()

    def _tell_trouble(self) -> None:
        before, self._told = self._told, (self._trouble, self._bridge.reloads)
        if self._trouble and self._told != before:
            self._bridge.post(Faulted("page", self._trouble, Impact.WORKED_AROUND))
        elif before[0] and not self._trouble:
            self._bridge.post(Mended("page"))

    def _offer_pairing(self) -> None:
        """Only a page that is served on every address would be on the hotspot's."""
        network, address = self._site.network, self.address
        if not (network and address and address.is_everywhere and network.offer_hotspot()):
            self._invite(Pair())

    def _follow_hotspot(self) -> None:
        is_wanted = self._site.network and self._site.network.hotspot.own
        if is_wanted and not self._portal:
            from carl_kiosk.web.portal import portal
            from carl_kiosk.web.server import Server

            # It is tried again at the next tick.
            with suppress(OSError):
                self._portal = Server(_PORTAL, portal(self._site), None)
        elif self._portal and not is_wanted:
            self._portal.close()
            self._portal = None

    def _invite(self, order: Pair) -> None:
        """The network's thread calls this too."""
        try:
            if not (address := self.address):
                raise Fault(self._trouble or SWITCHED_OFF)
            address = Address(order.host or address.bind, address.port)
            url = address.pairing_urls(self._site.pairings.invite())[0]
        except Fault as fault:
            self._bridge.post(Faulted("pairing", str(fault)))
            return
        if certificates := self._certificates:
            unbroken = certificates.current.fingerprint.replace(" ", "\N{NO-BREAK SPACE}")
            lines = (BROWSER_WARNING, *address.urls(), FINGERPRINT.format(digits=unbroken))
        else:
            lines = (*address.urls(), ONLY_HERE)
        self._bridge.post(Invited(Invitation(url, lines, order.news), CODE_SECONDS))


def _choices(settings: Settings) -> list[Address]:
    bind, port = settings.web.bind, settings.web.port
    if bind is None:
        return []
    is_named = Key("web", "port") in settings.origins
    ports = [port] if is_named else [*range(port, port + _SPARE_PORTS + 1), 0]
    return [Address(bind, each) for each in ports]
