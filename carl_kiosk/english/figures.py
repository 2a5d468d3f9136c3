"""The amounts and dates in a phrase, and whether what was said agrees with a source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile

from carl_kiosk.english import units
from carl_kiosk.english.cleaning import plain_words
from carl_kiosk.english.dates import DATE, Date
from carl_kiosk.english.grammar import Parser
from carl_kiosk.english.inflection import singular
from carl_kiosk.english.precision import Closeness, Hedge, closeness, closest, hedge_in
from carl_kiosk.english.units import Custom, Unit
from carl_kiosk.english.words import FUNCTION_WORDS

__all__ = ["Closeness", "Figure", "compare", "figures_in", "has_figure"]

#: Up to this, things are counted, and beyond it people round.
_COUNTABLE = 100
#: How far the truth may lie beyond a source's "more than".
_OPEN_END = 3

_NUMBER = r"(?:minus )?\d{1,18}(?:\.\d{1,12}|/[1-9]\d{0,8})?"
_AMOUNT = re.compile(
    rf"(?<!\S)(?:(?P<money>[£$€]) )?(?P<low>{_NUMBER})(?P<rank>st|nd|rd|th)?"
    rf"(?:(?:-| to | or | (?P<and>and) )(?:[£$€] )?(?P<high>{_NUMBER}))?(?!\S)"
)
_IN_OTHER_WORDS = ((r"^(?:none|no(?= [a-z]+s$))\b", "0"), (r"\ba single\b", "1"))
_AFTERTHOUGHT = re.compile(r"\b(?:or so|ish|odd|more or less|give or take|or thereabouts)\b")


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount, or a range of them."""

    low: Fraction
    high: Fraction
    unit: Unit | None = None
    #: The words for what is counted, in the singular.
    counted: frozenset[str] = frozenset()
    hedge: Hedge = Hedge.NONE
    #: Whether it counts pairs of them.
    is_pairs: bool = False
    #: Whether it was written as a year is.
    is_year: bool = False

    @property
    def is_bare(self) -> bool:
        return not (self.unit or self.counted)

    def beside(self, source: "Figure") -> "Figure | None":
        """The source's figure in this one's unit. None if they are of different things."""
        if self.is_bare or source.is_bare or {self.unit, source.unit} in units.SAME_SCALE:
            return source
        if self.unit and source.unit and self.unit.kind == source.unit.kind:
            low, high = (source.unit.convert(end, self.unit) for end in (source.low, source.high))
            return replace(source, low=low, high=high, unit=self.unit)
        is_alike = self.unit == source.unit and self.counted & source.counted
        return source if is_alike else None

    def against(self, source: "Figure") -> Closeness | None:
        if (theirs := self.beside(source)) is None:
            return None
        found = [self._near(theirs)]
        if self.is_pairs != theirs.is_pairs:
            doubled = self._near(theirs._times(2 if theirs.is_pairs else Fraction(1, 2)))
            is_vague = (self if theirs.is_pairs else theirs).is_bare
            found = [doubled, found[0] if is_vague else _at_best_near(found[0])]
        if self.is_bare or self.unit == units.DEGREES:
            found += [_at_best_near(self._near(each)) for each in theirs._also_said_as()]
        return closest(found)

    def as_date(self) -> Date | None:
        if not (self.is_year or self.is_bare) or self.low.denominator > 1 or self.high > 2100:
            return None
        # A round year, like a round amount, may be meant roughly.
        is_rough = self.hedge is not Hedge.NONE or self.low % 100 == 0
        years = int(self.low), int(self.high)
        return Date(years, is_rough=is_rough, is_short=not self.is_year)

    def _near(self, source: "Figure") -> Closeness:
        truth = min(max(self.low, source.low), source.high)
        said = min(max(truth, self.low), self.high)
        is_exact = source.hedge is Hedge.NONE and not (self.unit or source.unit)
        is_count = is_exact and truth.denominator == 1 and truth <= _COUNTABLE
        found = closeness(said, truth, self.hedge, is_count=is_count)
        # A source's "more than" vouches for its own figure, and rules out little beyond it.
        is_open = (source.hedge is Hedge.OVER and truth < said <= truth * _OPEN_END) or (
            source.hedge is Hedge.UNDER and said < truth
        )
        return Closeness.NEAR if is_open and found is Closeness.WRONG else found

    def _times(self, factor: int | Fraction) -> "Figure":
        return replace(self, low=self.low * factor, high=self.high * factor)

    def _also_said_as(self) -> Iterator["Figure"]:
        """What a bare number may stand for: the other system's unit, or "million" left unsaid."""
        if self.unit and (other := units.COUNTERPARTS.get(self.unit)):
            yield replace(self, unit=other).beside(self) or self
        scales = (scale for scale in (10**3, 10**6, 10**9) if self.low >= scale)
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


def figures_in(text: str) -> list[Figure | Date]:
    """The dates, and then the amounts."""
    text = " ".join(plain_words(text))
    for pattern, figure in _IN_OTHER_WORDS:
        text = re.sub(pattern, figure, text)
    dates = [
        Date.of(found, is_rough=_hedge(found) is not Hedge.NONE) for found in DATE.finditer(text)
    ]
    return [*dates, *_amounts(DATE.sub(";", text))]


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
            figure = replace(figure, low=figure.low + minor, high=figure.high + minor)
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
    return Figure(min(low, high), max(low, high), unit, counted, _hedge(found), is_pairs, is_year)


def _unit(words: list[str]) -> tuple[Unit | None, int]:
    return Parser(units.unit_rules(Custom.UK), words).longest("any-unit", 0)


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


def _at_best_near(found: Closeness) -> Closeness:
    return Closeness.NEAR if found is Closeness.RIGHT else found
