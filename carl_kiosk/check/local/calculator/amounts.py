"""An amount, with the words that say how it came about, and how a banner writes it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from carl_kiosk.english import units
from carl_kiosk.english.figures import Figure
from carl_kiosk.english.grammar import require
from carl_kiosk.english.numbers import in_figures
from carl_kiosk.english.prose import capitalised
from carl_kiosk.english.units import Unit

_MOST_BITS = 400
KITCHEN_MEASURES = ("cup", "tablespoon", "teaspoon", "stick")


class Staple(NamedTuple):
    name: str
    grams_a_cup: int


@dataclass(frozen=True, slots=True)
class Amount(Figure):
    #: What was said, in figures: "240", "5 feet 11 inches", "15% of $240".
    text: str = ""
    #: The last operation, or "" if the amount was simply stated.
    operation: str = ""
    #: Whether it was said in fractions, and should be answered in them.
    fractional: bool = False
    #: Whether the words could be grouped another way, as in "two plus three times four".
    ambiguous: bool = False
    #: What else a speaker may mean by it: the total for a tip, the saving for a discount.
    also: Fraction | None = None
    #: The ingredient that it measures.
    staple: Staple | None = None

    def __post_init__(self) -> None:
        require(max(abs(self.value.numerator), self.value.denominator).bit_length() <= _MOST_BITS)

    @property
    def is_part(self) -> bool:
        return self.fractional and self.value < 1


def stated(number: Fraction | int, unit: Unit | None = None, fractional: bool = False) -> Amount:
    value = Fraction(number)
    fractional = _suits_a_fraction(value, unit, fractional)
    figures = _mixed(value) if fractional else in_figures(value)
    return Amount(value, unit, _with_unit(figures, value, unit), fractional=fractional)


def written(
    value: Fraction, unit: Unit | None, significant: int = 3, fractional: bool = False
) -> str:
    """A result: exact if that is short, else rounded, with "about" in front."""
    if _suits_a_fraction(value, unit, fractional):
        return _with_unit(_mixed(value), value, unit)
    if unit in units.MONEY:
        shown = round(value, 2)
    elif abs(value) < 10**15 and _is_short(value, significant):
        shown = value
    else:
        whole_digits = len(str(int(abs(value))))
        digits = max(significant, whole_digits) if whole_digits <= 6 else significant
        magnitude = len(str(int(abs(value) * 10**150))) - 150
        shown = round(value, digits - magnitude)
    return ("" if shown == value else "about ") + _with_unit(in_figures(shown), shown, unit)


def sentence(subject: str, result: str) -> str:
    return f"{capitalised(subject)} is {result}."


def _is_short(value: Fraction, significant: int) -> bool:
    places = significant - 1 if abs(value) >= 1 else significant + 1
    return (10**places % value.denominator == 0 and abs(value * 10**places) < 10**12) or (
        value.denominator == 1
    )


def _suits_a_fraction(value: Fraction, unit: Unit | None, fractional: bool) -> bool:
    if value.denominator == 1 or value < 0:
        return False
    if unit and unit.singular in KITCHEN_MEASURES:
        return value.denominator in (2, 3, 4, 6, 8)
    return fractional and value.denominator <= 100 and value < 10 and unit not in units.MONEY


def _mixed(value: Fraction) -> str:
    whole, part = divmod(value, 1)
    return f"{whole} {part}" if whole else str(part)


def _with_unit(figures: str, value: Fraction, unit: Unit | None) -> str:
    if unit is None:
        return figures
    if unit in units.MONEY:
        pennies = value.denominator > 1 and 100 % value.denominator == 0
        return unit.singular + (f"{float(value):,.2f}" if pennies else figures)
    one = value == 1 or (0 < value < 1 and "/" in figures)
    gap = "" if unit.singular[0] in "%°" else " "
    return f"{figures}{gap}{unit.singular if one else unit.plural}"
