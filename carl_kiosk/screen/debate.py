"""A debate's view: each speaker's transcript, name and tally, above a status line."""

from pygame import Rect, Surface
from pygame.transform import smoothscale_by

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.scene import Debate, SpeakerPanel, Tally
from carl_kiosk.core.wording import Phrase, counted
from carl_kiosk.screen.fit import LATIN
from carl_kiosk.screen.look import AMBER, FAINT, INK, QUIET, SOFT, Look, blank
from carl_kiosk.screen.rating import sign

_NOTICE = Phrase("Speech is being transcribed")
#: The speakers' share of the height under a verdict.
_SHARE, _PORTRAIT_SHARE = 0.36, 0.5


def draw_debate(canvas: Surface, look: Look, debate: Debate, stage: Rect, *, alone: bool) -> Rect:
    """Returns the area that is left for a verdict. With `alone`, it takes the whole stage."""
    foot = _draw_status(canvas, look, debate.analyzing, stage) + look.gap_px // 2
    stage = stage.move_to(height=stage.height - foot)
    area, rest = (stage, stage) if alone else look.split(stage, _SHARE, _PORTRAIT_SHARE)
    is_stacked = stage.height > stage.width or (look.low and not alone)
    places = _divided(area, len(debate.panels), look.gap_px, stacked=is_stacked)
    for panel, place in zip(debate.panels, places, strict=True):
        canvas.set_clip(place)
        _draw_panel(canvas, look, panel, place)
    canvas.set_clip(None)
    return rest


def _draw_status(canvas: Surface, look: Look, analyzing: int, stage: Rect) -> int:
    size, half = look.strip_px, stage.width // 2
    notice = look.line(_NOTICE, QUIET, half, size)
    canvas.blit(notice, notice.get_rect(bottomleft=stage.bottomleft))
    if analyzing:
        words = counted("Analyzing {n} claim…", "Analyzing {n} claims…", analyzing)
        busy = look.line(words, AMBER, half - size, size)
        canvas.blit(busy, busy.get_rect(bottomright=stage.bottomright))
    return LATIN.pitch(size)


def _draw_panel(canvas: Surface, look: Look, panel: SpeakerPanel, place: Rect) -> None:
    """A transcript grows upward from its name, so no word moves when a verdict comes."""
    name = look.line(panel.name, INK, place.width * 2 // 5, look.small_px)
    plate = Rect(place.left, 0, place.width, LATIN.pitch(look.small_px))
    plate.bottom = place.bottom
    canvas.blit(name, name.get_rect(midleft=plate.midleft))
    tally = _tally(look, panel.tally, place.width - name.width - look.gap_px)
    canvas.blit(tally, tally.get_rect(midright=plate.midright))
    rule = max(1, look.gap_px // 12)
    canvas.fill(FAINT, (place.left, plate.top - 2 * rule, place.width, rule))

    size = look.strip_px if look.low else look.small_px
    pitch, bottom = LATIN.pitch(size), plate.top - 3 * rule
    # The newest words are the brightest, and those that may yet change trail off.
    said = [*panel.said, *([f"{panel.saying}…"] if panel.saying else [])]
    for age, text in enumerate(reversed(said)):
        for line in reversed(look.typeface.wrap(text, place.width, size)):
            if bottom - pitch < place.top:
                return
            bottom -= pitch
            picture = look.line(line, QUIET if age else SOFT, place.width, size)
            canvas.blit(picture, (place.left, bottom))


@talk_cache(8)
def _tally(look: Look, tally: Tally, width: int) -> Surface:
    """Each label's sign and count, and its name too if all of the names fit."""
    size = look.strip_px
    step = size // 3
    for wording in ("{0} {1}", "{0}"):
        parts = [
            part
            for label, count in tally
            for part in (
                sign(label, size),
                look.line(wording.format(count, look.say(label.shown)), SOFT, 20 * size, size),
            )
        ]
        needed = sum(part.width + step for part in parts) + step * (len(tally) - 2)
        if needed <= width:
            break
    picture = blank(max(0, needed), LATIN.pitch(size))
    left = 0
    for at, part in enumerate(parts):
        picture.blit(part, part.get_rect(midleft=(left, picture.height // 2)))
        left += part.width + step * (1 + at % 2)
    return picture if needed <= max(0, width) else smoothscale_by(picture, max(0, width) / needed)


def _divided(area: Rect, count: int, gap: int, *, stacked: bool) -> list[Rect]:
    if stacked:
        pitch = (area.height + gap // 2) // max(1, count)
        size = (area.width, max(0, pitch - gap // 2))
        return [Rect((area.left, area.top + at * pitch), size) for at in range(count)]
    pitch = (area.width + 2 * gap) // max(1, count)
    size = (max(0, pitch - 2 * gap), area.height)
    return [Rect((area.left + at * pitch, area.top), size) for at in range(count)]
