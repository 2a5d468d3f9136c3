"""What Carl says to systemd: that it is up and alive, and what it needs done as root."""

import logging
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase

log = logging.getLogger(__name__)

#: Well inside any sensible WatchdogSec, even when a frame is slow.
_FEED_SECONDS = 1.0
_POWER_OFF_SECONDS = 30.0
#: A unit that is waited for has a shorter TimeoutStartSec, and the phone waits a little longer.
_START_SECONDS = 80.0
#: As in setup/layout.sh.
PROGRAM = Path("/opt/carl")


def is_service() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def is_appliance() -> bool:
    """Whether this is the Carl that the installer made, and so has the units in systemd/."""
    return Path(sys.prefix).is_relative_to(PROGRAM)


def notify(news: str) -> None:
    """One datagram, as in sd_notify(3). Outside a service it does nothing."""
    if not is_service():
        return
    address = os.environ["NOTIFY_SOCKET"]
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as line:
            line.sendto(news.encode(), f"\0{address[1:]}" if address[0] == "@" else address)
    except OSError as error:
        log.debug("systemd did not take %s: %s", news, error)


class Watchdog:
    """Fed by the main loop, which ends as soon as a worker dies or hangs."""

    def __init__(self) -> None:
        self._due = 0.0

    def feed(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + _FEED_SECONDS
            notify("WATCHDOG=1")


def power_off() -> None:
    """Raises Fault if the system refuses."""
    if not succeeds("systemctl", "poweroff", "--no-ask-password", seconds=_POWER_OFF_SECONDS):
        raise Fault(Phrase("Carl could not switch the power off."))


def start(unit: str, wait: bool) -> None:
    """Carl's one way to root: a unit that systemd/50-carl.rules lets it start.

    Raises Fault if the system refuses, or if a unit that is waited for fails.
    """
    options = ["--no-ask-password", *([] if wait else ["--no-block"])]
    if not succeeds("systemctl", "start", *options, unit, seconds=_START_SECONDS):
        raise Fault(Phrase("Carl could not do that. Restart it and try again."))


def succeeds(*command: str, seconds: float) -> bool:
    """Run one of the system's own commands. A failure is logged."""
    try:
        subprocess.run(command, check=True, timeout=seconds)
    except (OSError, subprocess.SubprocessError) as error:
        log.warning("%s", error)
        return False
    return True
