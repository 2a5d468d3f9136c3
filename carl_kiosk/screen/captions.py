"""The last three lines of talk, very large."""

from pygame import Rect, Surface

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.screen.breaks import between_letters, between_words
from carl_kiosk.screen.fit import LATIN, clean
from carl_kiosk.screen.look import INK, SOFT, Look
from carl_kiosk.screen.typeface import Typeface

_LINES = 3
#: The size leaves room for about this many letters in a line.
_LETTERS_A_LINE = 24
_LETTER_WIDTH = 0.5
#: More of an utterance than this has scrolled away on any screen.
_LAST_CHARS = 600


class CaptionView:
    """Draws captions from the left at one size, so that words stay put as more arrive."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._wrapped = talk_cache(8)(wrap)

    def draw(self, canvas: Surface, captions: tuple[str, ...], area: Rect) -> None:
        typeface = self._look.typeface
        by_width = area.width / (_LETTERS_A_LINE * _LETTER_WIDTH)
        size = max(1, int(min(by_width, area.height / (_LINES * sum(LATIN)))))
        lines = [
            (line, INK if at == len(captions) - 1 else SOFT)
            for at, text in enumerate(captions)
            for line in self._wrapped(typeface, text, area.width, size)
        ][-_LINES:]
        pitch = LATIN.pitch(size)
        for row, (line, colour) in enumerate(lines, -len(lines)):
            block = typeface.fit(line, (area.width, pitch), smallest=size // 2, largest=size)
            picture = typeface.render(block, colour)
            left = area.right - picture.width if block.right_to_left else area.left
            canvas.blit(picture, (left, area.bottom + row * pitch))


def wrap(typeface: Typeface, text: str, width: int, size: int) -> list[str]:
    """The end of the text, in lines that are filled from the left."""
    text = clean(text[-_LAST_CHARS:])
    lines: list[str] = []
    while text:
        cut = _cut(typeface, text, width, size)
        lines.append(text[:cut].strip())
        text = text[cut:].lstrip()
    return lines


def _cut(typeface: Typeface, text: str, width: int, size: int) -> int:
    for breaks in (between_words, between_letters):
        ends = [end for end in (*breaks(text), len(text)) if end]
        measure = typeface.estimate
        if fitting := [end for end in ends if measure(text[:end].rstrip(), size) <= width]:
            return fitting[-1]
    return len(text)
