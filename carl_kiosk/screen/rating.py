"""A debate's verdict: the label, whose claim it was, why, and on what evidence."""

from itertools import pairwise

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.facts import Source
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.scene import Banner, Rated
from carl_kiosk.core.wording import Phrase, changed, headed, joined
from carl_kiosk.screen.credit import credit, quoted
from carl_kiosk.screen.direction import isolated
from carl_kiosk.screen.fit import LATIN
from carl_kiosk.screen.look import AMBER, CORAL, GREEN, GROUND, INK, QUIET, SOFT, Look, blank
from carl_kiosk.screen.typeface import Colour

_COLOURS = {
    Label.TRUE: GREEN,
    Label.MOSTLY_TRUE: GREEN,
    Label.MIXED: AMBER,
    Label.MOSTLY_FALSE: CORAL,
    Label.FALSE: CORAL,
    Label.UNVERIFIABLE: SOFT,
}
#: Each label's sign as strokes in a unit square. That of a plain True or False is cut from a disc.
_TICK = [[(0.27, 0.53), (0.44, 0.69), (0.73, 0.35)]]
_CROSS = [[(0.33, 0.33), (0.67, 0.67)], [(0.67, 0.33), (0.33, 0.67)]]
_STROKES = {
    Label.TRUE: _TICK,
    Label.MOSTLY_TRUE: _TICK,
    Label.MIXED: [[(0.28, 0.5), (0.72, 0.5)]],
    Label.MOSTLY_FALSE: _CROSS,
    Label.FALSE: _CROSS,
    Label.UNVERIFIABLE: [
        [(0.38, 0.37), (0.43, 0.28), (0.57, 0.28), (0.63, 0.38), (0.5, 0.5), (0.5, 0.56)],
        [(0.5, 0.72), (0.5, 0.73)],
    ],
}
_SIGN_PX = 256
#: Of a card's height: the most for the label, and for all the small print.
_LABEL_SHARE = 0.3
_SMALL_PRINT_SHARE = 0.45


def sign(label: Label, side: int) -> Surface:
    """A shape for each label, so that none is told by its colour alone."""
    picture = blank(_SIGN_PX, _SIGN_PX)
    is_solid, pen = label in (Label.TRUE, Label.FALSE), _SIGN_PX // 9
    centre = picture.get_rect().center
    pygame.draw.circle(picture, _COLOURS[label], centre, _SIGN_PX // 2, 0 if is_solid else pen // 2)
    ink = GROUND if is_solid else _COLOURS[label]
    for stroke in _STROKES[label]:
        points = [pygame.Vector2(point) * _SIGN_PX for point in stroke]
        for start, end in pairwise(points):
            for step in range(pen + 1):
                pygame.draw.circle(picture, ink, start.lerp(end, step / pen), pen // 2)
    return pygame.transform.smoothscale(picture, (max(1, side), max(1, side)))


def draw_unread_rating(canvas: Surface, look: Look, rated: Rated, area: Rect) -> Rect:
    """Draw it in one line at the top of the area, and return the room that is left."""
    size = look.strip_px
    pitch, indent = LATIN.pitch(size), size * 3 // 2
    words = joined(rated.rating.title, _credited(rated), by=" · ")
    line = look.text(words, QUIET, (area.width - indent, pitch), size, smallest=size)
    canvas.blit(sign(rated.rating.label, size), (area.left, area.top + (pitch - size) // 2))
    canvas.blit(line, (area.left + indent, area.top))
    return Rect(area.left, area.top + pitch, area.width, area.height - pitch)


def _credited(rated: Rated) -> str:
    return headed(rated.speaker and changed(rated.speaker, isolated), quoted([rated.claim]))


def draw_rating(canvas: Surface, look: Look, banner: Banner, rated: Rated, area: Rect) -> None:
    if area.width <= 0 or area.height <= 0:
        return
    card = _card(look, banner, rated, area.size)
    place = canvas.blit(card, card.get_rect(midleft=area.midleft))
    canvas.fill(_COLOURS[rated.rating.label], (0, place.top, look.bar_px, place.height))


@talk_cache(1)
def _card(look: Look, banner: Banner, rated: Rated, size: tuple[int, int]) -> Surface:
    """It is kept, since the transcripts beside it change several times a second."""
    area = Rect((0, 0), size)
    gap = look.gap_px // 4
    heading = _heading(look, rated, (area.width, int(area.height * _LABEL_SHARE)))
    notes = _small_print(look, banner, rated, area)
    left = area.height - sum(row.height + gap for row in (heading, *notes)) - gap
    claim = _text(look, _credited(rated), SOFT, (area.width, left * 9 // 20), 1.3)
    reason = _text(look, banner.text, INK, (area.width, left - claim.height), 1.7)
    rows = [heading, claim, reason, *notes]
    card = blank(area.width, min(area.height, sum(row.height + gap for row in rows) - gap))
    top = 0
    for row in rows:
        card.blit(row, (0, top))
        top += row.height + gap
    return card


def _heading(look: Look, rated: Rated, box: tuple[int, int]) -> Surface:
    label = rated.rating.label
    percent = round(100 * (rated.confidence or 0))
    sure = Phrase("{percent}% sure", percent=percent) if rated.confidence else ""
    aside = _text(look, sure, QUIET, (box[0] // 4, box[1]), 1)
    side = min(box[1] * 3 // 4, box[0] // 8, look.headline_px)
    indent = side + look.gap_px
    room = (box[0] - indent - aside.width - look.gap_px, box[1])
    word = look.text(rated.rating.title, _COLOURS[label], room, look.headline_px)
    picture = blank(box[0], max(side, word.height, aside.height))
    middle = picture.height // 2
    picture.blit(sign(label, side), (0, middle - side // 2))
    right = picture.blit(word, word.get_rect(midleft=(indent, middle))).right
    picture.blit(aside, aside.get_rect(midleft=(right + look.gap_px, middle)))
    return picture


def _small_print(look: Look, banner: Banner, rated: Rated, area: Rect) -> list[Surface]:
    """Both sides of a dispute, or else the sources; then a warning, if there is room."""
    lines: list[tuple[str, Colour]] = []
    for side, each in rated.dispute.items():
        source = credit([Source(each.publisher, as_of=each.as_of)])
        lines.append((headed(side, headed(source, each.snippet)), SOFT))
    if not lines and banner.sources:
        lines = [(credit(banner.sources), QUIET)]
    height = int(area.height * _SMALL_PRINT_SHARE)
    pitch = LATIN.pitch(look.footnote_px)
    if height >= pitch * (len(lines) + 1):
        notes = (Phrase("Note: {warning}", warning=each) for each in rated.rating.warnings[:1])
        lines += [(note, AMBER) for note in notes]
    # A narrow screen has the height to give each two lines.
    rows = 2 if height >= 2 * pitch * len(lines) and area.height > area.width / 2 else 1
    size, box = look.footnote_px, (area.width, rows * pitch)
    return [look.text(text, colour, box, size, smallest=size * 9 // 10) for text, colour in lines]


def _text(look: Look, text: str, colour: Colour, box: tuple[int, int], scale: float) -> Surface:
    largest = round(scale * look.small_px)
    return look.text(text, colour, box, largest, smallest=look.strip_px * 4 // 5)
