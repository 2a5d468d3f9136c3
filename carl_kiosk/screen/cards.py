"""Views that take the whole stage for a while: the code for pairing, and a sitting's recap."""

from functools import lru_cache

import pygame
import segno
from pygame import Rect, Surface

from carl_kiosk.core.scene import Invitation, Recap
from carl_kiosk.core.wording import Phrase
from carl_kiosk.screen.look import INK, QUIET, SOFT, Look

#: The blank modules that a scanner needs round a code.
_QUIET_ZONE = 4
_SCAN = Phrase("Scan this with your phone")
_PRESS = Phrase("Press the button or tap the screen to listen again.")
_TAP = Phrase("Tap the screen to listen again.")


def draw_invitation(canvas: Surface, look: Look, invitation: Invitation, stage: Rect) -> None:
    title, *lines = filter(None, (invitation.news, _SCAN, *invitation.lines))
    if not invitation.url:
        heading = look.text(title, INK, stage.size, look.idle_px, centred=True)
        canvas.blit(heading, heading.get_rect(center=stage.center))
        return
    is_wide = stage.width > stage.height
    side = min(stage.height, stage.width // 2) if is_wide else min(stage.width, stage.height // 2)
    code = _code(invitation.url, max(1, side))
    place = code.get_rect(midleft=stage.midleft) if is_wide else code.get_rect(midtop=stage.midtop)
    canvas.blit(code, place)
    left = place.right + 2 * look.gap_px if is_wide else stage.left
    top = stage.top if is_wide else place.bottom + look.gap_px
    room = Rect(left, top, stage.right - left, stage.bottom - top)
    gap = look.gap_px * 2 // 3
    # The lines take the height that they need, and the heading has what is left.
    for size in range(look.small_px, 0, -1):
        pictures = [
            look.text(line, SOFT if row else INK, room.size, size) for row, line in enumerate(lines)
        ]
        spare = room.height - sum(each.height + gap for each in pictures)
        if spare >= 2 * size:
            break
    heading = look.text(title, INK, (room.width, spare), look.idle_px)
    _column(canvas, [heading, *pictures], room, gap)


def draw_recap(
    canvas: Surface, look: Look, recap: Recap, stage: Rect, *, button_works: bool
) -> None:
    gap = look.gap_px
    box = (stage.width, stage.height // (len(recap.lines) + 2) - gap)
    size = round(1.25 * look.small_px)
    pictures = [look.text(recap.heading, INK, box, look.idle_px)]
    pictures += [look.text(line, SOFT, box, size) for line in recap.lines]
    pictures.append(look.text(_PRESS if button_works else _TAP, QUIET, box, look.small_px))
    _column(canvas, pictures, stage, gap)


def _column(canvas: Surface, pictures: list[Surface], room: Rect, gap: int) -> None:
    top = room.centery - (sum(each.height + gap for each in pictures) - gap) // 2
    for picture in pictures:
        top = canvas.blit(picture, (room.left, top)).bottom + gap


@lru_cache(1)
def _code(url: str, side: int) -> Surface:
    """The QR code, dark on light and in whole pixels, since many phones read nothing else."""
    rows = [list(row) for row in segno.make_qr(url, error="l").matrix_iter(border=_QUIET_ZONE)]
    small = Surface((len(rows), len(rows)))
    for y, row in enumerate(rows):
        for x, is_dark in enumerate(row):
            small.set_at((x, y), "black" if is_dark else "white")
    return pygame.transform.scale_by(small, max(1, side // len(rows)))
