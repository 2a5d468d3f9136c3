"""Whether the microphone is open, and what is sent out: in the strip, and on an empty stage.

From across a table, the words on a small screen cannot be read. A fill and a sign can.
"""

import io
from dataclasses import dataclass
from functools import lru_cache

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.scene import LEVEL_STEPS, Leaving, Scene, State
from carl_kiosk.core.signs import Sign
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.screen.look import AMBER, FAINT, GROUND, INK, QUIET, RED, SOFT, Look, blank
from carl_kiosk.screen.typeface import Colour


@dataclass(frozen=True, slots=True)
class _Badge:
    sign: Sign
    words: str
    ink: Colour
    #: Only what people should beware of is filled.
    fill: Colour | None = None


_MICROPHONE = {
    State.STARTING: _Badge(Sign.MICROPHONE_OFF, Phrase("Starting"), QUIET),
    State.PAUSED: _Badge(Sign.MICROPHONE_OFF, Phrase("Paused"), SOFT),
    State.LISTENING: _Badge(Sign.MICROPHONE, Phrase("Listening"), INK, RED),
}
#: Each with its words while listening, and while paused.
_LEAVING = {
    Leaving.NOTHING: (Sign.HOUSE, Phrase("Nothing is sent out"), Phrase("Nothing is sent out")),
    Leaving.TEXT: (Sign.TEXT_OUT, Phrase("Text is sent out"), Phrase("Text will be sent out")),
    Leaving.SOUND: (Sign.SOUND_OUT, Phrase("Sound is sent out"), Phrase("Sound will be sent out")),
}


def draw_strip(canvas: Surface, look: Look, scene: Scene, strip: Rect) -> None:
    row = strip.move_to(height=look.badge_px)
    gap = row.height // 3
    width = row.width if look.stacks_badges else row.width * 9 // 20
    state = _picture(look, _MICROPHONE[scene.state], (width, row.height))
    left = canvas.blit(state, row).right + gap
    # What will be sent out is not known until the engines are built.
    if scene.state is State.STARTING:
        return
    if look.stacks_badges:
        leaving, right = _picture(look, _leaving(scene), row.size), row.right
        canvas.blit(leaving, leaving.get_rect(bottomleft=strip.bottomleft))
    else:
        leaving = _picture(look, _leaving(scene), (row.right - left, row.height))
        right = canvas.blit(leaving, leaving.get_rect(topright=row.topright)).left - gap
    if look.large_print:
        return
    # These two have only the room that the badges leave.
    if scene.state is State.LISTENING:
        meter = _meter(scene.level, look.strip_px)
        if left + meter.width <= right:
            left = canvas.blit(meter, meter.get_rect(midleft=(left, row.centery))).right + gap
    if scene.cents is not None:
        cost = look.text(_cost(scene.cents), QUIET, row.size, look.strip_px)
        if left + cost.width <= right:
            canvas.blit(cost, cost.get_rect(midright=(right, row.centery)))


def draw_open_microphone(canvas: Surface, scene: Scene, stage: Rect) -> None:
    """The strip's two signs, large enough for a guest who has just come in."""
    is_wide = stage.width > stage.height
    side = max(0, min(min(stage.size) // 2, max(stage.size) // 3))
    step = pygame.Vector2((1, 0) if is_wide else (0, 1)) * side * 0.68
    for badge, way in ((_MICROPHONE[scene.state], -1), (_leaving(scene), 1)):
        centre = stage.center + way * step
        # Rings, since discs of this size would glare through a whole meal.
        pygame.draw.aacircle(canvas, badge.fill or FAINT, centre, side / 2, max(1, side // 14))
        sign = _sign(badge.sign, INK if badge.fill else badge.ink, side * 9 // 16)
        canvas.blit(sign, sign.get_rect(center=centre))


def _leaving(scene: Scene) -> _Badge:
    sign, now, later = _LEAVING[scene.leaving]
    is_listening = scene.state is State.LISTENING
    words: str = now if is_listening else later
    if scene.transcribing:
        words = joined(Phrase("Transcript kept"), words, by=". ")
    if not is_listening:
        return _Badge(sign, words, QUIET)
    if scene.leaving is Leaving.SOUND:
        return _Badge(sign, words, GROUND, AMBER)
    is_exposed = scene.transcribing or scene.leaving is Leaving.TEXT
    return _Badge(sign, words, AMBER if is_exposed else SOFT)


def _picture(look: Look, badge: _Badge, box: tuple[int, int]) -> Surface:
    """As high as the box, and no wider."""
    room, height = max(0, box[0]), box[1]
    sign = _sign(badge.sign, badge.ink, height * 3 // 4)
    pad, gap = height // 3 if badge.fill else 0, height // 6
    around = 2 * pad + sign.width + gap
    words = look.text(badge.words, badge.ink, (room - around, height), height * 5 // 9)
    picture = blank(min(room, around + words.width), height)
    if badge.fill:
        pygame.draw.rect(picture, badge.fill, picture.get_rect(), border_radius=height // 4)
    picture.blit(sign, sign.get_rect(midleft=(pad * 3 // 4, height // 2)))
    picture.blit(words, words.get_rect(midright=(picture.width - pad, height // 2)))
    return picture


@lru_cache(8)
def _sign(sign: Sign, colour: Colour, side: int) -> Surface:
    drawing = sign.svg("#{:02x}{:02x}{:02x}".format(*colour))
    return pygame.image.load_sized_svg(io.BytesIO(drawing.encode()), (max(1, side),) * 2)


def _cost(cents: int) -> str:
    if not cents:
        return Phrase("under $0.01")
    return Phrase("about ${dollars}.{cents:02}", dollars=cents // 100, cents=cents % 100)


def _meter(level: int, size: int) -> Surface:
    """The level meter, whose lit steps are taller."""
    width = max(2, round(size / 7))
    picture = blank((2 * LEVEL_STEPS - 1) * width, size | 1)
    for step in range(LEVEL_STEPS):
        lit = step < level
        half = size // 2 if lit else round(size * 0.14)
        bar = (2 * step * width, size // 2 - half, width, 2 * half + 1)
        picture.fill(SOFT if lit else FAINT, bar)
    return picture
