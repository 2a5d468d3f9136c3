"""Assist mode's timeline: the end of the talk and its cards, under the newest card."""

from pygame import Rect, Surface

from carl_kiosk.core.suggestions import Turn
from carl_kiosk.core.wording import Phrase
from carl_kiosk.screen.fit import LATIN
from carl_kiosk.screen.look import FAINT, INK, QUIET, SOFT, Look
from carl_kiosk.screen.small_print import SUGGESTION_COLOURS

#: The timeline's share of the height under a card.
_SHARE, _PORTRAIT_SHARE = 0.28, 0.45
#: The margin in which the names stand, in ems.
_MARGIN_EMS = 5.2


def draw_timeline(
    canvas: Surface, look: Look, turns: tuple[Turn, ...], stage: Rect, *, alone: bool
) -> Rect:
    """Returns the area that is left for a card. With `alone`, it takes the whole stage."""
    area, rest = (stage, stage) if alone else look.split(stage, _SHARE, _PORTRAIT_SHARE)
    gap, rule = look.gap_px, max(1, look.gap_px // 12)
    if look.low and not alone:
        canvas.fill(FAINT, (area.left - gap, area.top, rule, area.height))
    elif not alone:
        canvas.fill(FAINT, (area.left, area.top - gap // 4, area.width, rule))
    canvas.set_clip(area)
    _draw_turns(canvas, look, turns, area)
    canvas.set_clip(None)
    return rest


def _draw_turns(canvas: Surface, look: Look, turns: tuple[Turn, ...], area: Rect) -> None:
    """They grow upward from the foot of the stage, so no word moves when a card comes."""
    size = look.strip_px
    pitch, bottom = LATIN.pitch(size), area.bottom
    margin = min(round(_MARGIN_EMS * size), area.width // 3)
    width = area.width - margin
    for age, turn in enumerate(reversed(turns)):
        room = (bottom - area.top) // pitch
        if room < 1:
            return
        lines = look.typeface.wrap(turn.text, width, size)
        # The end of a card without its start could say the opposite.
        if turn.type and len(lines) > room:
            return
        colour = INK if turn.type else QUIET if age else SOFT
        for line in reversed(lines[-room:]):
            bottom -= pitch
            canvas.blit(look.line(line, colour, width, size), (area.left + margin, bottom))
        name = turn.type.label if turn.type else Phrase("You") if turn.is_own else turn.speaker
        if name and lines:
            colour = SUGGESTION_COLOURS[turn.type] if turn.type else QUIET
            picture = look.line(name, colour, margin - size // 3, size)
            canvas.blit(picture, (area.left, bottom))
        bottom -= size // 6
