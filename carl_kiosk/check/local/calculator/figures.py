"""Amounts that are simply stated: `<number>`, `<percent>`, `<measure>` and any `<figure>`."""

import re
from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator import kitchen
from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Action, Rules, Unsure, always, same
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.units import Unit

HALF = stated(Fraction(1, 2), fractional=True)
_ONE = stated(Fraction(1))
_HEATS = (units.CELSIUS, units.FAHRENHEIT, units.DEGREES)


def _number(word: str) -> Amount:
    if not re.fullmatch(r"(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,9}|/[1-9][0-9]{0,8})?", word):
        raise Unsure
    value = Fraction(word)
    if "/" not in word:
        return stated(value)
    # "144/12" is a sum, where "3/4" is a number and "24/7" is neither.
    divides = value.denominator == 1 and value > 1
    return Amount(value, word, operation="divided by" if divides else "", fractional=not divides)


def _whole(number: Amount) -> int:
    if number.value.denominator != 1:
        raise Unsure
    return int(number.value)


def _mixed(whole: int, part: Amount) -> Amount:
    if not part.fractional or part.value >= 1:
        raise Unsure
    return stated(whole + part.value, fractional=True)


def _plural(word: str) -> Amount:
    """The "eights" of "seven eights"."""
    if not word.endswith("s"):
        raise Unsure
    return _number(to_digits(re.sub(r"(?<=x)es$|s$", "", word.replace("ties", "ty"))))


def _measure(number: Amount, unit: Unit) -> Amount:
    amount = stated(number.value, unit, number.fractional)
    return kitchen.of_staple(amount, "butter") if unit == units.STICK else amount


def _oven_heat(hundreds: int, rest: int, unit: Unit) -> Amount:
    """A temperature said in two halves, as in "three fifty Fahrenheit"."""
    if not (1 <= hundreds <= 5 and 10 <= rest <= 99 and unit in _HEATS):
        raise Unsure
    return stated(Fraction(hundreds * 100 + rest), unit)


def _priced(unit: Unit) -> Action:
    return lambda number: stated(number.value, unit)


def _and_a_part(measure: Amount, part: Amount) -> Amount:
    if not part.fractional or part.value >= 1:
        raise Unsure
    return stated(measure.value + part.value, measure.unit)


def _compound(major: Amount, minor: Amount) -> Amount:
    if not (major.unit and minor.unit and units.MINOR.get(major.unit) == minor.unit):
        raise Unsure
    part = minor.unit.convert(minor.value, major.unit)
    if not 0 <= part < 1:
        raise Unsure
    return Amount(major.value + part, f"{major.text} {minor.text}", major.unit)


def _with_bare_minor(major: Amount, count: int) -> Amount:
    if major.unit == units.POUND and count < 16:
        # "Seven pounds twelve" is a baby or a price.
        return replace(_compound(major, stated(Fraction(count), units.OUNCE)), ambiguous=True)
    if major.unit in (*units.MONEY, units.POUND):
        if count >= 100:
            raise Unsure
        currency = units.STERLING if major.unit == units.POUND else major.unit
        return stated(major.value + Fraction(count, 100), currency)
    if major.unit not in units.MINOR:
        raise Unsure
    return _compound(major, stated(Fraction(count), units.MINOR[major.unit]))


RULES: Rules = {
    "digits": {"<word>": _number},
    "whole": {"<digits>": _whole},
    "plural": {"<word>": _plural},
    "number": {
        "<digits>": same,
        "<whole> <digits>": _mixed,
        "minus|negative <digits>": lambda n: replace(n, value=-n.value, text=f"-{n.text}"),
    },
    "part": {
        "a? half": always(HALF),
        "a? quarter": always(stated(Fraction(1, 4), fractional=True)),
    },
    "percent": {"a|an? <number> percent": lambda number: stated(number.value, units.PERCENT)},
    "simple-measure": {
        "<number> <unit>": _measure,
        "<whole> <whole> <unit>": _oven_heat,
        "a <digits> k": lambda number: stated(number.value, units.KILOMETRE),
        "a|an|one <unit>": lambda unit: _measure(_ONE, unit),
        "<part> of? a|an? <unit>": _measure,
        "<number> of? a|an <unit>": lambda n, unit: _measure(_mixed(0, n), unit),
        **{f"{unit.singular} <number>": _priced(unit) for unit in units.MONEY},
    },
    "measure": {
        "<simple-measure>": same,
        "<simple-measure> and? <simple-measure>": _compound,
        "<simple-measure> and <digits>": _and_a_part,
        "<simple-measure> <whole>": _with_bare_minor,
        "<measure> of? <staple>": kitchen.of_staple,
    },
    "figure": {"<number>": same, "<percent>": same, "<measure>": same, "<part>": same},
}
