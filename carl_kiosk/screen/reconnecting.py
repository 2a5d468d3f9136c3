"""The appliance's screen, which may come late, be unplugged or fail while Carl runs on."""

import logging
import math
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import pygame

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Event
from carl_kiosk.core.scene import Scene
from carl_kiosk.screen import Screen, drm

log = logging.getLogger(__name__)

#: SDL sends no event when a cable is pulled, so the connectors are read this often.
POLL_SECONDS = 0.5
#: An attempt to open the display holds up the main loop, so attempts are this far apart.
RETRY_SECONDS = 2.0

_CARD = "SDL_KMSDRM_DEVICE_INDEX"
_UNPLUGGED = "No screen is connected."
_NO_DRIVER = "The graphics driver has not loaded."


class ReconnectingScreen:
    """Holds a window whenever one can be had. `open_window` raises Fault when none can.

    A Mistake, such as a bad font, is endured too: the phone page must stay up to mend it with.
    """

    def __init__(
        self,
        open_window: Callable[[], Screen],
        connectors: Callable[[], list[drm.Connector]] = drm.connectors,
    ) -> None:
        self._open_window = open_window
        self._connectors = connectors
        self._window: Screen | None = None
        self.trouble: str | None = "The screen is not open yet."
        #: Whether Carl drives the connectors itself, as it does when there is no desktop.
        self._direct = _wants_kmsdrm()
        self._plugged: list[drm.Connector] = []
        self._poll_at = self._retry_at = -math.inf

    @property
    def moving(self) -> bool:
        return self._window is not None and self._window.moving

    def show(self, scene: Scene, now: float) -> None:
        if self._direct and now >= self._poll_at:
            self._poll(now)
        try:
            window = self._window or self._try_to_open(now)
            if window:
                window.show(self._without_own_trouble(scene), now)
                self._report(None)
        except (Fault, Mistake, pygame.error) as error:
            self._fail(error)

    def inputs(self) -> list[Event]:
        try:
            return self._window.inputs() if self._window else []
        except pygame.error as error:
            self._fail(error)
            return []

    def close(self) -> None:
        window, self._window = self._window, None
        if window:
            window.close()

    def _without_own_trouble(self, scene: Scene) -> Scene:
        """The scene without our "no screen" notice, which is stale once a window has opened."""
        is_own = scene.notice is not None and scene.notice == self.trouble
        return replace(scene, notice=None, urgent=False) if is_own else scene

    def _poll(self, now: float) -> None:
        self._poll_at = now + POLL_SECONDS
        connectors = self._connectors()
        plugged = [each for each in connectors if each.connected]
        if plugged != self._plugged:
            # The display was made for another socket, or for a screen of another size.
            self.close()
            self._plugged, self._retry_at = plugged, now
        if not plugged:
            self._report(_UNPLUGGED if connectors else _NO_DRIVER)

    def _try_to_open(self, now: float) -> Screen | None:
        if now < self._retry_at or (self._direct and not self._plugged):
            return None
        self._retry_at = now + RETRY_SECONDS
        with _on_card_of(self._plugged):
            self._window = self._open_window()
        if not self._direct and pygame.display.get_driver().lower() == "kmsdrm":
            self._direct = True
            self._plugged = [each for each in self._connectors() if each.connected]
        return self._window

    def _fail(self, error: Exception) -> None:
        self.close()
        self._report(
            f"The screen failed: {error}." if isinstance(error, pygame.error) else str(error)
        )

    def _report(self, trouble: str | None) -> None:
        if trouble and trouble != self.trouble:
            log.debug("%s Carl keeps trying.", trouble)
        self.trouble = trouble


def is_expected() -> bool:
    """Whether this is an appliance, where a screen that is missing now is likely to come."""
    return bool(os.environ.get("NOTIFY_SOCKET")) or _wants_kmsdrm()


def _wants_kmsdrm() -> bool:
    return os.environ.get("SDL_VIDEODRIVER", "").lower() == "kmsdrm"


@contextmanager
def _on_card_of(plugged: list[drm.Connector]) -> Iterator[None]:
    """Name the card, unless the owner has: SDL's own search can stop at one that only renders.

    https://github.com/libsdl-org/SDL/issues/13705
    """
    with ExitStack() as undo:
        if plugged and _CARD not in os.environ:
            os.environ[_CARD] = str(plugged[0].card)
            undo.callback(os.environ.pop, _CARD)
        yield
