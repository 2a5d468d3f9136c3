"""Carl's colours and proportions, which every view shares."""

import math

from pygame import Rect, Surface

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.core.wording import Catalogue
from carl_kiosk.screen.fit import LATIN, Block
from carl_kiosk.screen.typeface import Colour, Typeface

GROUND = (13, 13, 15)
INK = (247, 240, 227)
SOFT = (186, 179, 167)
QUIET = (138, 133, 125)
FAINT = (48, 47, 47)
GREEN = (104, 200, 112)
TEAL = (48, 190, 204)
AMBER = (238, 186, 104)
CORAL = (246, 122, 108)
VIOLET = (185, 162, 250)
#: For the open microphone, and nothing else.
RED = (200, 36, 40)

#: The least size at which letters keep their shapes.
_SMALLEST_PX = 10
_LARGE_PRINT = 1.5
#: Of a low stage's width, for the talk beside a banner.
_LOW_SHARE = 0.36


def blank(width: int, height: int) -> Surface:
    picture = Surface((width, height))
    picture.fill(GROUND)
    return picture


class Look:
    """Sizes in pixels for one screen, and the means to set text on it."""

    def __init__(
        self,
        size: tuple[int, int],
        typeface: Typeface,
        *,
        large_print: bool = False,
        catalogue: Catalogue = Catalogue(),  # noqa: B008 - it is frozen
    ) -> None:
        self.large_print = large_print
        self.catalogue = catalogue
        self.typeface = typeface
        # Sizes follow the area, so that a screen on its side looks like the same device.
        unit = math.sqrt(size[0] * size[1]) / 100
        #: Whether height is scarce, as on a bar display or on half of a screen.
        self.low = size[0] > 2.5 * size[1]
        self.gutter_px = round(7 * unit)
        self.gap_px = round(2.4 * unit)
        self.bar_px = round(1.7 * unit)
        self.drift_px = round(1.2 * unit)
        larger = _LARGE_PRINT if large_print else 1
        self.headline_px = round(larger * min(12 + (17 if self.low else 12) * unit, size[0] / 7))
        self.idle_px = round(larger * (8 + 5 * unit))
        # Small text does not shrink in step with the screen: the reader sits no closer.
        self.small_px = round(larger * (6 + 2.4 * unit))
        self.strip_px = round(6 + 1.8 * unit)
        self.footnote_px = round(larger * self.strip_px)
        self.badge_px = 2 * self.strip_px if self.low else round(20 + 4.2 * unit)
        #: An upright screen has no width for the two badges side by side.
        self.stacks_badges = size[0] < size[1]
        stacked_px = 2 * self.badge_px + self.gap_px // 2
        self.strip_height_px = stacked_px if self.stacks_badges else self.badge_px
        # The strip and the notice say the same from one frame to the next.
        self._picture = talk_cache(12)(self._text)
        self._line = talk_cache(128)(self._text)

    def say(self, text: str) -> str:
        return self.catalogue.say(text)

    def text(
        self,
        text: str,
        colour: Colour,
        box: tuple[int, int],
        largest: int,
        *,
        smallest: int = _SMALLEST_PX,
        centred: bool = False,
    ) -> Surface:
        """A picture of the text, in the table's language, that is no larger than the box."""
        return self._picture(self.say(text), colour, box, min(smallest, largest), largest, centred)

    def line(self, text: str, colour: Colour, width: int, size: int) -> Surface:
        """One of the many lines of a transcript."""
        return self._line(self.say(text), colour, (width, LATIN.pitch(size)), size * 2 // 3, size)

    def _text(
        self,
        text: str,
        colour: Colour,
        box: tuple[int, int],
        smallest: int,
        largest: int,
        centred: bool = False,
    ) -> Surface:
        block = self.typeface.fit(text, box, smallest=smallest, largest=largest)
        return self.typeface.render(block, colour, centred=centred)

    def small_print(self, text: str, box: tuple[int, int]) -> Block:
        """Text that shrinks only a little, and is then cut short."""
        size = self.small_px
        return self.typeface.fit(self.say(text), box, smallest=round(0.8 * size), largest=size)

    def split(self, stage: Rect, share: float, portrait_share: float) -> tuple[Rect, Rect]:
        """The talk's area and a banner's. The talk has a share of the height, unless it is low."""
        if self.low:
            talk = stage.move_to(width=int(stage.width * _LOW_SHARE)).move_to(right=stage.right)
            return talk, stage.move_to(width=stage.width - talk.width - 2 * self.gap_px)
        height = int(stage.height * (portrait_share if stage.height > stage.width else share))
        talk = stage.move_to(height=height).move_to(bottom=stage.bottom)
        return talk, stage.move_to(height=stage.height - height - self.gap_px)
