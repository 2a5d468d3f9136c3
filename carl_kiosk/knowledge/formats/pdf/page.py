"""What is on a page. Distances are in points, from the top left as the text is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from carl_kiosk.knowledge.formats.blocks import Table

#: No text but a browser's date and address is printed so near to the edge, in points.
_EDGE = 32


@dataclass(slots=True, eq=False)
class Piece:
    """Words that follow one another on a line, or a table that is already made out."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float
    is_bold: bool
    #: Its turn in the drawing, which most programs do in reading order.
    order: int
    #: Whether a bullet or a number stood apart before it.
    is_item: bool = False
    table: Table | None = None
    #: Of a line, the texts that stood apart on it. It may be a row whose table is on another page.
    parts: tuple[str, ...] = ()


class Rule(NamedTuple):
    """A line that is drawn across or down."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Page:
    height: float
    #: Whether it is a picture, with no more text than a scanner stamps on it.
    is_scan: bool
    pieces: list[Piece]
    across: list[Rule]
    down: list[Rule]


def is_at_edge(piece: Piece, height: float) -> bool:
    return not _EDGE < (piece.top + piece.bottom) / 2 < height - _EDGE


def room_to_start(line: Piece) -> float:
    """What its first word would have needed at the end of the line above."""
    return (line.right - line.left) * (len(line.text.split()[0]) + 1) / len(line.text) + line.size


def bands(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """Those that are side by side, from the top down and each from the left."""
    found: list[list[Piece]] = []
    bottom = 0.0
    for piece in sorted(pieces, key=lambda each: each.top):
        if not found or piece.top > bottom - 0.3 * piece.size:
            found.append([])
            bottom = piece.bottom
        found[-1].append(piece)
        bottom = max(bottom, piece.bottom)
    return [sorted(band, key=lambda each: each.left) for band in found]


def line_of(band: list[Piece]) -> Piece:
    if len(band) == 1:
        return band[0]
    return Piece(
        " ".join(each.text for each in band),
        band[0].left,
        max(each.right for each in band),
        min(each.top for each in band),
        max(each.bottom for each in band),
        max(band, key=lambda each: len(each.text)).size,
        all(each.is_bold for each in band),
        band[0].order,
        band[0].is_item,
        parts=tuple(each.text for each in band),
    )
