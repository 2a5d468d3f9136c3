"""The order in which a page is read: its columns, and the tables that have no rules."""

from collections.abc import Iterator
from itertools import accumulate, chain, groupby, pairwise, takewhile

from carl_kiosk.knowledge.formats.blocks import Cell, Table, is_ended
from carl_kiosk.knowledge.formats.pdf.grids import cell_of
from carl_kiosk.knowledge.formats.pdf.page import Piece, bands, line_of

#: From left to right.
_Span = tuple[float, float]
_Pieces = list[Piece]

#: Lines of prose have at least so many words, on average.
_PROSE_WORDS = 3.5
_DEEPEST = 6


def columns(pieces: _Pieces, known: set[str], depth: int = 0) -> list[_Pieces]:
    """Runs of whole lines and tables, in reading order. The lines of a run share their margins."""
    found: list[_Pieces] = [[]]
    for group in _groups(bands(pieces)):
        spans = _spans(group)
        if len(spans) == 1 or len(_baselines(group)) == 1 or depth > _DEEPEST:
            found[-1] += _lines(group)
        else:
            found += [*_side_by_side(group, spans, known, depth + 1), []]
    return [run for run in found if run]


def _groups(lines: list[_Pieces]) -> list[_Pieces]:
    """Bands that a gutter runs through, together. Any other band is alone."""
    groups: list[_Pieces] = []
    spans: list[_Span] = []
    for band in lines:
        if _keeps_gutter(spans, band):
            groups[-1] += band
            spans = _union([*spans, *_spans(band)])
            continue
        group = list(band)
        if len(spans) > 1:
            # The first rows of a table may happen to fit the gutter of what is above it.
            rows = _rows(groups[-1])
            last = list(takewhile(lambda row: len(_spans(row)) > 1, reversed(rows)))
            if len(last) < len(rows) and _keeps_gutter(_spans(list(chain(*last))), band):
                groups[-1] = list(chain(*rows[: len(rows) - len(last)]))
                group += chain(*last)
        # One column may start higher than the other, and a cell higher than its row.
        while groups and _is_drawn_amid(groups[-1], group) and _spans(groups[-1] + group)[1:]:
            group = groups.pop() + group
        groups.append(group)
        spans = _spans(group)
    return groups


def _keeps_gutter(spans: list[_Span], band: _Pieces) -> bool:
    gutters = [(left[1], right[0]) for left, right in pairwise(spans)]
    left_open = pairwise(_union([*spans, *_spans(band)]))
    return any(a <= left[1] < right[0] <= b for left, right in left_open for a, b in gutters)


def _is_drawn_amid(above: _Pieces, below: _Pieces) -> bool:
    return max(piece.order for piece in above) > min(piece.order for piece in below)


def _side_by_side(
    group: _Pieces, spans: list[_Span], known: set[str], depth: int
) -> Iterator[_Pieces]:
    rows = _rows(group)
    is_prose = _is_prose(group, spans)
    if len(rows) == 1 and _is_drawn_by_column(group, spans):
        rows = bands(group)
    if len(rows) == 1 or (is_prose and all(len(_baselines(row)) == 1 for row in rows)):
        for span in spans:
            yield from columns(_within(group, span), known, depth)
        return
    rows = _with_wrapped_lines(rows, spans)
    runs = [
        list(run)
        for _, run in groupby(rows, key=lambda row: len(_spans(row)) > 1 and not _is_tall(row))
    ]
    if len(runs) > 1 and any(len(_spans(row)) > 1 for row in rows):
        for run in runs:
            is_table = len(_spans(run[0])) > 1 and not _is_tall(run[0])
            for part in [list(chain(*run))] if is_table else run:
                yield from columns(part, known, depth)
    elif is_prose or _is_tall(rows[0]) or len(_spans(rows[0])) == 1:
        for row in rows:
            yield from columns(row, known, depth)
    else:
        yield [_table(_with_merged(_unbound(rows)), known)]


def _rows(group: _Pieces) -> list[_Pieces]:
    """Cut wherever all that is above was drawn before all that is below.

    That is between the rows of a table, and nowhere in columns of prose.
    """
    lines = bands(group)
    latest = list(accumulate((max(x.order for x in band) for band in lines), max))
    earliest = list(accumulate((min(x.order for x in band) for band in lines[::-1]), min))[::-1]
    rows = [list(lines[0])]
    for at, band in enumerate(lines[1:]):
        if latest[at] < earliest[at + 1]:
            rows.append([])
        rows[-1] += band
    return rows


def _with_wrapped_lines(rows: list[_Pieces], spans: list[_Span]) -> list[_Pieces]:
    """The later lines of a row's last cell are drawn after all the rest, as a new row would be."""
    found = [rows[0]]
    for row in rows[1:]:
        above, first = found[-1], row[0]
        is_close = first.top - max(piece.bottom for piece in above) < 0.6 * first.size
        is_last = first.left > max(piece.left for piece in above) - 3 * first.size
        goes_on = len(_spans(row)) == 1 and first.left > spans[0][1] and is_last
        if is_close and goes_on and len(_spans(above)) > 1:
            found[-1] = above + row
        else:
            found.append(row)
    return found


def _unbound(rows: list[_Pieces]) -> list[_Pieces]:
    """A merged cell binds rows into one. Each starts where the drawing turns back, lower down."""
    found: list[_Pieces] = []
    for row in rows:
        first, *rest = sorted(row, key=lambda each: each.order)
        found.append([first])
        for piece in rest:
            if piece.right < found[-1][-1].left:
                if found[1:] and all(each.right < found[-1][0].left for each in found[-2]):
                    # So far it has only the merged cells that end the row above.
                    found[-2:] = [found[-2] + found[-1], []]
                elif piece.top > _extent(found[-1])[0] + piece.size / 2:
                    found.append([])
            found[-1].append(piece)
    return found


def _with_merged(rows: list[_Pieces]) -> list[_Pieces]:
    """A merged cell is drawn with its first row. Its last is the one that it reaches down to, or
    the one that leaves it in the middle.
    """
    found = [list(row) for row in rows]
    for at, row in enumerate(rows):
        cells = {span: _extent(_within(row, span)) for span in _spans(row)}
        for (left, right), (top, bottom) in cells.items():
            # A spreadsheet sets each cell at the foot of its row.
            is_at_foot = any(a < top - 1 and abs(b - bottom) < 1 for a, b in cells.values())
            middling_end, last = bottom + top - _extent(row)[0], at
            for number, below in enumerate(rows[at + 1 :], at + 1):
                if any(piece.left < right and left < piece.right for piece in below):
                    break
                start, end = _extent(below)
                if start < bottom - 2 or (abs(end - middling_end) < 2 and not is_at_foot):
                    last = number
            for below in found[at + 1 : last + 1]:
                below += _within(row, (left, right))
    return found


def _is_tall(row: _Pieces) -> bool:
    """Whether it is columns of their own, and no row of a table."""
    spans = _spans(row)
    is_deep = len(spans) > 1 and sum(len(bands(_within(row, span))) > 2 for span in spans) > 1
    return any(piece.table for piece in row) or (is_deep and _is_prose(row, spans))


def _is_prose(group: _Pieces, spans: list[_Span]) -> bool:
    for span in spans:
        lines = [line_of(band).text for band in bands(_within(group, span))]
        if sum(len(line.split()) for line in lines) < _PROSE_WORDS * len(lines):
            return False
        if len(lines) > 2 and all(map(is_ended, lines)):
            return False
    texts = [piece.text for piece in group if piece.text]
    return 5 * sum(text[0].islower() for text in texts) >= len(texts)


def _is_drawn_by_column(group: _Pieces, spans: list[_Span]) -> bool:
    """Whether it is a table after all: full rows, and a column of bare figures."""
    lines = bands(group)
    has_figures = any(
        all(not any(map(str.isalpha, piece.text)) for piece in _within(group, span)[1:])
        for span in spans
    )
    return has_figures and len(lines) > 1 and all(len(band) == len(spans) for band in lines)


def _table(rows: list[_Pieces], known: set[str]) -> Piece:
    # A heading that spans two columns would hide the gutter between them.
    most = max(len(_spans(row)) for row in rows)
    fullest = _spans([piece for row in rows if len(_spans(row)) == most for piece in row])
    pieces = list(chain(*rows))
    spans = _with_headings(max(_spans(pieces), fullest, key=len), rows)
    grid = []
    for row in rows:
        held: dict[tuple[int, ...], _Pieces] = {}
        for span in _spans(row):
            overlaps = [min(span[1], right) - max(span[0], left) for left, right in spans]
            covered = tuple(at for at, overlap in enumerate(overlaps) if overlap > 0)
            places = covered or (overlaps.index(max(overlaps)),)
            held.setdefault(places, []).extend(_within(row, span))
        cells = [Cell() for _ in spans]
        for places, inside in held.items():
            cell = cell_of(inside, known, spans[places[-1]][1] - spans[places[0]][0])
            cell.text = f"{cells[places[0]].text} {cell.text}".lstrip()
            for at in places:
                cells[at] = cell
        grid.append(cells)
    whole = line_of(sorted(pieces, key=lambda piece: piece.left))
    whole.text, whole.table = "", Table(grid)
    return whole


def _with_headings(spans: list[_Span], rows: list[_Pieces]) -> list[_Span]:
    """A spreadsheet sets a heading at the left of its column, and the figures at the right."""
    found = spans[:1]
    for span in spans[1:]:
        if _within(rows[0], span) or any(_within(x, found[-1]) and _within(x, span) for x in rows):
            found.append(span)
        else:
            found[-1] = found[-1][0], span[1]
    return found


def _lines(group: _Pieces) -> Iterator[Piece]:
    for band in bands(piece for piece in group if not piece.table):
        yield line_of(band)
    yield from (piece for piece in group if piece.table)


def _baselines(pieces: _Pieces) -> list[float]:
    found: list[float] = []
    for piece in sorted(pieces, key=lambda each: each.bottom):
        if not found or piece.bottom - found[-1] > 0.4 * piece.size:
            found.append(piece.bottom)
    return found


def _extent(pieces: _Pieces) -> tuple[float, float]:
    return min(piece.top for piece in pieces), max(piece.bottom for piece in pieces)


def _within(pieces: _Pieces, span: _Span) -> _Pieces:
    return [piece for piece in pieces if span[0] <= piece.left <= span[1]]


def _spans(pieces: _Pieces) -> list[_Span]:
    return _union([(piece.left, piece.right) for piece in pieces])


def _union(spans: list[_Span]) -> list[_Span]:
    found: list[_Span] = []
    for left, right in sorted(spans):
        if found and left < found[-1][1] + 2:
            found[-1] = found[-1][0], max(right, found[-1][1])
        else:
            found.append((left, right))
    return found
