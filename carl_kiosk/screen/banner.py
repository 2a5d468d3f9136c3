"""The banner: its sentence, its bar and its small print, with the unread one above."""

from dataclasses import dataclass, replace

import pygame
from pygame import Rect, Surface

from carl_kiosk.core.scene import Banner
from carl_kiosk.screen.direction import is_right_to_left
from carl_kiosk.screen.fit import MAX_CHARS
from carl_kiosk.screen.look import GROUND, INK, SOFT, Look
from carl_kiosk.screen.small_print import SmallPrint, colour_of

#: How long the sentence takes to make room, and so the longest that new words wait.
GLIDE_SECONDS = 0.18


@dataclass(frozen=True, slots=True)
class _Sentence:
    picture: Surface
    size: int
    place: Rect


@dataclass(frozen=True, slots=True)
class _Card:
    """A banner, laid out and ready to draw."""

    banner: Banner
    area: Rect
    #: The part of the area that the sentence may use.
    room: Rect
    sentence: _Sentence
    small_print: Surface
    right_to_left: bool


@dataclass(frozen=True, slots=True)
class _Glide:
    """The animation that moves the words already shown to their new size and place.

    The new words would overflow at the old size, so they appear when the glide ends.
    """

    old: _Sentence
    started_at: float

    def goal(self, card: _Card) -> Rect:
        scale = card.sentence.size / self.old.size
        width, height = self.old.place.size
        goal = Rect(card.sentence.place.topleft, (int(width * scale), int(height * scale)))
        return goal.move_to(right=card.room.right) if card.right_to_left else goal

    def stays_inside(self, card: _Card) -> bool:
        return card.room.contains(self.old.place) and card.room.contains(self.goal(card))

    def at(self, now: float, card: _Card) -> _Sentence:
        share = max(0.0, now - self.started_at) / GLIDE_SECONDS
        eased = share * share * (3 - 2 * share)
        ends = zip(self.old.place, self.goal(card), strict=True)
        place = Rect([int(start + (end - start) * eased) for start, end in ends])
        picture = pygame.transform.smoothscale(self.old.picture, place.size)
        return replace(self.old, picture=picture, place=place)


class BannerView:
    """Draws one banner after another, and remembers the last so as to re-fit it smoothly."""

    def __init__(self, look: Look) -> None:
        self._look = look
        self._card: _Card | None = None
        self._glide: _Glide | None = None

    @property
    def moving(self) -> bool:
        return self._glide is not None

    def forget(self) -> None:
        self._card = self._glide = None

    def draw(self, canvas: Surface, banner: Banner, area: Rect, now: float) -> None:
        card = self._card
        if card is None or (card.banner, card.area) != (banner, area):
            card = self._lay_out(banner, area)
            self._glide = self._glide_to(card, now)
            self._card = card
        if self._glide and now >= self._glide.started_at + GLIDE_SECONDS:
            self._glide = None
        sentence = self._glide.at(now, card) if self._glide else card.sentence

        canvas.blit(sentence.picture, sentence.place)
        # While the sentence glides, the small print waits for it below.
        below = max(sentence.place.bottom, card.sentence.place.bottom) + self._look.gap_px
        canvas.blit(card.small_print, (area.left, below))
        bottom = below + card.small_print.height
        top = sentence.place.top
        canvas.fill(colour_of(banner), (0, top, self._look.bar_px, bottom - top))

    def _glide_to(self, card: _Card, now: float) -> _Glide | None:
        before = self._card
        if before is None or before.banner.check != card.banner.check:
            return None
        old, new = before.sentence, card.sentence
        unmoved = (old.size, old.place.top) == (new.size, new.place.top)
        # A glide under way keeps its deadline, or a steady stream would never be shown.
        glide = self._glide or (None if unmoved else _Glide(old, now))
        return glide if glide and glide.stays_inside(card) else None

    def _lay_out(self, banner: Banner, area: Rect) -> _Card:
        look = self._look
        right_to_left = _is_right_to_left(banner)
        small_print = SmallPrint(look, banner, area, right_to_left=right_to_left)
        room = Rect(area.topleft, (area.width, area.height - small_print.reserved_px - look.gap_px))
        block = look.typeface.fit(
            banner.text, room.size, smallest=look.strip_px, largest=look.headline_px
        )
        picture = look.typeface.render(block, INK)
        place = picture.get_rect(left=room.left, top=room.top + (room.height - block.height) // 2)
        if right_to_left:
            place.right = room.right
        sentence = _Sentence(picture, block.size, place)
        return _Card(banner, area, room, sentence, small_print.picture, right_to_left)


def draw_unread(canvas: Surface, look: Look, banner: Banner, area: Rect) -> Rect:
    """Draw it small at the top of the area, and return the room that is left."""
    box = (area.width, area.height // 4)
    picture = look.text(banner.text, SOFT, box, round(1.15 * look.small_px))
    left = area.right - picture.width if _is_right_to_left(banner) else area.left
    canvas.blit(picture, (left, area.top))
    dimmed = pygame.Color(colour_of(banner)).lerp(GROUND, 0.55)
    canvas.fill(dimmed, (0, area.top, look.bar_px, picture.height))
    taken = picture.height + round(1.5 * look.gap_px)
    return Rect(area.left, area.top + taken, area.width, area.height - taken)


def _is_right_to_left(banner: Banner) -> bool:
    return is_right_to_left(banner.text[:MAX_CHARS])
