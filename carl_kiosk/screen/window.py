"""The screen on pygame: a window on a desktop, or the whole display of a Pi."""

import logging
import math
import os
import sys
import time
from pathlib import Path

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import Event, Lifted, PairingWanted, Pressed, Quit, Touched
from carl_kiosk.core.scene import Choice, Scene
from carl_kiosk.screen.look import GROUND
from carl_kiosk.screen.painter import Painter
from carl_kiosk.screen.pane import Pane
from carl_kiosk.screen.typeface import Typeface

log = logging.getLogger(__name__)

_WINDOW_SIZE = (960, 576)
#: A display with a longer side is drawn at a half or a third, and enlarged.
_MAX_SIDE_PX = 2560
#: Fingers that land this close together are one tap.
_ONE_TAP_SECONDS = 0.25

#: With no display SDL falls back on one of these, and draws to nowhere without complaint.
_BLIND_DRIVERS = ("offscreen", "dummy", "evdev")
_KEYS: dict[int, Event] = {
    pygame.K_SPACE: Pressed(),
    pygame.K_p: PairingWanted(),
    pygame.K_q: Quit(),
    pygame.K_ESCAPE: Quit(),
}
_REPAINT_EVENTS = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.RENDER_DEVICE_RESET)


class Window:
    """`rotation` turns the picture clockwise, in degrees. The margin is kept on every side.
    With `both_sides`, half of the display shows the picture and the other half shows it turned.

    Raises Fault if there is no display, and Mistake if the font cannot be read.
    """

    trouble: str | None = None

    def __init__(
        self,
        *,
        fullscreen: bool,
        rotation: int,
        margin_percent: float,
        font: Path | None,
        both_sides: bool = False,
        large_print: bool = False,
    ) -> None:
        self._rotation = rotation
        self._both_sides = both_sides
        self._large_print = large_print
        self._margin = margin_percent / 100
        self._typeface = Typeface(font)
        self._touched_at = -math.inf
        self._finger: int | None = None
        #: Whether the display has lost its picture, and needs all of it again.
        self._spoiled = True
        try:
            _start_driver()
            display = _open_display(fullscreen)
        except pygame.error as error:
            self.close()
            raise Fault(f"Carl cannot open a screen: {error}.") from error
        log.info("The screen is %dx%d, on %s", *display.size, pygame.display.get_driver())
        self._lay_out(display)

    @property
    def moving(self) -> bool:
        return self._painter.moving

    def show(self, scene: Scene, now: float) -> None:
        display = pygame.display.get_surface()
        if display is None:
            raise pygame.error("the display is gone")
        if display.size != self._size:
            self._lay_out(display)
        changed = self._painter.paint(scene, now)
        if self._spoiled:
            self._spoiled = False
            display.fill(GROUND)
            self._copy(self._painter.canvas.get_rect(), display)
            pygame.display.flip()
        elif changed:
            pygame.display.update(self._copy(changed, display))

    def inputs(self) -> list[Event]:
        events: list[Event] = []
        for event in pygame.event.get():
            if event.type in _REPAINT_EVENTS:
                self._spoiled = True
            elif found := self._input(event):
                events.append(found)
        return events

    def close(self) -> None:
        pygame.display.quit()

    def _lay_out(self, display: Surface) -> None:
        self._size = display.size
        left, top = (round(side * self._margin) for side in display.size)
        frame = display.get_rect().inflate(-2 * left, -2 * top)
        # Not pygame.SCALED, which crops the picture on an X display with no window manager.
        whole = Pane(frame, self._rotation, zoom=math.ceil(max(display.size) / _MAX_SIDE_PX))
        self._panes = whole.halves() if self._both_sides else (whole,)
        size = self._panes[0].upright_size
        self._painter = Painter(size, self._typeface, large_print=self._large_print)
        self._spoiled = True

    def _copy(self, part: Rect, display: Surface) -> list[Rect]:
        return [pane.copy(self._painter.canvas, part, display) for pane in self._panes]

    def _input(self, event: pygame.Event) -> Event | None:
        match event.type:
            case pygame.QUIT:
                return Quit()
            case pygame.KEYDOWN:
                return _KEYS.get(event.key)
            # SDL may report a touch a second time, as a click.
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT and not event.touch:
                return Touched(self._choice_at(event.pos))
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and not event.touch:
                return Lifted(self._choice_at(event.pos))
            case pygame.FINGERDOWN:
                before, self._touched_at = self._touched_at, time.monotonic()
                if self._touched_at - before > _ONE_TAP_SECONDS:
                    self._finger = event.finger_id
                    return Touched(self._choice_under(event))
            case pygame.FINGERUP if event.finger_id == self._finger:
                self._finger = None
                return Lifted(self._choice_under(event))
        return None

    def _choice_under(self, finger: pygame.Event) -> Choice | None:
        return self._choice_at((finger.x * self._size[0], finger.y * self._size[1]))

    def _choice_at(self, point: tuple[float, float]) -> Choice | None:
        choices = (self._painter.choice_at(pane.upright(point)) for pane in self._panes)
        return next(filter(None, choices), None)


def _start_driver() -> None:
    # SDL would turn SIGTERM and SIGINT into events of its own.
    os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"
    asked = os.environ.get("SDL_VIDEODRIVER", "").lower()
    if sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        # There can be no Wayland, and its library would print an error if SDL tried it.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,kmsdrm,offscreen")
    pygame.display.init()
    driver = pygame.display.get_driver().lower()
    if driver in _BLIND_DRIVERS and driver != asked:
        raise pygame.error("no display is connected")
    if driver == "x11":
        # X shows plain pixels itself. SDL would go through OpenGL, whose libraries take 90 MB.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    if driver == "kmsdrm":
        # Where libGL is missing, SDL's first choice gives a black screen and no error.
        os.environ.setdefault("SDL_RENDER_DRIVER", "opengles2")
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "opengles2")


def _open_display(fullscreen: bool) -> Surface:
    pygame.display.set_caption("Carl")
    if not fullscreen:
        return pygame.display.set_mode(_WINDOW_SIZE, pygame.RESIZABLE)
    display = pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
    pygame.mouse.set_visible(False)
    return display
