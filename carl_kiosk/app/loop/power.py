"""The worker that switches the Pi off."""

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.appliance import systemd
from carl_kiosk.core.commands import Command, PowerOff
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Faulted, StayedOn


class Power:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox

    def obey(self, command: Command) -> None:
        if isinstance(command, PowerOff):
            self._inbox.spawn("power", self._off)

    def close(self) -> None:
        pass

    def _off(self) -> None:
        try:
            systemd.power_off()
        except Fault as fault:
            self._inbox.post(StayedOn())
            self._inbox.post(Faulted("power", str(fault)))
