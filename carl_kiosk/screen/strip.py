"""The strip along the bottom: whether Carl listens, how loud it is, and what leaves the device."""

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.scene import LEVEL_STEPS, Leaving, Scene, State
from carl_kiosk.screen.look import AMBER, FAINT, INK, QUIET, SOFT, Look

_STATES = {State.STARTING: "Starting", State.PAUSED: "Paused", State.LISTENING: "Listening"}
_LEAVING = {Leaving.NOTHING: "Nothing", Leaving.TEXT: "Text", Leaving.SOUND: "Sound"}


def draw_strip(canvas: Surface, look: Look, scene: Scene, row: Rect) -> None:
    size = look.strip_px
    listening = scene.state is State.LISTENING

    radius = round(0.36 * size)
    sign = Rect(row.left, row.centery - radius, 2 * radius + 1, 2 * radius + 1)
    _draw_sign(canvas, scene.state, sign)

    word = look.text(_STATES[scene.state], SOFT if listening else QUIET, row.size, size)
    left = sign.right + size // 2
    left = canvas.blit(word, word.get_rect(midleft=(left, row.centery))).right + size * 2 // 3
    if listening:
        left = _draw_meter(canvas, scene.level, (left, row.centery), size) + size * 2 // 3

    words = f"{_LEAVING[scene.leaving]} {'leaves' if listening else 'will leave'} this device"
    if scene.transcribing:
        words = f"Transcript kept · {words.removesuffix(' this device')}"
    is_exposed = scene.transcribing or scene.leaving is not Leaving.NOTHING
    colour = AMBER if listening and is_exposed else QUIET
    leaving = look.text(words, colour, (row.right - left, row.height), size)
    right = canvas.blit(leaving, leaving.get_rect(midright=row.midright)).left

    if scene.cents is not None:
        cost = look.text(_cost(scene.cents), QUIET, row.size, size)
        # It has only the room that the other words leave.
        if left + cost.width + size <= right:
            canvas.blit(cost, cost.get_rect(midright=(right - size, row.centery)))


def _cost(cents: int) -> str:
    return f"about ${cents / 100:.2f}" if cents else "under $0.01"


def _draw_sign(canvas: Surface, state: State, box: Rect) -> None:
    """A dot while listening, two bars while paused, a ring while starting."""
    radius = box.width // 2
    match state:
        case State.LISTENING:
            pygame.draw.aacircle(canvas, INK, box.center, radius)
        case State.STARTING:
            pygame.draw.aacircle(canvas, QUIET, box.center, radius, max(1, radius // 4))
        case State.PAUSED:
            width = round(box.width / 3)
            for left in (box.left, box.right - width):
                canvas.fill(QUIET, (left, box.top, width, box.height))


def _draw_meter(canvas: Surface, level: int, midleft: tuple[int, int], size: int) -> int:
    """Draw the level meter, whose lit steps are taller. Returns its right edge."""
    left, middle = midleft
    width = max(2, round(size / 7))
    for step in range(LEVEL_STEPS):
        lit = step < level
        half = round(size * (0.36 if lit else 0.14))
        canvas.fill(SOFT if lit else FAINT, (left, middle - half, width, 2 * half + 1))
        left += 2 * width
    return left - width
