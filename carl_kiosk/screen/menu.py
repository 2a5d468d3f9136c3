"""What a long press shows: targets that fill the stage, for a finger of any size."""

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.scene import Choice
from carl_kiosk.core.wording import Phrase
from carl_kiosk.screen.look import AMBER, FAINT, GROUND, INK, Look

#: The words, their colour and the fill.
_TARGETS = {
    Choice.PAIR: (Phrase("Pair a phone"), GROUND, INK),
    Choice.SHUT_DOWN: (Phrase("Shut down"), GROUND, AMBER),
    Choice.CANCEL: (Phrase("Cancel"), INK, FAINT),
}


def draw_menu(
    canvas: Surface, look: Look, menu: tuple[Choice, ...], stage: Rect
) -> dict[Choice, Rect]:
    """Returns where each target is."""
    gap, is_row = look.gap_px, stage.width > 1.2 * stage.height
    pitch = ((stage.width if is_row else stage.height) + gap) // len(menu)
    side = max(0, pitch - gap)
    size = (side, stage.height) if is_row else (stage.width, side)
    box = (max(0, size[0] - 2 * gap), max(0, size[1] - gap))
    # One size for all, which is that of the longest.
    type_px = min(
        look.typeface.fit(look.say(_TARGETS[each][0]), box, smallest=1, largest=look.idle_px).size
        for each in menu
    )
    places = {}
    for index, choice in enumerate(menu):
        words, colour, fill = _TARGETS[choice]
        shift = (index * pitch, 0) if is_row else (0, index * pitch)
        place = places[choice] = Rect(stage.topleft, size).move(shift)
        pygame.draw.rect(canvas, fill, place, border_radius=gap)
        picture = look.text(words, colour, box, type_px, centred=True)
        canvas.blit(picture, picture.get_rect(center=place.center))
    return places
