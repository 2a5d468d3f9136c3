"""Fitting text to a box, as large as it will go. Knows no fonts: it is given a way to measure."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from carl_kiosk.screen.breaks import between_letters, between_words
from carl_kiosk.screen.direction import ISOLATORS, is_right_to_left

#: The width in pixels of one line of text at a size.
Measure = Callable[[str, int], int]

ELLIPSIS = "…"
#: These two bound the work of measuring. No screen can show more legibly.
MAX_CHARS = 2000
_MAX_LINE_CHARS = 160
#: More marks than this on one letter are no script's, and would pile into the line above.
MAX_MARKS = 5
#: Text with room to spare may shrink to this share of its size, if that saves a line.
_SAVING_A_LINE = 0.85

_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
_NO_BREAK_SPACES = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


class Extent(NamedTuple):
    """The room that a line takes on each side of its baseline, as shares of the size."""

    above: float
    below: float

    def pitch(self, size: int) -> int:
        """From one line to the next, in pixels."""
        return max(1, round(size * (self.above + self.below)))


LATIN = Extent(0.97, 0.25)


@dataclass(frozen=True, slots=True)
class Block:
    """Text broken into lines, at a size in pixels."""

    lines: tuple[str, ...]
    size: int
    extent: Extent
    right_to_left: bool

    @property
    def text(self) -> str:
        return " ".join(self.lines)

    @property
    def height(self) -> int:
        return len(self.lines) * self.extent.pitch(self.size)

    @property
    def baseline(self) -> int:
        """How far below the block's top the first line's baseline lies."""
        return round(self.size * self.extent.above)


def fit(
    text: str,
    width: int,
    height: int,
    measure: Measure,
    *,
    smallest: int,
    largest: int,
    extent: Extent = LATIN,
) -> Block:
    """The largest setting of any text that stays inside the box, in lines of even length.

    A word is split only if no size would hold it whole. What the smallest size cannot hold
    gives way to an ellipsis, and a box too small even for that stays empty.
    """
    text = clean(text)
    right_to_left = is_right_to_left(text)
    for breaks in (between_words, between_letters):
        paragraph = _Paragraph(text, breaks(text), measure, extent, right_to_left)
        block = paragraph.largest(width, height, range(largest, smallest - 1, -1))
        if block is None:
            continue
        if block.size == largest and len(block.lines) > 1:
            sizes = range(largest, max(smallest, round(_SAVING_A_LINE * largest)) - 1, -1)
            block = paragraph.largest(width, height, sizes, len(block.lines) - 1) or block
        return paragraph.balanced(block, width)
    return paragraph.cut_short(width, height, smallest)


def clean(text: str) -> str:
    """One paragraph that is safe to draw: no controls, lone surrogates or towers of accents."""
    kept: list[str] = []
    marks = 0
    for char in unicodedata.normalize("NFC", text[:MAX_CHARS]):
        category = unicodedata.category(char)
        if category == "Cs" or (category == "Cf" and char not in (*_JOINERS, *ISOLATORS)):
            continue
        marks = marks + 1 if _clings(char) else 0
        if category == "Cc" or (char.isspace() and char not in _NO_BREAK_SPACES):
            kept.append(" ")
        elif marks <= MAX_MARKS:
            kept.append(char)
    words = [word for word in "".join(kept).split(" ") if word.strip(_JOINERS)]
    return " ".join(words) + (ELLIPSIS if len(text) > MAX_CHARS else "")


@dataclass(frozen=True, slots=True)
class _Paragraph:
    text: str
    #: The places where a line may end, in order. The last is the end of the text.
    breaks: Sequence[int]
    measure: Measure
    extent: Extent
    right_to_left: bool

    def largest(
        self, width: int, height: int, sizes: range, max_lines: int = MAX_CHARS
    ) -> Block | None:
        """The text at the first of the falling sizes that holds all of it."""

        def at(size: int) -> Block | None:
            return self._whole(size, width, min(max_lines, height // self.extent.pitch(size)))

        first = bisect_left(sizes, True, key=lambda size: at(size) is not None)
        return at(sizes[first]) if first < len(sizes) else None

    def balanced(self, block: Block, width: int) -> Block:
        """Narrow the block for as long as it needs no more lines, which evens them out."""
        if len(block.lines) < 2:
            return block

        def at(narrower: int) -> Block | None:
            return self._whole(block.size, narrower, len(block.lines))

        return at(bisect_left(range(width), True, key=lambda w: at(w) is not None)) or block

    def cut_short(self, width: int, height: int, size: int) -> Block:
        lines, _ = self._wrap(size, width, height // self.extent.pitch(size))
        if not lines or self.measure(ELLIPSIS, size) > width:
            return self._block([], size)
        last = lines.pop()
        ends = reversed(between_letters(last))
        cuts = (last[:end] + ELLIPSIS for end in ends)
        cut = next((cut for cut in cuts if self.measure(cut, size) <= width), ELLIPSIS)
        return self._block([*lines, cut], size)

    def _block(self, lines: list[str], size: int) -> Block:
        return Block(tuple(lines), size, self.extent, self.right_to_left)

    def _whole(self, size: int, width: int, max_lines: int) -> Block | None:
        lines, rest = self._wrap(size, width, max_lines)
        return None if rest else self._block(lines, size)

    def _wrap(self, size: int, width: int, max_lines: int) -> tuple[list[str], str]:
        """Fill each line in turn. Returns the lines, and the text that found no room."""
        lines: list[str] = []
        start = 0
        while start < len(self.text) and len(lines) < max_lines:
            end = self._line_end(start, size, width)
            if end is None:
                break
            lines.append(self.text[start:end])
            start = end + self.text.startswith(" ", end)
        return lines, self.text[start:]

    def _line_end(self, start: int, size: int, width: int) -> int | None:
        first = bisect_right(self.breaks, start)
        last = bisect_right(self.breaks, start + _MAX_LINE_CHARS)
        beyond = bisect_right(
            self.breaks, width, first, last, key=lambda e: self.measure(self.text[start:e], size)
        )
        return self.breaks[beyond - 1] if beyond > first else None


def _clings(char: str) -> bool:
    """Whether this belongs to the letter before it."""
    return unicodedata.category(char).startswith("M") or char in _JOINERS
