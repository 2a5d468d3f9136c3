"""No screen at all. In a terminal, Enter stands in for the button."""

import os
import select

from carl_kiosk.core.events import Event, Pressed
from carl_kiosk.core.scene import Scene

_STDIN = 0


class Headless:
    moving = False
    trouble: str | None = None

    def show(self, scene: Scene, now: float) -> None:
        pass

    def inputs(self) -> list[Event]:
        if has_keyboard() and select.select([_STDIN], [], [], 0)[0] and os.read(_STDIN, 1024):
            return [Pressed()]
        return []

    def close(self) -> None:
        pass


def has_keyboard() -> bool:
    """Whether Carl is in its terminal's foreground. A background job that read it would stop."""
    try:
        return os.tcgetpgrp(_STDIN) == os.getpgrp()
    except OSError:
        return False
