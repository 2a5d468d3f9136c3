"""A page's glyphs as pieces of lines, without those that are struck out or cannot be seen."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from carl_kiosk.knowledge.formats.blocks import MARKER, is_ended
from carl_kiosk.knowledge.formats.pdf.drawing import Drawing, Glyph
from carl_kiosk.knowledge.formats.pdf.page import Page, Piece, Rule, is_at_edge
from carl_kiosk.knowledge.formats.superscripts import lowered, raised

# Gaps, as shares of the size of the type.
_SPACE = 0.15
_APART = 0.9
#: A justified line stretches its spaces.
_WIDEST_SPACE = 2.5

_SMALLEST_POINTS = 1.5
_LONGEST_STAMP = 50
#: Standing apart, a capital is no initial.
_MARKER = re.compile(MARKER.pattern, re.IGNORECASE)


def page_of(drawing: Drawing) -> Page:
    across = sorted(drawing.across)
    pieces: list[Piece] = []
    for run in _rejoined(_runs(drawing)):
        seen = [_as_seen(glyph, drawing, across) for glyph in run]
        if piece := _piece(seen, len(pieces)):
            last = pieces[-1] if pieces else None
            if last and _MARKER.fullmatch(last.text) and _is_just_before(last, piece):
                piece.text, piece.left = f"{last.text} {piece.text}", pieces.pop().left
                piece.is_item = True
            pieces.append(piece)
    # A browser draws its bullets as shapes.
    for left, top, right, bottom in drawing.bullets[:200]:
        bullet = Piece("•", left, right, top, bottom, 0, False, 0)
        for piece in pieces:
            if not piece.is_item and _is_just_before(bullet, piece):
                piece.text, piece.left, piece.is_item = f"• {piece.text}", left, True
    body = [piece.text for piece in pieces if not is_at_edge(piece, drawing.height)]
    is_stamp = sum(map(len, body)) < _LONGEST_STAMP and not any(map(is_ended, body))
    is_scan = is_stamp and drawing.picture > (0.7 if body else 0.2) * drawing.height
    return Page(drawing.height, is_scan, pieces, across, drawing.down)


def _is_just_before(marker: Piece, piece: Piece) -> bool:
    is_level = piece.top < (marker.top + marker.bottom) / 2 < piece.bottom
    return is_level and 0 <= piece.left - marker.right < 3 * piece.size


def _as_seen(glyph: Glyph, drawing: Drawing, across: list[Rule]) -> Glyph:
    """One that is not seen keeps its room, so that it leaves no gap like that between cells."""
    font, middle = glyph.font, (glyph.left + glyph.right) / 2
    if across:
        high, low = (bisect(across, (font.baseline - share * font.size,)) for share in (0.5, 0.15))
        if any(rule.start < middle < rule.end for rule in across[high:low]):
            return glyph._replace(text="")
    if font.is_white and not any(
        left <= middle <= right and top <= font.baseline <= bottom + 1
        for left, top, right, bottom in drawing.grounds
    ):
        return glyph._replace(text="")
    return glyph


def _runs(drawing: Drawing) -> Iterator[list[Glyph]]:
    glyphs = [glyph for glyph in drawing.glyphs if glyph.font.size >= _SMALLEST_POINTS]
    # Where spaces are drawn, any gap without one is between cells. TeX draws none.
    has_spaces = sum(glyph.text == " " for glyph in glyphs) > 1
    run: list[Glyph] = []
    ink: Glyph | None = None
    for glyph in glyphs:
        if glyph.text.isspace():
            run += [glyph] if run else []
            continue
        if ink:
            size = max(ink.font.size, glyph.font.size)
            gap = (glyph.left - ink.right) / size
            is_level = abs(glyph.font.baseline - ink.font.baseline) < 0.65 * size
            is_lost = run[-1].text == " " and run[-1].left == run[-1].right
            if is_lost or (has_spaces and glyph.font is ink.font):
                # PDFium loses a space that is stretched far.
                widest = 2 * _WIDEST_SPACE
            elif run[-1] is not ink:
                widest = _WIDEST_SPACE
            else:
                is_new = glyph.font is not ink.font and glyph.font.size == ink.font.size
                widest = _SPACE if is_new and (has_spaces or ink.text.isdigit()) else _APART
            is_ruled = gap > 0.3 and any(
                ink.right < rule.at < glyph.left and rule.start < glyph.font.baseline < rule.end
                for rule in drawing.down
            )
            # Type of one width is set in columns with spaces.
            is_padded = len(run) > 2 and all(each.text == " " for each in run[-3:])
            if not (is_level and -1.1 < gap < widest) or is_ruled or is_padded:
                yield run
                run = []
            elif gap > _SPACE and run[-1] is ink:
                run.append(Glyph(" ", ink.right, glyph.left, ink.font))
        run.append(ink := glyph)
    if run:
        yield run


def _rejoined(runs: Iterator[list[Glyph]]) -> list[list[Glyph]]:
    """A kerned word is drawn in parts, and PDFium may put another cell's line between them."""
    ends: dict[int, list[Glyph]] = {}
    found = []
    for run in runs:
        first, before = run[0], ends.pop(run[0].font.number - 1, None)
        if (
            before
            and abs(first.font.baseline - before[-1].font.baseline) < 0.1
            and abs(first.left - before[-1].right) < _SPACE * first.font.size
            and first.font.is_bold == before[-1].font.is_bold
        ):
            before += run
            run = before
        else:
            found.append(run)
        ends[run[-1].font.number] = run
    return found


def _piece(run: list[Glyph], order: int) -> Piece | None:
    ink = [glyph for glyph in run if glyph.text.strip()]
    if not ink:
        return None
    fonts = Counter(glyph.font for glyph in ink)
    # A figure with a long mark beside it has more small glyphs than large.
    weights: Counter[tuple[float, float]] = Counter()
    for font, count in fonts.items():
        weights[font.size, round(font.baseline, 1)] += round(count * font.size**4)
    ((size, baseline), _), *_ = weights.most_common(1)

    def shift(glyph: Glyph) -> int:
        rise = (baseline - glyph.font.baseline) / size
        return (rise > 0.18) - (rise < -0.07 and glyph.font.size < 0.9 * size)

    text = ""
    for way, glyphs in groupby(run, key=shift):
        words = "".join(glyph.text for glyph in glyphs)
        text += raised(words) if way > 0 else lowered(words) if way else words
    # PDFium gives a character beyond the first 65,536 in two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = re.sub("[ﬀ-ﬆ]", lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    right = max(glyph.right for glyph in run if not glyph.text.isspace())
    top, bottom = baseline - 0.8 * size, baseline + 0.2 * size
    is_bold = all(font.is_bold for font in fonts)
    return Piece(" ".join(text.split()), run[0].left, right, top, bottom, size, is_bold, order)
