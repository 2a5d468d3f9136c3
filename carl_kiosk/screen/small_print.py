"""What stands under a banner: its sources, the words heard and what was searched for."""

from pygame import Rect, Surface

from carl_kiosk.core.facts import Form
from carl_kiosk.core.scene import Banner, BannerKind
from carl_kiosk.core.suggestions import SuggestionType
from carl_kiosk.core.wording import Phrase, changed
from carl_kiosk.screen.credit import credit, quoted
from carl_kiosk.screen.direction import isolated
from carl_kiosk.screen.fit import LATIN
from carl_kiosk.screen.look import AMBER, CORAL, GREEN, QUIET, SOFT, TEAL, Look, blank
from carl_kiosk.screen.typeface import Colour

SUGGESTION_COLOURS = {
    SuggestionType.ANSWER: GREEN,
    SuggestionType.QUESTION: TEAL,
    SuggestionType.OBJECTION: CORAL,
    SuggestionType.INFO: AMBER,
}


def colour_of(banner: Banner) -> Colour:
    if banner.type:
        return SUGGESTION_COLOURS[banner.type]
    if banner.is_set_phrase or banner.kind is BannerKind.SUGGESTION or banner.form is Form.CLOSEST:
        return QUIET  # Not green, which would say that something has been checked.
    return TEAL if banner.grounded else GREEN


def _how(banner: Banner) -> str:
    if banner.form is Form.CLOSEST:
        return Phrase("Quoted from")
    if banner.grounded:
        return Phrase("Live search")
    # A draft has no sources yet, and nothing to claim.
    return Phrase("Checked") if banner.sources else ""


class SmallPrint:
    """Sources and searches come only with a banner's last words, so their rows are kept free."""

    def __init__(self, look: Look, banner: Banner, area: Rect, *, right_to_left: bool) -> None:
        self._look = look
        self._width = area.width
        row = round(1.45 * look.small_px)
        # Where room is short, the sentence comes first.
        lines = max(1, area.height // (5 * LATIN.pitch(look.small_px)))
        heard = []
        if banner.heard:
            words = Phrase("Heard “{words}”", words=isolated(banner.heard))
            heard = [self._line(words, SOFT, lines * row)]
        is_card = banner.kind is BannerKind.SUGGESTION
        is_tight = look.low or (is_card and area.width > 2 * area.height)
        is_one_row = is_tight or area.height < 10 * row
        kept = row if is_one_row else 2 * row
        #: The height to keep for it, which sources and searches do not change.
        self.reserved_px = kept + sum(max(row, line.height) for line in heard)

        # The source comes first: under the words heard, it would seem to vouch for them.
        searched = Phrase("Searched Google for {queries}", queries=quoted(banner.queries))
        if banner.is_set_phrase:
            rows = heard
        elif not (banner.grounded and banner.queries):
            rows = [self._credit(banner, (area.width, kept)), *heard]
        elif is_one_row:
            rows = [self._credit_beside(searched, banner, row), *heard]
        else:
            first = self._credit(banner, (area.width, row))
            rows = [first, *heard, self._line(searched, QUIET, row)]
        heights = [max(row, line.height) for line in rows]
        shown = banner.sources or banner.grounded or banner.type or heard
        self.picture = blank(area.width, min(sum(heights), self.reserved_px) if shown else 0)
        top = 0
        for line, height in zip(rows, heights, strict=True):
            self.picture.blit(line, (area.width - line.width if right_to_left else 0, top))
            top += height

    def _line(self, text: str, colour: Colour, height: int) -> Surface:
        block = self._look.small_print(text, (self._width, height))
        return self._look.typeface.render(block, colour)

    def _credit_beside(self, searched: str, banner: Banner, height: int) -> Surface:
        look = self._look
        first = self._credit(banner, (self._width // 2, height))
        left = first.width + look.small_px
        block = look.small_print(searched, (self._width - left, height))
        second = look.typeface.render(block, QUIET)
        picture = blank(min(left + second.width, self._width), height)
        picture.blits([(first, (0, 0)), (second, (left, 0))])
        return picture

    def _credit(self, banner: Banner, box: tuple[int, int]) -> Surface:
        look = self._look
        room, height = box
        how = _how(banner)
        named = credit(banner.sources)
        if look.large_print and named:
            how = ""
        if banner.type:
            how = changed(banner.type.label, str.upper)
            named = named and Phrase("Based on {sources}", sources=named)
        label = look.small_print(how, (room, LATIN.pitch(look.small_px)))
        left = look.typeface.render(label, colour_of(banner))
        indent = left.width + round(0.6 * look.small_px) if how else 0
        names = look.small_print(named, (room - indent, height))
        right = look.typeface.render(names, SOFT if look.large_print else QUIET)
        drop = names.baseline - label.baseline if names.lines and how else 0
        places = left.get_rect(top=max(0, drop)), right.get_rect(left=indent, top=max(0, -drop))
        width, needed = places[0].union(places[1]).bottomright
        picture = blank(min(width, room), min(needed, height))
        picture.blits(zip((left, right), places, strict=True))
        return picture
