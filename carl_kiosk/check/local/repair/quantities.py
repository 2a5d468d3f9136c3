"""Years and amounts in a sentence, and whether two of them agree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from carl_kiosk.english.inflection import can_be, singular
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.precision import Hedge, hedge_in, is_right_as_spoken

YEAR = "the calendar"

_SMALL = (
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
)
_SCALE = r"hundred|thousand|million|billion|trillion|dozen"
_NUMBER = (
    rf"(?:\d+(?:,\d{{3}})*(?:\.\d+)?|{_SMALL}|(?:half )?(?:a|one) (?:{_SCALE})|one(?= [a-z]+$))"
    rf"(?:[ -](?:(?:(?<=dred )and |(?<=sand )and |point |oh )?(?:{_SMALL}|one)|{_SCALE}"
    r"|and a half)\b)*"
)
_FIGURE = re.compile(
    r"(?<![\w.,$£€/-])(?<!quarter of )(?<!quarter of a )"
    r"(?:(?P<about>about|around|roughly|approximately|nearly|almost|some|like) "
    r"|(?P<over>over|more than|at least) |(?P<under>under|less than|fewer than|up to) |between )?"
    rf"(?P<low>{_NUMBER})(?:(?: ?[–-] ?| to | and | or )(?P<high>{_NUMBER}))?(?P<decade>s)?\b",
    re.IGNORECASE,
)
_KM, _MILE = r"(?:km|kilomet(?:re|er)s?)", r"(?:mi|miles?)"
_METRE, _PER = r"(?:m|met(?:re|er)s?)", r"(?:/| per | an? )"
#: For each dimension, the ways to say a unit, and its size. The longer names come first.
_UNITS: dict[str, dict[str, float]] = {
    "speed": {
        rf"mph|{_MILE}{_PER}hour": 0.447,
        rf"{_KM}{_PER}h(?:our)?": 1 / 3.6,
        rf"{_METRE}{_PER}s(?:econd)?": 1,
        rf"{_KM}{_PER}s(?:econd)?": 1000,
        rf"{_MILE}{_PER}s(?:econd)?": 1609.3,
    },
    "area": {rf"km2|(?:square|sq) {_KM}": 1, rf"(?:square|sq) {_MILE}": 2.59},
    "length": {
        _KM: 1000,
        _MILE: 1609.3,
        _METRE: 1,
        r"ft|feet|foot": 0.3048,
        r"yards?": 0.9144,
        r"inch(?:es)?": 0.0254,
        r"cm|centimet(?:re|er)s?": 0.01,
    },
    "weight": {r"kg|kilo(?:gram)?s?": 1, r"lbs?|pounds?": 0.4536, r"ton(?:ne)?s?": 1000},
    "time": {
        r"years?": 365.25,
        r"months?": 30.44,
        r"weeks?": 7,
        r"days?": 1,
        r"hours?": 1 / 24,
        r"minutes?": 1 / 1440,
    },
    # A temperature is compared only on the scale that was named.
    "fahrenheit": {r"(?:° ?|degrees )?f(?:ahrenheit)?": 1},
    "celsius": {r"(?:° ?|degrees )?c(?:elsius|entigrade)?": 1},
    "share": {r"%|per ?cent": 1},
}
_UNIT_PATTERNS = [
    (re.compile(rf"[ -]?(?:{names})(?!\w)", re.IGNORECASE), dimension, size)
    for dimension, units in _UNITS.items()
    for names, size in units.items()
]
_ERA = re.compile(r" ?(?:BCE?|B\.C)")
#: Up to this, things are counted, and beyond it people round.
_COUNTABLE = 100
#: As ratios. Within the first, two figures tell the same story. Beyond the second, one is wrong.
_ALIKE_WITHIN, _WRONG_BEYOND = 1.1, 1.15
_WRONG_BEYOND_IF_ROUGH = 1.35


@dataclass(frozen=True, slots=True)
class Figure:
    #: YEAR, a dimension such as "length", or the thing that is counted.
    of: str
    low: float
    high: float
    is_rough: bool = False
    #: Whether it has a unit.
    is_measure: bool = False
    #: An amount's figure, or the ends of its range, as written, in a unit of this size.
    written: tuple[float, ...] = ()
    size: float = 1
    hedge: Hedge = Hedge.NONE

    def is_right_by(self, source: "Figure") -> bool:
        """Whether this amount is right as closely as it was spoken."""
        if self.of != source.of or not (self.written and source.written):
            return False
        # A source's "more than" vouches for its own figure, and for none beyond it.
        theirs = [value * source.size / self.size for value in source.written]
        truth = min(max(min(self.written), min(theirs)), max(theirs))
        is_count = not self.is_measure and truth <= _COUNTABLE
        return min(self.written) < truth < max(self.written) or any(
            is_right_as_spoken(value, truth, self.hedge, is_count=is_count)
            for value in self.written
        )

    def is_near(self, other: "Figure") -> bool:
        """Whether they are of one thing, and neither rules the other out."""
        if self.of == YEAR:
            return self.agrees(other) is True
        return self.of == other.of and self.agrees(other) is not False

    def agrees(self, other: "Figure") -> bool | None:
        """Whether two figures agree. None if they cannot be compared, or are too near to call."""
        if self.of != other.of:
            return None
        lower, upper = sorted((self, other), key=lambda figure: figure.low)
        if upper.low <= lower.high:
            return True
        is_rough = self.is_rough or other.is_rough
        if self.of == YEAR:
            return None if is_rough and upper.low - lower.high <= 10 else False
        if not (is_rough or self.is_measure) and upper.low <= _COUNTABLE:
            return False
        if upper.low <= lower.high * _ALIKE_WITHIN:
            return True
        is_round = is_rough or self.low == float(f"{self.low:.1g}")
        wrong_beyond = _WRONG_BEYOND_IF_ROUGH if is_round else _WRONG_BEYOND
        return False if upper.low > lower.high * wrong_beyond else None


def find_figures(text: str) -> Iterator[tuple[int, int, Figure]]:
    """Each figure, with its start and end. These span a measure's unit, but not a count's noun."""
    for found in _FIGURE.finditer(text):
        try:
            values = [
                float(Fraction(to_digits(each))) for each in found.group("low", "high") if each
            ]
        except (ValueError, OverflowError):
            continue
        low, high, end = values[0], values[-1], found.end()
        unit = next(((m, d, s) for p, d, s in _UNIT_PATTERNS if (m := p.match(text, end))), None)
        counted = _counted(text[end:])
        is_rough = bool(found["about"] or found["over"] or found["under"])
        is_plain = not re.search(rf"[,.]|{_SCALE}", found["low"])
        if not unit and is_plain and 1000 <= low < 2100 and not _ERA.match(text, end):
            yield from _years(found, low, high)
        elif unit or counted:
            of, size = (unit[1], unit[2]) if unit else (counted, 1)
            low, high = sorted((low * size, high * size))
            low, high = 0 if found["under"] else low, high * 3 if found["over"] else high
            hedge = hedge_in(found[0])
            figure = Figure(of, low, high, is_rough, bool(unit), tuple(values), size, hedge)
            yield found.start(), unit[0].end() if unit else end, figure


def _years(found: re.Match[str], first: float, last: float) -> Iterator[tuple[int, int, Figure]]:
    if found["decade"] and not found["high"]:
        span = 99 if first % 100 == 0 else 9
        yield found.start("low"), found.end(), Figure(YEAR, first, first + span, is_rough=True)
        return
    yield *found.span("low"), Figure(YEAR, first, first, bool(found["about"]))
    if last > first:
        yield *found.span("high"), Figure(YEAR, last, last)


def _counted(after: str) -> str:
    """The noun in " pairs of jointed legs" or " long arms". Empty if there is none."""
    found = re.match(r"[ -](pairs of )?((?:[a-z-]+ ?){1,3})", after)
    words = found[2].split() if found else []
    for word in words:
        if word in ("of", "and", "or", "in", "to", "the", "is", "was", "has", "degrees"):
            break
        is_plural = can_be(word, "NNS") and singular(word) != word
        if found and (is_plural or len(words) == 1):
            return f"{found[1] or ''}{singular(word)}"
    return ""
