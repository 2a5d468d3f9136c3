"""Noticing that the saved settings have changed, whichever process changed them."""

import threading
from collections.abc import Callable
from pathlib import Path

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.config.saved import saved_path
from carl_kiosk.core.events import Reload

_POLL_SECONDS = 0.5


Stamp = tuple[int, int] | None


def stamp(state_dir: Path) -> Stamp:
    """Take it before reading the settings, or a save just after the reading would be missed."""
    try:
        status = saved_path(state_dir).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


class SettingsWatch:
    def __init__(
        self, state_dir: Path, since: Stamp, inbox: Inbox, is_outdated: Callable[[], bool]
    ) -> None:
        """`is_outdated` speaks for whatever else the settings rest on."""
        self._is_outdated = is_outdated
        self._closed = threading.Event()
        inbox.spawn("settings", lambda: self._watch(state_dir, since, inbox))

    def close(self) -> None:
        self._closed.set()

    def _watch(self, state_dir: Path, since: Stamp, inbox: Inbox) -> None:
        while not self._closed.wait(_POLL_SECONDS):
            if stamp(state_dir) != since or self._is_outdated():
                inbox.post(Reload())
                return
