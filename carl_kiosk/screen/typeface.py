"""The one place where text is measured and drawn."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import pygame

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.errors import Mistake
from carl_kiosk.screen.breaks import between_letters, between_words, clusters
from carl_kiosk.screen.direction import ISOLATORS, bare, is_right_to_left, levels, visual_order
from carl_kiosk.screen.fit import LATIN, Block, Extent, clean, fit
from carl_kiosk.screen.fonts import JAPANESE, Choice, Fonts, region_of

log = logging.getLogger(__name__)

Colour = tuple[int, int, int]

#: Words are measured once, at this size, and scaled: to open a font at each size tried is slow.
_GAUGE_PX = 64
#: Lines of other scripts have at least this much room, so that few words need more as they stream.
_ROOMY = Extent(1.05, 0.35)
_TALLEST = Extent(1.6, 1.0)
#: Between the ink of one line and the next, as a share of the size.
_CLEARANCE = 0.04
#: More of an utterance than this has scrolled away on any screen.
_LAST_CHARS = 600


@dataclass(frozen=True, slots=True)
class _Run:
    """Letters that are shaped together: of one font, one script and one direction."""

    text: str
    choice: Choice
    level: int


class Typeface:
    """A font at every size, with others for what it lacks. With no path, the best installed."""

    def __init__(self, path: Path | None = None) -> None:
        self._fonts = Fonts(path)
        self.path = self._fonts.main
        self._word_width = talk_cache(4096)(self._gauge_width)
        self._word_extent = talk_cache(1024)(self._gauge_extent)
        self._laid_out = talk_cache(16)(self._lay_out)
        self.wrap = talk_cache(64)(self._wrap)
        try:
            self._fonts.at(self.path, _GAUGE_PX, JAPANESE).size("Carl")
        except (OSError, ValueError, pygame.error) as error:
            raise Mistake(f"{self.path} is not a font that Carl can read.") from error
        log.debug("The typeface is %s", self.path)

    def fit(self, text: str, box: tuple[int, int], *, smallest: int, largest: int) -> Block:
        """The largest setting of any text that stays inside the box."""
        room, height = box
        extent = self._extent(clean(text))
        # A box that holds a line of Latin holds one of a taller script too.
        if height >= LATIN.pitch(smallest):
            smallest = max(1, min(smallest, int(height / sum(extent))))
        while True:
            block = fit(
                text,
                room,
                height,
                self.estimate,
                smallest=smallest,
                largest=largest,
                extent=extent,
            )
            # Hinting and kerning make the true width differ a little from the estimate.
            excess = self._width(block) - max(0, box[0])
            if excess <= 0:
                return block
            room = max(self.estimate(line, block.size) for line in block.lines) - excess

    def render(self, block: Block, colour: Colour, *, centred: bool = False) -> pygame.Surface:
        """The block on a clear ground, as wide as its longest line and exactly as high as it is."""
        picture = pygame.Surface((self._width(block), block.height), pygame.SRCALPHA)
        # Clear pixels have the text's colour too, or scaling would darken its edges.
        picture.fill((*colour, 0))
        region = region_of(block.text)
        share = 0.5 if centred else block.right_to_left
        for row, line in enumerate(self._laid_out(block)):
            left = int(share * (picture.width - sum(width for _, width in line)))
            baseline = row * block.extent.pitch(block.size) + block.baseline
            for run, width in line:
                if width:  # SDL refuses to draw a run of no width.
                    ink, rise = _draw(self._shaper(run, block.size, region), run.text, colour)
                    picture.blit(ink, (left, baseline - rise), None, pygame.BLEND_RGBA_MAX)
                left += width
        return picture

    def _wrap(self, text: str, width: int, size: int) -> list[str]:
        """The end of the text, in lines that are filled from the left."""
        text = clean(text[-_LAST_CHARS:])
        lines: list[str] = []
        while text:
            cut = self._cut(text, width, size)
            lines.append(text[:cut].strip())
            text = text[cut:].lstrip()
        return lines

    def _cut(self, text: str, width: int, size: int) -> int:
        for breaks in (between_words, between_letters):
            ends = [end for end in breaks(text) if end]
            if held := [end for end in ends if self.estimate(text[:end].rstrip(), size) <= width]:
                return held[-1]
        return len(text)

    def _width(self, block: Block) -> int:
        return max((sum(width for _, width in line) for line in self._laid_out(block)), default=0)

    def _lay_out(self, block: Block) -> list[list[tuple[_Run, int]]]:
        """Each line's runs from left to right, with their true widths."""
        region = region_of(block.text)
        paragraph = levels(block.text, block.right_to_left)
        lines = []
        start = 0
        for line in block.lines:
            runs = self._runs(line, paragraph[start : start + len(line)])
            ordered = [runs[at] for at in visual_order([run.level for run in runs])]
            lines.append([(run, self._advance(run, block.size, region)) for run in ordered])
            start += len(line) + 1
        return lines

    def _runs(self, line: str, line_levels: Sequence[int]) -> list[_Run]:
        letters = groupby(self._letters(line, line_levels), key=lambda letter: letter[1:])
        return [_Run("".join(letter[0] for letter in run), *key) for key, run in letters]

    def _letters(self, line: str, line_levels: Sequence[int]) -> Iterator[tuple[str, Choice, int]]:
        script, at = "Latn", 0
        for cluster in clusters(line):
            if cluster not in ISOLATORS:
                drawn, choice = self._fonts.choose(cluster, script)
                script = choice.script
                yield drawn, choice, line_levels[at]
            at += len(cluster)

    def _shaper(self, run: _Run, size: int, region: int) -> pygame.Font:
        font = self._fonts.at(run.choice.path, size, region)
        font.set_script(run.choice.script)
        font.set_direction(pygame.DIRECTION_RTL if run.level % 2 else pygame.DIRECTION_LTR)
        return font

    def _advance(self, run: _Run, size: int, region: int) -> int:
        return self._shaper(run, size, region).size(run.text)[0]

    def estimate(self, line: str, size: int) -> int:
        words = line.split(" ")
        width = sum(map(self._word_width, words)) + (len(words) - 1) * self._word_width(" ")
        return math.ceil(width * size / _GAUGE_PX)

    def _word_runs(self, word: str) -> list[_Run]:
        word = bare(word)
        return self._runs(word, levels(word, is_right_to_left(word)))

    def _gauge_width(self, word: str) -> int:
        return sum(self._advance(run, _GAUGE_PX, JAPANESE) for run in self._word_runs(word))

    def _extent(self, text: str) -> Extent:
        needs = [LATIN, *(self._word_extent(word) for word in text.split() if not word.isascii())]
        above, below = map(max, zip(*needs, strict=True))
        return Extent(min(above, _TALLEST.above), min(below, _TALLEST.below))

    def _gauge_extent(self, word: str) -> Extent:
        """How far a word's ink reaches. A font's own figure allows for its tallest stack."""
        above, below = LATIN
        for run in self._word_runs(word):
            if run.choice.path != self.path and any(map(str.isalpha, run.text)):
                above, below = max(above, _ROOMY.above), max(below, _ROOMY.below)
            if self._advance(run, _GAUGE_PX, JAPANESE):
                ink, rise = _draw(self._shaper(run, _GAUGE_PX, JAPANESE), run.text, (0, 0, 0))
                if bounds := ink.get_bounding_rect():
                    above = max(above, (rise - bounds.top) / _GAUGE_PX + _CLEARANCE)
                    below = max(below, (bounds.bottom - rise) / _GAUGE_PX + _CLEARANCE / 2)
        return Extent(above, below)


def _draw(font: pygame.Font, text: str, colour: Colour) -> tuple[pygame.Surface, int]:
    """A picture of the text, and how far down it the baseline lies."""
    ink = font.render(text, True, colour)
    rise = font.get_ascent()
    # SDL enlarges the picture for ink beyond the font's own line, and does not say on which side.
    if (extra := font.size(text)[1] - font.get_height()) > 0:
        bounds = ink.get_bounding_rect()
        if bounds.top <= 1:
            rise += extra if bounds.bottom < ink.height - 1 else extra // 2
    return ink, rise
