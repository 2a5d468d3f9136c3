"""The thread that carries out the hotspot's orders, since a radio takes many seconds over each."""

import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Concatenate, ParamSpec

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.network import manager, whereabouts
from carl_kiosk.appliance.network.hotspot import Close, Hotspot, Join, Open, Order, Pair, Scan, Show
from carl_kiosk.appliance.network.manager import Nearby, Refused
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Event, Invited

log = logging.getLogger(__name__)

_News = ParamSpec("_News")

_TICK_SECONDS = 2.0
#: For the phone to get its reply, before the network that carries it goes.
_REPLY_SECONDS = 1.5
#: None can be taken for another, and a phone's keyboard has them all without a shift.
_LETTERS = "abcdefghjkmnpqrstuvwxyz"


class Network:
    """Any thread may use it."""

    def __init__(
        self, post: Callable[[Event | Exception], None], pair: Callable[[Pair], None]
    ) -> None:
        #: To be read freely, and changed only through `tell`.
        self.hotspot = Hotspot()
        self.nearby: list[Nearby] = []
        self._post, self._pair = post, pair
        self._lock = threading.Lock()
        self._orders: queue.SimpleQueue[list[Order] | None] = queue.SimpleQueue()
        self._opened = ExitStack()
        threading.Thread(target=self._run, name="network", daemon=True).start()

    def tell(
        self,
        step: Callable[Concatenate[Hotspot, float, _News], list[Order]],
        /,
        *args: _News.args,
        **kwargs: _News.kwargs,
    ) -> None:
        with self._lock:
            if orders := step(self.hotspot, time.monotonic(), *args, **kwargs):
                self._orders.put(orders)

    def offer_hotspot(self) -> bool:
        """For a request to pair. False if there is a network to pair over, or no radio."""
        if not self.hotspot.own:
            try:
                with manager.connected() as system:
                    if system.addresses() or not system.has_radio():
                        return False
            except Fault:
                return False
        # A phone that remembered an earlier name would try its old password.
        name = f"Carl-{secrets.randbelow(9000) + 1000}"
        self.tell(Hotspot.ask, Open(name, "".join(secrets.choice(_LETTERS) for _ in range(12))))
        return True

    def scan(self) -> None:
        with manager.connected() as system:
            self.nearby = system.scan()

    def seen(self, name: str) -> Nearby | None:
        return next((each for each in self.nearby if each.name == name), None)

    def close(self) -> None:
        self._orders.put(None)

    def _run(self) -> None:
        try:
            with self._opened:
                while (orders := self._next()) is not None:
                    self._carry_out(orders)
        except Exception as error:  # noqa: BLE001 - raised again by the main thread
            self._post(error)

    def _next(self) -> list[Order] | None:
        with suppress(queue.Empty):
            return self._orders.get(timeout=_TICK_SECONDS)
        if self.hotspot.is_open:
            addresses: set[str] = set()
            with suppress(Fault), manager.connected() as system:
                addresses = system.addresses()
            self.tell(Hotspot.tick, addresses)
        return []

    def _carry_out(self, orders: list[Order]) -> None:
        try:
            for order in orders:
                self._obey(order)
        except Fault as fault:
            log.warning("The hotspot did not open: %s", fault)
            self.tell(Hotspot.failed)

    def _obey(self, order: Order) -> None:
        match order:
            case Scan():
                self.scan()
                with manager.connected() as system:
                    self.tell(Hotspot.scanned, bool(system.addresses()))
            case Open(name, password):
                systemd.start("carl-portal.socket", wait=True)
                with ExitStack() as opening:
                    system = opening.enter_context(manager.connected())
                    opening.enter_context(system.hotspot(name, password))
                    self._opened.push(opening.pop_all())
            case Close():
                self._opened.close()
            case Join():
                self._join(order)
            case Show(invitation, seconds):
                self._post(Invited(invitation, seconds))
            case Pair():
                self._pair(order)

    def _join(self, join: Join) -> None:
        time.sleep(_REPLY_SECONDS)
        self._opened.close()
        earlier = self.seen(join.name)
        try:
            if join.country:
                whereabouts.set_country(join.country)
            # As a hotspot the radio forgot what it had seen, and a country opens more channels.
            self.scan()
            with manager.connected() as system:
                system.join(join.name, join.password, self.seen(join.name) or earlier)
        except Fault as fault:
            reason = fault if isinstance(fault, Refused) else Refused(join.name)
            self.tell(Hotspot.refused, str(reason))
        else:
            self.tell(Hotspot.joined, join.name)
