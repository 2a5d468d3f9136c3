"""A part of the display, and the way the picture is turned and enlarged to fill it."""

from dataclasses import dataclass

import pygame
from pygame import Rect, Surface


@dataclass(frozen=True, slots=True)
class Pane:
    frame: Rect
    #: Clockwise, in degrees.
    rotation: int
    zoom: int

    @property
    def upright_size(self) -> tuple[int, int]:
        width, height = (side // self.zoom for side in self.frame.size)
        return (height, width) if self.rotation % 180 else (width, height)

    def halves(self) -> tuple["Pane", "Pane"]:
        """One for this pane's reader and one for the reader opposite, each on their own side."""
        return self._half(self.rotation), self._half((self.rotation + 180) % 360)

    def copy(self, canvas: Surface, part: Rect, display: Surface) -> Rect:
        """Turn a part of an upright canvas onto the display, and return where it landed."""
        part = part.clip(canvas.get_rect())
        picture = canvas.subsurface(part)
        if self.rotation:
            picture = pygame.transform.rotate(picture, -self.rotation)
        if self.zoom > 1:
            picture = pygame.transform.scale_by(picture, self.zoom)
        right, below = canvas.width - part.right, canvas.height - part.bottom
        corners = (part.topleft, (below, part.left), (right, below), (part.top, right))
        left, top = corners[self.rotation // 90]
        return display.blit(picture, self.frame.move(left * self.zoom, top * self.zoom))

    def upright(self, point: tuple[float, float]) -> tuple[int, int]:
        """Where a point of the display lies on the canvas. Off this pane, it is off the canvas."""
        x, y = ((point[axis] - self.frame[axis]) // self.zoom for axis in (0, 1))
        right, below = self.frame.width // self.zoom - 1 - x, self.frame.height // self.zoom - 1 - y
        x, y = ((x, y), (y, right), (right, below), (below, x))[self.rotation // 90]
        return int(x), int(y)

    def _half(self, rotation: int) -> "Pane":
        width, height = self.frame.size
        size = (width // 2, height) if rotation % 180 else (width, height // 2)
        half = Rect(self.frame.topleft, size)
        # These two are read from the display's bottom and from its right.
        if rotation in (0, 270):
            half.bottomright = self.frame.bottomright
        return Pane(half, rotation, self.zoom)
