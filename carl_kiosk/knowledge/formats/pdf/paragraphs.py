"""Lines as paragraphs and headings, across the ends of columns and pages."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise

from carl_kiosk.knowledge.formats import wrapping
from carl_kiosk.knowledge.formats.blocks import (
    LEAST_HEADING,
    MARKER,
    Block,
    Cell,
    Heading,
    Paragraph,
    Table,
    is_ended,
)
from carl_kiosk.knowledge.formats.pdf.page import Piece, room_to_start
from carl_kiosk.knowledge.passage import sentences

#: A line with fewer characters was ended by its writer, unless other lines are as wide.
_FULL_LINE = 45
_LONGEST_HEADING = 120
#: How many captions or boxes a sentence may be interrupted by.
_MOST_SKIPPED = 3
#: In points. Columns are further apart.
_DEEPEST_INDENT = 130


@dataclass(slots=True)
class _Line:
    piece: Piece
    page: int
    #: Of its column.
    left: float
    right: float
    #: Whether its column is known to be that wide, as other lines reach as far.
    is_measured: bool
    opens_column: bool
    #: Whether it is in a box that the text flows round.
    is_inset: bool


class Typesetting:
    def __init__(self, body_size: float, known: set[str]) -> None:
        self._body_size = body_size
        self._known = known
        #: From one line of a paragraph to the next, as a multiple of the size of the type.
        self._leading = 1.5

    def blocks(self, pages: list[list[list[Piece]]]) -> list[Block]:
        lines = [
            line
            for at, page in enumerate(pages)
            for before, run in pairwise([page[0], *page] if page else [])
            for line in _placed(run, at, before)
        ]
        # A page may hold nothing but inner items, which must keep their depth.
        margins = sorted({line.left for line in lines})
        for line in lines:
            line.left = margins[bisect(margins, line.left - _DEEPEST_INDENT)]
        for line, other in chain(pairwise(lines), pairwise(reversed(lines))):
            table, parts = other.piece.table, line.piece.parts
            if table and line.page != other.page and len(parts) == len(table.rows[0]):
                line.piece.table = Table([[Cell(text, line.piece.is_bold) for text in parts]])
        steps = Counter(
            round(_step(above, line), 1)
            for above, line in pairwise(lines)
            if line.piece.text[:1].islower() and above.piece.text and _is_full(above, line)
            if not line.opens_column
        )
        self._leading = max(steps, key=steps.__getitem__, default=self._leading)
        groups: list[list[_Line]] = []
        for line in lines:
            if (group := self._continued(groups, line)) is None:
                groups.append(group := [])
            group.append(line)
        sizes = sorted({x[0].piece.size for x in groups if self._is_heading(x)}, reverse=True)
        blocks: list[Block] = []
        for group in groups:
            first = group[0]
            if first.piece.table:
                _add_table(blocks, first.piece.table, first.page)
            elif self._is_heading(group):
                level = min(sizes.index(first.piece.size) + 1, LEAST_HEADING - 1)
                blocks.append(Heading(self._text(group), level, first.page))
            else:
                blocks += self._paragraphs(group)
        return blocks

    def _continued(self, groups: list[list[_Line]], line: _Line) -> list[_Line] | None:
        if line.piece.table or line.piece.is_item or not groups:
            return None
        if self._goes_on(groups[-1], line):
            return groups[-1]
        if line.piece.text[0].islower() and not MARKER.match(line.piece.text):
            for group in groups[: -_MOST_SKIPPED - 2 : -1]:
                last = group[-1]
                if last.piece.size == line.piece.size and not (last.piece.table or last.is_inset):
                    is_cut = not is_ended(last.piece.text) and _is_full(last, line)
                    return group if is_cut and group is not groups[-1] else None
        return None

    def _goes_on(self, group: list[_Line], line: _Line) -> bool:
        last, above, below = group[-1], group[-1].piece, line.piece
        is_resized = abs(above.size - below.size) > 0.06 * below.size
        if above.table or is_resized or last.is_inset != line.is_inset:
            return False
        is_full, is_lower = _is_full(last, line), below.text[0].islower()
        is_open = not is_ended(above.text) and not above.text.endswith(":")
        is_cut = is_open and bool(wrapping.UNFINISHED.search(above.text[-20:]))
        in_list = bool(MARKER.match(group[0].piece.text))
        if MARKER.match(below.text) and (in_list or not (is_open and (is_full or is_cut))):
            return False
        if above.is_bold != below.is_bold and not (is_cut or (is_open and is_full and is_lower)):
            return False
        # Two short lines in lower case are a list.
        runs_on = is_lower and not (above.text[0].islower() and not is_full and len(group) == 1)
        if line.opens_column:
            return is_open and (is_cut or is_full or runs_on)
        step = _step(last, line)
        if step > self._leading + 0.25:
            return is_open and step < 2.7 and (is_cut or (is_full and is_lower))
        if in_list and below.left <= group[0].piece.left + 1:
            return is_open and (is_cut or is_lower)
        if is_open:
            return is_full or is_cut or runs_on
        return is_full and below.left < above.left + below.size / 2 + 30 * in_list

    def _is_heading(self, group: list[_Line]) -> bool:
        first = group[0].piece
        if first.table or first.size < 1.12 * self._body_size:
            return False
        is_short = sum(len(line.piece.text) for line in group) <= _LONGEST_HEADING
        return is_short and not group[-1].piece.text.endswith(".")

    def _paragraphs(self, group: list[_Line]) -> list[Paragraph]:
        """One for each page. A sentence belongs to the page on which it starts."""
        first, text = group[0], self._text(group)
        is_bold = all(line.piece.is_bold for line in group)
        indent = round(2 * (first.piece.left - first.left) / self._body_size)
        depth = 1 + indent if MARKER.match(text) else 0
        # A first line may be set in, and be no part of the item above.
        indent *= group[-1].piece.left - group[-1].left > 1
        if first.page == group[-1].page:
            return [Paragraph(text, depth, is_bold, first.page, indent)]
        pages: dict[int, list[str]] = {}
        lines, reached, start = iter(group), 0, 0
        for sentence in sentences(text):
            while reached <= start and (line := next(lines, None)):
                page, reached = line.page, reached + _letters(line.piece.text)
            pages.setdefault(page, []).append(sentence)
            start += _letters(sentence)
        return [Paragraph(" ".join(each), depth, is_bold, page) for page, each in pages.items()]

    def _text(self, group: list[_Line]) -> str:
        return wrapping.joined([line.piece.text for line in group], self._known)


def _letters(text: str) -> int:
    """A measure of length that joining lines leaves as it was."""
    return sum(map(str.isalnum, text))


def _placed(run: list[Piece], page: int, before: list[Piece]) -> list[_Line]:
    left, right = min(piece.left for piece in run), max(piece.right for piece in run)
    long = [x for x in run if x.right > right - 0.15 * (right - left) and len(x.text) > 12]
    is_measured = any(
        not is_ended(above.text) and below.text[:1].islower() and above in long
        for above, below in pairwise(run)
    )
    # A browser draws such a box first, though it stands to the right.
    is_beside = left > max(piece.right for piece in before)
    is_inset = is_beside and max(x.order for x in run) < min(x.order for x in before)
    return [_Line(x, page, left, right, is_measured, x is run[0], is_inset) for x in run]


def _step(above: _Line, line: _Line) -> float:
    return (line.piece.bottom - above.piece.bottom) / line.piece.size


def _is_full(above: _Line, line: _Line) -> bool:
    """Whether the next line's first word would not have fitted on it."""
    is_wide = above.is_measured or len(above.piece.text) >= _FULL_LINE
    return is_wide and above.piece.right + room_to_start(line.piece) > above.right


def _add_table(blocks: list[Block], table: Table, page: int) -> None:
    """One that opens a page goes on from one as wide that closed the page before."""
    table.pages = [page] * len(table.rows)
    last = blocks[-1] if blocks else None
    if (
        isinstance(last, Table)
        and last.pages[-1] < page
        and len(last.rows[0]) == len(table.rows[0])
    ):
        last.rows += table.rows
        last.pages += table.pages
    else:
        blocks.append(table)
