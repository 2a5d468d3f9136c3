"""The amounts and dates in a phrase, and whether what was said agrees with a source."""

import re
from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import takewhile

from carl_kiosk.english import units
from carl_kiosk.english.cleaning import plain_words
from carl_kiosk.english.dates import DATE, Date
from carl_kiosk.english.grammar import Parser, Unsure
from carl_kiosk.english.inflection import singular
from carl_kiosk.english.phrasings import Grammar, read_grammar
from carl_kiosk.english.precision import (
    Closeness,
    Hedge,
    closeness,
    closest,
    hedge_in,
    without_hedges,
)
from carl_kiosk.english.units import Custom, Unit
from carl_kiosk.english.words import FUNCTION_WORDS

__all__ = [
    "Closeness",
    "Figure",
    "compare",
    "figures_in",
    "has_figure",
    "is_a_date",
    "only_figure",
    "unit_named",
]

#: Up to this, things are counted, and beyond it people round.
_COUNTABLE = 100
#: How far the truth may lie beyond a source's "more than".
_OPEN_END = 3

_NUMBER = r"(?:minus )?\d{1,18}(?:\.\d{1,12}|/[1-9]\d{0,8})?"
_AMOUNT = re.compile(
    rf"(?<!\S)(?:(?P<money>[£$€]) )?(?P<low>{_NUMBER})(?P<rank>st|nd|rd|th)?"
    rf"(?:(?:-| to | or | (?P<and>and) )(?:[£$€] )?(?P<high>{_NUMBER}))?(?!\S)"
)
_AFTERTHOUGHT = re.compile(r"\b(?:or so|ish|odd|more or less|give or take|or thereabouts)\b")


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount, or a range of them."""

    value: Fraction
    unit: Unit | None = None
    _: KW_ONLY
    #: How far a range reaches above the value.
    extent: Fraction = Fraction(0)
    #: The words for what is counted, in the singular.
    counted: frozenset[str] = frozenset()
    hedge: Hedge = Hedge.NONE
    #: Whether it counts pairs of them.
    is_pairs: bool = False
    #: Whether it was written as a year is.
    is_year: bool = False

    @property
    def high(self) -> Fraction:
        return self.value + self.extent

    @property
    def kind(self) -> str | None:
        return self.unit.kind if self.unit else None

    @property
    def is_bare(self) -> bool:
        return not (self.unit or self.counted)

    def to(self, unit: Unit) -> Fraction:
        """Its value in another unit. Raises Unsure if it has none."""
        if self.unit is None:
            raise Unsure
        return self.unit.convert(self.value, unit)

    def beside(self, source: "Figure") -> "Figure | None":
        """The source's figure in this one's unit. None if they are of different things."""
        is_heat = {self.kind, source.kind} == {units.DEGREES.kind, units.CELSIUS.kind}
        if self.is_bare or source.is_bare or is_heat:
            return source
        if self.unit and source.unit and self.kind == source.kind:
            extent = source.unit.convert(source.extent, self.unit, is_change=True)
            return replace(source, value=source.to(self.unit), unit=self.unit, extent=extent)
        return source if self.counted & source.counted else None

    def against(self, source: "Figure", wrong_beyond: float | None = None) -> Closeness | None:
        """`wrong_beyond` is as `closeness` has it. At 1, the source is an exact count."""
        if (theirs := self.beside(source)) is None:
            return None
        found = [self._near(theirs, wrong_beyond)]
        if self.is_pairs != theirs.is_pairs:
            doubled = self._near(theirs._times(2 if theirs.is_pairs else Fraction(1, 2)))
            is_vague = (self if theirs.is_pairs else theirs).is_bare
            found = [doubled, found[0] if is_vague else max(found[0], Closeness.NEAR)]
        if self.is_bare or self.unit == units.DEGREES:
            found += [max(self._near(each), Closeness.NEAR) for each in theirs._also_said_as()]
        return min(found)

    def as_date(self) -> Date | None:
        if not self.is_bare or self.value.denominator > 1 or self.high > 2100:
            return None
        # A round year, like a round amount, may be meant roughly.
        is_rough = self.hedge is not Hedge.NONE or self.value % 100 == 0
        return Date((int(self.value), int(self.high)), is_rough=is_rough, is_short=not self.is_year)

    def _near(self, source: "Figure", wrong_beyond: float | None = None) -> Closeness:
        truth = min(max(self.value, source.value), source.high)
        said = min(max(truth, self.value), self.high)
        is_exact = source.hedge is Hedge.NONE and not (self.unit or source.unit)
        is_small = is_exact and truth.denominator == 1 and truth <= _COUNTABLE
        is_count = wrong_beyond == 1 if wrong_beyond else is_small
        ratio = None if is_count else wrong_beyond
        found = closeness(said, truth, self.hedge, is_count=is_count, wrong_beyond=ratio)
        # A source's "more than" vouches for its own figure, and rules out little beyond it.
        is_above = source.hedge is Hedge.OVER and truth < said <= truth * _OPEN_END
        is_below = source.hedge is Hedge.UNDER and said < truth
        return min(found, Closeness.NEAR) if is_above or is_below else found

    def _times(self, factor: int | Fraction) -> "Figure":
        return replace(self, value=self.value * factor, extent=self.extent * factor)

    def _also_said_as(self) -> Iterator["Figure"]:
        """What a bare number may stand for: the other system's unit, or "million" left unsaid."""
        if self.unit and (other := units.COUNTERPARTS.get(self.unit)):
            yield replace(self, unit=other).beside(self) or self
        if self.unit == units.DEGREES:
            for heat in (units.CELSIUS, units.COUNTERPARTS[units.CELSIUS]):
                yield from replace(self, unit=heat)._also_said_as()
        scales = (scale for scale in (10**3, 10**6, 10**9) if self.value >= scale)
        yield from (self._times(Fraction(1, scale)) for scale in scales)


def compare(said: str, source: str) -> Closeness | None:
    """How near the figures of one short phrase are to those of another.

    None if either has no figure, or they cannot be compared.
    """
    theirs = figures_in(source)
    found = {closest(_against(ours, each) for each in theirs) for ours in figures_in(said)}
    if len(found) > 1:
        return Closeness.WRONG if found == {Closeness.WRONG, None} else Closeness.NEAR
    return next(iter(found), None)


def has_figure(text: str) -> bool:
    return bool(figures_in(text))


def only_figure(text: str, allowed: Collection[str] = ()) -> Figure | Date | None:
    """The figure, if plain words hold nothing but its hedge, its unit and what is `allowed`."""
    found = figures_in(text)
    rest = _AMOUNT.sub("", DATE.sub("", _in_digits(without_hedges(text, bounds=True)[0]))).split()
    rest = [word for word in rest if word not in (*allowed, "between", "just")]
    return found[0] if len(found) == 1 and _unit(rest)[1] == len(rest) else None


def is_a_date(text: str) -> bool:
    """Whether it is a day or a year, and nothing more."""
    figure = only_figure(" ".join(plain_words(text)), ("in", "on"))
    return isinstance(figure, Date) or bool(figure and figure.is_year)


def unit_named(name: str) -> Unit | None:
    return _unit(name.split())[0]


def figures_in(text: str) -> list[Figure | Date]:
    """The dates, and then the amounts."""
    text = _in_digits(" ".join(plain_words(text)))
    dates = [
        Date.of(found, is_rough=_hedge(found) is not Hedge.NONE) for found in DATE.finditer(text)
    ]
    return [*dates, *_amounts(DATE.sub(";", text))]


def _in_digits(text: str) -> str:
    return re.sub(r"^(?:none|no(?= [a-z]+s$))\b", "0", text).replace("a single ", "1 ")


def _against(said: Figure | Date, source: Figure | Date) -> Closeness | None:
    if isinstance(said, Figure) and isinstance(source, Figure):
        is_small = min(said.high, source.high) < _COUNTABLE
        could_be_years = is_small or (said.as_date() and source.as_date())
        if not ((said.is_year or source.is_year) and could_be_years):
            return said.against(source)
    ours, theirs = (each.as_date() if isinstance(each, Figure) else each for each in (said, source))
    return ours.against(theirs) if ours and theirs else None


def _amounts(text: str) -> Iterator[Figure]:
    at = 0
    while found := _AMOUNT.search(text, at):
        if found["and"] and not text[: found.start()].endswith("between "):
            found = _AMOUNT.match(text, found.start(), found.end("low")) or found
        after = (found["money"] or text[found.end() :]).split()[:6]
        unit, length = (None, 0) if found["rank"] else _unit(after)
        figure, at = _figure(found, unit, after), found.end()
        if unit in units.MINOR and (minor := _minor(unit, after[length:])):
            figure = replace(figure, value=figure.value + minor)
            at += len(" ".join(after[: length + 1])) + 1
        yield figure


def _figure(found: re.Match[str], unit: Unit | None, after: list[str]) -> Figure:
    written = [each.replace("minus ", "-") for each in found.group("low", "high") if each]
    low, high = Fraction(written[0]), Fraction(written[-1])
    is_pairs = after[:1] in (["pair"], ["pairs"])
    after = after[2:] if is_pairs else after
    nouns = [] if unit else list(takewhile(_may_be_counted, after[:3]))
    is_plural = any(singular(noun) != noun for noun in nouns)
    is_year = not (unit or is_plural) and written[0].isdigit() and 1000 <= low < 2100
    if is_year and high < 100:
        high += low - low % 100
    # "Three or four million" has its scale on the second number alone.
    while low > 0 and high >= low * 1000 and high % 1000 == 0:
        low *= 1000
    counted = frozenset(() if is_year else map(singular, nouns))
    figure = Figure(min(low, high), unit, extent=abs(high - low), counted=counted)
    return replace(figure, hedge=_hedge(found), is_pairs=is_pairs, is_year=is_year)


def _unit(words: list[str]) -> tuple[Unit | None, int]:
    """The unit with which the words begin, and how many of them it takes."""
    found = Parser(_units(), words, custom=Custom.MODERN).starting("any_unit", 0)
    return found.get(length := max(found, default=0)), length


@cache
def _units() -> Grammar:
    return read_grammar({"units": vars(units)})


def _minor(major: Unit, words: list[str]) -> Fraction:
    """The "two" of "six foot two", in feet."""
    minor = units.MINOR[major]
    if not (words and words[0].isdecimal() and _unit(words[1:])[0] in (None, minor)):
        return Fraction(0)
    part = minor.convert(Fraction(words[0][:9]), major)
    return part if part < 1 else Fraction(0)


def _may_be_counted(word: str) -> bool:
    return word.isalpha() and word not in FUNCTION_WORDS and hedge_in(word) is Hedge.NONE


def _hedge(found: re.Match[str]) -> Hedge:
    before = re.split(r"[\d;]", found.string[: found.start()])[-1].split()[-3:]
    after = _AFTERTHOUGHT.findall(re.split(r"[\d;]", found.string[found.end() :])[0])
    return hedge_in(" ".join([*before, *after]))
