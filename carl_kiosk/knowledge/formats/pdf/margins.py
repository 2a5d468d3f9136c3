"""What interrupts the text at the head and foot of a page: running heads, numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from carl_kiosk.knowledge.formats import wrapping
from carl_kiosk.knowledge.formats.blocks import Paragraph
from carl_kiosk.knowledge.formats.pdf.page import Page, Piece, bands, is_at_edge, line_of
from carl_kiosk.knowledge.formats.superscripts import RAISED, raised

#: The share of a page's height, at each end, in which they are looked for.
_MARGIN = 0.15
_NUMBER = re.compile(r"(?i)[-–—\[( ]*(?:\d{1,3}|[ivx]{1,6})[-–—\]) ]*|\d+ ?(?:/|of) ?\d+")
_NAMED_NUMBER = re.compile(r"(?i)(?:^|[-–—|·•] )(?:page|p\.) ?\d+(?: ?(?:/|of) ?\d+)?$")


def clear(pages: list[Page], body_size: float) -> None:
    """Take away the running heads and feet, and the pages' numbers."""
    found = [list(_outermost(page)) for page in pages]
    # One that is set hard against the text is known only by being on nearly every page.
    tight = [list(_lone_ends(page)) for page in pages]
    counts, everywhere = _counted(found), _counted(tight)
    least = max(2, 0.8 * len(pages))
    for number, (page, candidates) in enumerate(zip(pages, found, strict=True)):
        gone = {
            piece
            for (piece,) in tight[number]
            if piece.size <= body_size and any(everywhere[x] >= least for x in _keys(piece, number))
        }
        for band in candidates:
            size = max(piece.size for piece in band)
            recurs = any(counts[key] > 1 for piece in band for key in _keys(piece, number))
            is_numbered = any(_NAMED_NUMBER.search(piece.text) for piece in band) or (
                len(band) == 1 and _NUMBER.fullmatch(band[0].text)
            )
            is_outside = is_at_edge(band[0], page.height)
            is_small = size < body_size or len(band) > 1
            if is_numbered or (recurs and size < 1.3 * body_size) or (is_outside and is_small):
                gone.update(band)
        if len(gone) < len(page.pieces) or all(_NUMBER.fullmatch(each.text) for each in gone):
            page.pieces = [piece for piece in page.pieces if piece not in gone]


def _counted(found: list[list[list[Piece]]]) -> Counter[tuple[int, str]]:
    """On how many pages each key is."""
    return Counter(
        key
        for number, candidates in enumerate(found)
        for key in {key for band in candidates for piece in band for key in _keys(piece, number)}
    )


def _lone_ends(page: Page) -> Iterator[list[Piece]]:
    """Its first and last lines, unless they are a table's rows, a sentence or a lead-in."""
    lines = bands(page.pieces)
    for band in lines[:1] + lines[-1:]:
        text = band[0].text
        if len(band) == 1 and _is_in_margin(band[0], page) and text and text[-1] not in ".:?!":
            yield band


def _is_in_margin(line: Piece, page: Page) -> bool:
    return line.bottom < _MARGIN * page.height or line.top > (1 - _MARGIN) * page.height


def _outermost(page: Page) -> Iterator[list[Piece]]:
    """The few lines at each end that stand apart from the rest."""
    lines = bands(page.pieces)
    for end in (lines, lines[::-1]):
        held: list[list[Piece]] = []
        for at, band in enumerate(end[:3]):
            line = line_of(band)
            if not _is_in_margin(line, page) or any(piece.table for piece in band):
                break
            held.append(band)
            near = map(line_of, end[at : at + 3])
            gaps = [max(b.top - a.bottom, a.top - b.bottom) for a, b in pairwise(near)]
            is_apart = not gaps or gaps[0] > min(line.size, gaps[-1] + 0.4 * line.size)
            if is_apart or (
                is_at_edge(line, page.height) and line.size < line_of(end[at + 1]).size
            ):
                yield from held
                break


def _keys(piece: Piece, page: int) -> Iterator[tuple[int, str]]:
    """What it shares with its like on other pages: its words, but for a number that keeps step."""
    place = round(piece.top / 6)
    yield place, piece.text
    for number in re.finditer(r"\d{1,4}", piece.text):
        before, after = piece.text[: number.start()], piece.text[number.end() :]
        if not after.endswith("."):
            yield place, f"{before}<{int(number[0]) - page}>{after}"


def take_notes(page: Page, body_size: float) -> list[Piece]:
    """The lines of its footnotes, each note opening with its mark raised."""
    texts = [piece.text for piece in page.pieces] + [
        cell.text for x in page.pieces if x.table for row in x.table.rows for cell in row
    ]
    cited = [m[1] for text in texts for m in RAISED.finditer(text) if m.start() and len(m[1]) < 4]
    if not cited:
        return []
    # LibreOffice may set a note's number hard against its text, even if that opens with a figure.
    either = "|".join(map(re.escape, sorted(set(cited), key=len, reverse=True)))
    opening = re.compile(rf"\ufdd0({either})\ufdd1|({either})(?:[.)] |(?![a-z]))")
    for first in sorted(page.pieces, key=lambda piece: (piece.top, piece.left)):
        if not (found := opening.match(first.text)):
            continue
        rest = [x for x in page.pieces if x.bottom > first.top + 1 and x.right > first.left]
        # In columns, the text beside a note goes on.
        beside = [x.left for x in rest if x.size >= body_size and x.left > first.right]
        notes = [x for x in rest if x.left < min(beside, default=float("inf"))] if beside else rest
        is_ruled_off = any(
            0 < first.top - rule.at < first.size and rule.end - rule.start < page.height / 4
            for rule in page.across
        )
        is_low = first.top > page.height / 2 and (found[1] or is_ruled_off)
        if (is_low or all(x.size < body_size for x in notes)) and not any(x.table for x in notes):
            taken = set(notes)
            page.pieces = [piece for piece in page.pieces if piece not in taken]
            lines = [line_of(band) for band in bands(notes)]
            for line in lines:
                if (found := opening.match(line.text)) and (mark := found[1] or found[2]) in cited:
                    cited = [each for each in cited if each != mark]
                    line.text = f"{raised(mark)} {line.text[found.end() :]}"
            return lines
    return []


def notes_of(lines: list[Piece], page: int, known: set[str]) -> Iterator[Paragraph]:
    notes: list[list[str]] = []
    for line in lines:
        if not notes or RAISED.match(line.text):
            notes.append([])
        notes[-1].append(line.text)
    return (Paragraph(wrapping.joined(note, known), page=page) for note in notes)
