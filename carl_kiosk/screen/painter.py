"""From a scene to an upright picture, repainting no more than has changed."""

import math
from dataclasses import replace
from functools import partial

from pygame import Rect, Surface

from carl_kiosk.core.scene import Banner, Choice, Scene, State
from carl_kiosk.core.wording import Catalogue, Phrase, joined
from carl_kiosk.screen.banner import BannerView, draw_unread
from carl_kiosk.screen.captions import draw_captions
from carl_kiosk.screen.cards import draw_invitation, draw_recap
from carl_kiosk.screen.debate import draw_debate
from carl_kiosk.screen.look import AMBER, GROUND, INK, QUIET, SOFT, Look, blank
from carl_kiosk.screen.menu import draw_menu
from carl_kiosk.screen.message import draw_countdown, draw_message
from carl_kiosk.screen.rating import draw_rating, draw_unread_rating
from carl_kiosk.screen.strip import draw_open_microphone, draw_strip
from carl_kiosk.screen.timeline import draw_timeline
from carl_kiosk.screen.typeface import Colour, Typeface

#: Against burn-in, an idle picture takes a small step this often.
DRIFT_EVERY_SECONDS = 60
_PRESS = Phrase("Press the button or tap the screen, and Carl listens.")
_TAP = Phrase("Tap the screen, and Carl listens.")
_HOLD_EITHER = Phrase("Hold the button or the screen to pair a phone.")
_HOLD_SCREEN = Phrase("Hold a finger on the screen to pair a phone.")


class Painter:
    def __init__(
        self, size: tuple[int, int], typeface: Typeface, *, large_print: bool = False
    ) -> None:
        self.canvas = Surface(size)
        self._look_in = partial(Look, size, typeface, large_print=large_print)
        self._scene: Scene | None = None
        self._drift_step = 0
        self._targets: dict[Choice, Rect] = {}
        self._speak(Catalogue())

    def _speak(self, catalogue: Catalogue) -> None:
        """Pictures of words are kept by their look, so another language needs a new one."""
        self._look = self._look_in(catalogue=catalogue)
        self._banner = BannerView(self._look)

    @property
    def moving(self) -> bool:
        scene = self._scene
        fading = scene is not None and scene.banner is not None and 0 < scene.opacity < 1
        return fading or self._banner.moving

    def choice_at(self, point: tuple[int, int]) -> Choice | None:
        return next((each for each, at in self._targets.items() if at.collidepoint(point)), None)

    def paint(self, scene: Scene, now: float) -> Rect | None:
        """Bring the canvas up to date, and return the part that changed."""
        if scene.catalogue != self._look.catalogue:
            self._speak(scene.catalogue)
        scene = _pared_down(scene) if self._look.large_print else scene
        before, self._scene = self._scene, scene
        # Nothing drifts while someone is reading.
        is_read = scene.banner or scene.captions or scene.invitation or scene.menu
        step = self._drift_step if is_read else int(now // DRIFT_EVERY_SECONDS)
        still = step == self._drift_step and not self._banner.moving
        self._drift_step = step
        if scene == before and (still or scene.asleep):
            return None
        if scene.asleep:
            self._banner.forget()
            return self.canvas.fill("black")

        stage, strip = self._places()
        only_level = still and before is not None and scene == replace(before, level=scene.level)
        changed = strip if only_level else self.canvas.get_rect()
        self.canvas.fill(GROUND, changed)
        if not only_level:
            self._draw_stage(scene, stage, now)
        self.canvas.set_clip(strip)
        draw_strip(self.canvas, self._look, scene, strip)
        self.canvas.set_clip(None)
        return changed

    def _places(self) -> tuple[Rect, Rect]:
        """Where the stage and the strip are, after drifting."""
        look = self._look
        width, height = self.canvas.size
        left, width = look.gutter_px, max(0, width - 2 * look.gutter_px)
        top = look.gap_px if look.low else look.gap_px * 3 // 2
        strip = Rect(left, 0, width, look.strip_height_px)
        strip.bottom = height - look.gap_px
        stage = Rect(left, top, width, max(0, strip.top - look.gap_px * 3 // 2 - top))
        # Two waves that never fall into step, so the path covers its whole square in time.
        drift = [round(look.drift_px * math.sin(self._drift_step * pace)) for pace in (0.5, 0.81)]
        return stage.move(drift), strip.move(drift)

    def _draw_stage(self, scene: Scene, stage: Rect, now: float) -> None:
        look, self._targets = self._look, {}
        is_covered = scene.countdown is not None or scene.menu or scene.invitation
        if is_covered or scene.banner is None or scene.banner.rated:
            self._banner.forget()
        if scene.countdown is not None:
            draw_countdown(self.canvas, look, scene.countdown, stage)
        elif scene.menu:
            self._targets = draw_menu(self.canvas, look, scene.menu, stage)
        elif scene.invitation:
            draw_invitation(self.canvas, look, scene.invitation, stage)
        else:
            self._draw_sitting(scene, stage, now)

    def _draw_sitting(self, scene: Scene, stage: Rect, now: float) -> None:
        look = self._look
        if scene.notice and scene.state is State.LISTENING and not scene.urgent:
            # It may stay for a whole meal, so it is small and grey, just above the strip.
            self._draw_footnote(scene.notice, SOFT, look.footnote_px, stage, look.gap_px // 2)
            scene = replace(scene, notice=None)
        alone = not (scene.banner or scene.message or scene.notice)
        if scene.timeline:
            stage = draw_timeline(self.canvas, look, scene.timeline, stage, alone=alone)
        if scene.debate:
            stage = draw_debate(self.canvas, look, scene.debate, stage, alone=alone)
            scene = replace(scene, captions=())
        if scene.banner or scene.captions:
            self._draw_busy(scene, stage, now)
        elif alone and scene.state is State.LISTENING and not (scene.timeline or scene.debate):
            draw_open_microphone(self.canvas, scene, stage)
        else:
            self._draw_idle(scene, stage)

    def _draw_busy(self, scene: Scene, stage: Rect, now: float) -> None:
        """Draw a stage that has a banner or captions, with any notice as a footnote."""
        look = self._look
        if scene.notice:
            self._draw_footnote(scene.notice, AMBER, look.small_px, stage, 0)
        elif scene.message and not scene.message.idle:
            words = joined(scene.message.lead, scene.message.hint, by="  ·  ")
            self._draw_footnote(words, INK, round(1.3 * look.small_px), stage, 0)
        if scene.captions:
            self._draw_captions(scene, stage)
        if scene.banner is None:
            return
        self._draw_banners(scene.banner, scene.unread, stage, now)
        if scene.opacity < 1:
            veil = blank(max(0, stage.right + look.gutter_px // 2), max(0, stage.bottom))
            veil.set_alpha(round(255 * (1 - scene.opacity)))
            self.canvas.blit(veil, (0, 0))

    def _draw_footnote(self, text: str, colour: Colour, size: int, stage: Rect, drop: int) -> None:
        """Draw it `drop` pixels below the foot of the stage, and take its room from the stage."""
        picture = self._look.text(text, colour, (stage.width, stage.height // 3), size)
        place = picture.get_rect(left=stage.left, bottom=stage.bottom + drop)
        self.canvas.blit(picture, place)
        stage.height = place.top - self._look.gap_px - stage.top

    def _draw_captions(self, scene: Scene, stage: Rect) -> None:
        """Captions fill the stage, or take its bottom third from a banner."""
        area = stage.copy()
        if scene.banner:
            area.height = stage.height // 3
            area.bottom = stage.bottom
            stage.height -= area.height + self._look.gap_px
        draw_captions(self.canvas, self._look, scene.captions, area)

    def _draw_banners(self, banner: Banner, unread: Banner | None, area: Rect, now: float) -> None:
        right = area.right + self._look.gutter_px // 2
        # The smallest window has no room even for the small print.
        self.canvas.set_clip((0, area.top, right, max(0, area.height)))
        if unread and unread.rated:
            area = draw_unread_rating(self.canvas, self._look, unread.rated, area)
        elif unread:
            area = draw_unread(self.canvas, self._look, unread, area)
        if banner.rated:
            draw_rating(self.canvas, self._look, banner, banner.rated, area)
        else:
            self._banner.draw(self.canvas, banner, area, now)
        self.canvas.set_clip(None)

    def _draw_idle(self, scene: Scene, stage: Rect) -> None:
        """The notice and how to start, in the middle of an empty stage."""
        look = self._look
        if scene.recap and not scene.urgent:
            draw_recap(self.canvas, look, scene.recap, stage, button_works=scene.button_works)
            return
        if scene.tip and not scene.urgent:
            self._draw_footnote(scene.tip, QUIET, look.footnote_px, stage, look.gap_px // 2)
        lead, colour, hint = scene.notice or "", AMBER, ""
        is_paused = scene.state is State.PAUSED
        hold = _HOLD_EITHER if scene.button_works else _HOLD_SCREEN
        if scene.state is State.STARTING:
            lead, colour = lead or Phrase("Getting ready"), SOFT
        elif scene.message and not scene.urgent:
            hint = scene.message.hint or lead or (hold if is_paused else "")
            lead, colour = scene.message.lead, INK
        elif is_paused and lead and scene.button_works:
            hint = Phrase("The button, a tap or the space bar starts listening.")
        elif is_paused and lead:
            hint = Phrase("A tap or the space bar starts listening.")
        elif is_paused:
            lead, colour = _PRESS if scene.button_works else _TAP, SOFT
            hint = joined(Phrase("The space bar works too."), hold, by=" ")
        draw_message(self.canvas, look, stage, lead, colour, hint)


def _pared_down(scene: Scene) -> Scene:
    """In large print a banner has the stage to itself, but for captions, which someone needs."""
    if scene.banner is None:
        return scene
    banner = replace(scene.banner, queries=())
    bare = replace(scene, unread=None, notice=None, message=None, debate=None, timeline=())
    return replace(bare, banner=banner)
