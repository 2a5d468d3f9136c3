"""The last three lines of talk, very large."""

from pygame import Rect, Surface

from carl_kiosk.screen.direction import is_right_to_left
from carl_kiosk.screen.fit import LATIN
from carl_kiosk.screen.look import INK, SOFT, Look

_LINES = 3
#: The size leaves room for about this many letters in a line.
_LETTERS_A_LINE = 24
_LETTER_WIDTH = 0.5


def draw_captions(canvas: Surface, look: Look, captions: tuple[str, ...], area: Rect) -> None:
    """From the left and at one size, so that words stay put as more arrive."""
    by_width = area.width / (_LETTERS_A_LINE * _LETTER_WIDTH)
    size = max(1, int(min(by_width, area.height / (_LINES * sum(LATIN)))))
    lines = [
        (line, INK if at == len(captions) - 1 else SOFT)
        for at, text in enumerate(captions)
        for line in look.typeface.wrap(text, area.width, size)
    ][-_LINES:]
    pitch = LATIN.pitch(size)
    for row, (line, colour) in enumerate(lines, -len(lines)):
        picture = look.text(line, colour, (area.width, pitch), size, smallest=size // 2)
        left = area.right - picture.width if is_right_to_left(line) else area.left
        canvas.blit(picture, (left, area.bottom + row * pitch))
