"""Tables whose cells are ruled."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise

from carl_kiosk.english.words import FUNCTION_WORDS
from carl_kiosk.knowledge.formats import wrapping
from carl_kiosk.knowledge.formats.blocks import Cell, Table
from carl_kiosk.knowledge.formats.pdf.page import Page, Piece, Rule, bands, line_of, room_to_start

#: Lines that are nearer are one line. A browser rules each cell apart from its neighbour.
_NEAR = 4.0
#: A page with more is a map or a chart.
_MOST_RULES = 600


def with_tables(page: Page, known: set[str]) -> list[Piece]:
    """Its pieces, with one in place of all those in each table."""
    pieces, across, down = page.pieces, _merged(page.across), _merged(page.down)
    if len(across) + len(down) > _MOST_RULES:
        return pieces
    for rows, columns in sorted(_frames(across, down), key=lambda frame: len(frame[0])):
        xs = _places(rule.at for rule in columns)
        # A table that goes on over the page may be left open.
        ends = min(rule.start for rule in columns), max(rule.end for rule in columns)
        ys = _places([*(rule.at for rule in rows), *ends])
        xs = _places([*xs, min(rule.start for rule in rows), max(rule.end for rule in rows)])
        inside = [
            piece
            for piece in pieces
            if xs[0] < (piece.left + piece.right) / 2 < xs[-1]
            and ys[0] < (piece.top + piece.bottom) / 2 < ys[-1]
        ]
        if len(xs) < 3 or not inside or any(piece.table for piece in inside):
            continue
        if table := _table(inside, xs, ys, rows, columns, known):
            size, order = inside[0].size, inside[0].order
            whole = Piece("", xs[0], xs[-1], ys[0], ys[-1], size, False, order, table=table)
            taken = set(inside)
            pieces = [whole, *(piece for piece in pieces if piece not in taken)]
    return pieces


def cell_of(pieces: list[Piece], known: set[str], width: float = 0) -> Cell:
    """`width` is the room that its lines had, which tells a wrapped line from an ended one."""
    lines = [line_of(band) for band in bands(pieces)]
    if not lines:
        return Cell()
    paragraphs = [[lines[0].text]]
    for above, line in pairwise(lines):
        is_ended = above.right - above.left + room_to_start(line) < width
        has_figures = above.text[-1].isdigit() and line.text[0].isdigit()
        if is_ended or has_figures or line.is_item or _starts_afresh(above.text, line.text):
            paragraphs.append([])
        paragraphs[-1].append(line.text)
    text = "\n".join(wrapping.joined(each, known) for each in paragraphs)
    return Cell(text, all(line.is_bold for line in lines))


def _starts_afresh(above: str, line: str) -> bool:
    """In a column that was made to fit, every line looks full. A needless capital tells."""
    from carl_kiosk.english.inflection import is_in_dictionary

    last, first = above.split()[-1], line.split()[0]
    is_after_word = last.isalpha() and last.islower() and last not in FUNCTION_WORDS
    return first.istitle() and (
        last[0] in "$£€" or (is_after_word and is_in_dictionary(first.lower()))
    )


def _table(
    pieces: list[Piece],
    xs: list[float],
    ys: list[float],
    across: list[Rule],
    down: list[Rule],
    known: set[str],
) -> Table | None:
    # Each place on the grid has the list of its cell's pieces, which merged places share.
    grid: list[list[list[Piece]]] = []
    widths: dict[int, float] = {}
    for top, bottom in pairwise(ys):
        row: list[list[Piece]] = []
        for left, right in pairwise(xs):
            if row and not _is_ruled(down, left, (top + bottom) / 2):
                row.append(row[-1])
            elif grid and not _is_ruled(across, top, (left + right) / 2):
                row.append(grid[-1][len(row)])
            else:
                row.append([])
            first = next(at for at, held in enumerate(row) if held is row[-1])
            widths[id(row[-1])] = right - xs[first]
        grid.append(row)
    for piece in pieces:
        y, x = (piece.top + piece.bottom) / 2, (piece.left + piece.right) / 2
        grid[bisect(ys, y) - 1][bisect(xs, x) - 1].append(piece)
    heights = {len(bands(held)) for held in grid[-1] if held}
    if len(grid) <= 2 and len(heights) == 1 and min(heights) > 2:
        # Only its columns are ruled, so its rows are found as if none were.
        return None
    held = {id(each): each for row in grid for each in row}
    cells = {key: cell_of(each, known, widths[key]) for key, each in held.items()}
    return Table([[cells[id(each)] for each in row] for row in grid])


def _is_ruled(rules: list[Rule], at: float, along: float) -> bool:
    return any(abs(rule.at - at) <= 2 * _NEAR and rule.start < along < rule.end for rule in rules)


def _frames(across: list[Rule], down: list[Rule]) -> Iterator[tuple[list[Rule], list[Rule]]]:
    """Each set of lines that touch one another."""
    frames: list[tuple[list[Rule], set[Rule]]] = []
    for rule in across:
        met = {
            other
            for other in down
            if rule.start - _NEAR <= other.at <= rule.end + _NEAR
            and other.start - _NEAR <= rule.at <= other.end + _NEAR
        }
        # An underline may touch one side of its cell.
        if len(met) > 1:
            joined = [frame for frame in frames if frame[1] & met]
            frames = [frame for frame in frames if not frame[1] & met]
            rows = [rule, *(each for frame in joined for each in frame[0])]
            frames.append((rows, met.union(*(frame[1] for frame in joined))))
    return ((rows, list(columns)) for rows, columns in frames)


def _merged(rules: list[Rule]) -> list[Rule]:
    places = _places(rule.at for rule in rules)
    found: list[Rule] = []
    for rule in sorted(rule._replace(at=places[bisect(places, rule.at) - 1]) for rule in rules):
        if found and found[-1].at == rule.at and rule.start <= found[-1].end + _NEAR:
            found[-1] = found[-1]._replace(end=max(rule.end, found[-1].end))
        else:
            found.append(rule)
    return found


def _places(values: Iterable[float]) -> list[float]:
    found: list[float] = []
    for value in sorted(values):
        if not found or value - found[-1] > _NEAR:
            found.append(value)
    return found
