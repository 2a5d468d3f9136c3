"""The banner: its heading, sentence, small print and bar or frame, and the unread one above."""

from dataclasses import dataclass, replace

import pygame
from pygame import Rect, Surface
from pygame.typing import ColorLike

from carl_kiosk.core.facts import Form
from carl_kiosk.core.scene import Banner, BannerKind
from carl_kiosk.core.wording import headed
from carl_kiosk.screen.credit import quoted
from carl_kiosk.screen.direction import is_right_to_left
from carl_kiosk.screen.fit import LATIN, MAX_CHARS
from carl_kiosk.screen.look import GROUND, INK, SOFT, VIOLET, Look, blank
from carl_kiosk.screen.small_print import SmallPrint, colour_of

#: How long the sentence takes to make room, and so the longest that new words wait.
GLIDE_SECONDS = 0.18
#: The least of the height that a heading and the words heard may leave to the sentence.
_SENTENCE_SHARE = 0.3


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
    heading: Surface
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
        if _is_framed(banner):
            self._draw_frame(canvas, card)
            return
        heading = card.heading.get_rect(bottomleft=(area.left, sentence.place.top))
        if card.right_to_left:
            heading.right = area.right
        canvas.blit(card.heading, heading)
        height = below + card.small_print.height - heading.top
        _draw_bar(
            canvas, banner, colour_of(banner), Rect(0, heading.top, self._look.bar_px, height)
        )

    def _draw_frame(self, canvas: Surface, card: _Card) -> None:
        """A correction's, with its heading let into the top. No other banner has this shape."""
        look, area = self._look, card.area
        pen = max(1, look.bar_px // 2)
        drop = max(0, card.heading.height - pen) // 2
        frame = Rect(area.left, area.top + drop, area.width, area.height - drop)
        frame.inflate_ip(look.gutter_px // 2 * 2, 0)
        pygame.draw.rect(canvas, VIOLET, frame, pen, border_radius=look.gap_px)
        if card.heading.height:
            place = card.heading.get_rect(topleft=area.topleft)
            canvas.fill(GROUND, place.inflate(look.gap_px, 0))
            canvas.blit(card.heading, place)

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
        pad = look.gap_px if _is_framed(banner) else 0
        # Where height is short, the sentence comes first.
        for is_bare in (look.large_print, True):
            heading = self._heading(banner, area, is_bare=is_bare)
            above = max(heading.height, pad)
            inside = Rect(area.left, area.top + above, area.width, area.height - above - pad)
            shown = replace(banner, heard=None) if is_bare else banner
            small_print = SmallPrint(look, shown, inside, right_to_left=right_to_left)
            room = inside.move_to(height=inside.height - small_print.reserved_px - look.gap_px)
            if room.height >= _SENTENCE_SHARE * area.height:
                break
        picture, size = self._sentence(banner, room)
        place = picture.get_rect(left=room.left, top=room.top + (room.height - picture.height) // 2)
        if right_to_left:
            place.right = room.right
        sentence = _Sentence(picture, size, place)
        return _Card(banner, area, room, heading, sentence, small_print.picture, right_to_left)

    def _heading(self, banner: Banner, area: Rect, *, is_bare: bool) -> Surface:
        look, is_framed = self._look, _is_framed(banner)
        # The frame says it without words. Nothing but words can say that this is no answer.
        if banner.heading is None or (is_framed and is_bare):
            return Surface((0, 0))
        size = round((1 if is_bare else 1.5) * look.small_px)
        box = (area.width - look.gap_px, min(LATIN.pitch(size), area.height // 4))
        return look.text(banner.heading, VIOLET if is_framed else INK, box, size)

    def _sentence(self, banner: Banner, room: Rect) -> tuple[Surface, int]:
        """Its picture, and the size of its letters."""
        look, typeface = self._look, self._look.typeface
        if banner.form is Form.SPELLING:
            return self._spelling(banner, room)
        text, colour, largest = banner.text, INK, look.headline_px
        if banner.form is Form.CLOSEST:
            text, colour, largest = look.say(quoted([text])), SOFT, look.idle_px
        block = typeface.fit(text, room.size, smallest=look.strip_px, largest=largest)
        return typeface.render(block, colour), block.size

    def _spelling(self, banner: Banner, room: Rect) -> tuple[Surface, int]:
        look, typeface = self._look, self._look.typeface
        line = (room.width, min(room.height // 4, LATIN.pitch(look.idle_px)))
        letters = look.text(banner.letters, SOFT, line, look.idle_px)
        box = (room.width, room.height - letters.height)
        largest = max(look.strip_px, box[1])
        block = typeface.fit(banner.text, box, smallest=look.strip_px, largest=largest)
        word = typeface.render(block, INK)
        picture = blank(max(word.width, letters.width), word.height + letters.height)
        picture.blits([(word, (0, 0)), (letters, (0, word.height))])
        return picture, block.size


def draw_unread(canvas: Surface, look: Look, banner: Banner, area: Rect) -> Rect:
    """Draw it small at the top of the area, and return the room that is left."""
    box = (area.width, area.height // 4)
    words = headed(banner.heading, banner.text)
    picture = look.text(words, SOFT, box, round(1.15 * look.small_px))
    left = area.right - picture.width if _is_right_to_left(banner) else area.left
    canvas.blit(picture, (left, area.top))
    dimmed = pygame.Color(VIOLET if _is_framed(banner) else colour_of(banner)).lerp(GROUND, 0.55)
    _draw_bar(canvas, banner, dimmed, Rect(0, area.top, look.bar_px, picture.height))
    taken = picture.height + round(1.5 * look.gap_px)
    return Rect(area.left, area.top + taken, area.width, area.height - taken)


def _draw_bar(canvas: Surface, banner: Banner, colour: ColorLike, bar: Rect) -> None:
    """It is broken beside a quotation, which may not be the answer."""
    if banner.form is not Form.CLOSEST:
        canvas.fill(colour, bar)
        return
    for top in range(bar.top, bar.bottom, max(1, 3 * bar.width)):
        canvas.fill(colour, bar.clip((0, top, bar.width, 3 * bar.width // 2)))


def _is_framed(banner: Banner) -> bool:
    return banner.kind is BannerKind.CORRECTION and banner.form is Form.SENTENCE


def _is_right_to_left(banner: Banner) -> bool:
    return is_right_to_left(banner.text[:MAX_CHARS])
