"""Amounts that are simply stated, as `phrasings/calculator/figures.toml` has them."""

import re
from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.check.local.calculator.kitchen import BUTTER, of_staple
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Unsure, require
from carl_kiosk.english.number_names import cardinal
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.units import Unit


def number(word: str) -> Amount:
    require(re.fullmatch(r"(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,9}|/[1-9][0-9]{0,8})?", word))
    value = Fraction(word)
    if "/" not in word:
        return stated(value)
    # "144/12" is a sum, where "3/4" is a number and "24/7" is neither.
    divides = value.denominator == 1 and value > 1
    return Amount(value, None, word, "divided by" if divides else "", fractional=not divides)


def whole(amount: Amount) -> int:
    require(amount.value.denominator == 1)
    return int(amount.value)


def rank(word: str) -> int:
    require(re.fullmatch(r"[0-9]+[a-z]{2}", word))
    return int(word[:-2])


def plural(word: str) -> Amount:
    """The "eights" of "seven eights"."""
    require(word.endswith("s"))
    return number(to_digits(re.sub(r"(?<=x)es$|s$", "", word.replace("ties", "ty"))))


def fraction(count: int, word: str) -> Amount:
    """Of "3 fifths", with its count in digits."""
    require(count < 100 and word.isalpha())
    return mixed(0, number(to_digits(f"{cardinal(count)} {word}")))


def negative(amount: Amount) -> Amount:
    return replace(amount, value=-amount.value, text=f"-{amount.text}")


def thousands(amount: Amount) -> Amount:
    """The "30k" of a salary, which could still be a race."""
    return replace(stated(amount.value * 1000), ambiguous=True)


def mixed(count: int | Fraction, part: Amount) -> Amount:
    require(part.is_part)
    return stated(count + part.value, fractional=True)


def measure(amount: Amount, unit: Unit) -> Amount:
    measured = replace(stated(amount.value, unit, amount.fractional), ambiguous=amount.ambiguous)
    return of_staple(measured, BUTTER) if unit == units.STICK else measured


def oven_heat(hundreds: int, rest: int, unit: Unit) -> Amount:
    """A temperature said in two halves, as in "three fifty Fahrenheit"."""
    is_heat = unit in (units.CELSIUS, units.FAHRENHEIT, units.DEGREES)
    require(is_heat and 1 <= hundreds <= 5 and 10 <= rest <= 99)
    return stated(hundreds * 100 + rest, unit)


def and_a_part(amount: Amount, part: Amount) -> Amount:
    return stated(mixed(amount.value, part).value, amount.unit)


def compound(major: Amount, minor: Amount) -> Amount:
    if not (major.unit and minor.unit and units.MINOR.get(major.unit) == minor.unit):
        raise Unsure
    require(0 <= (part := minor.to(major.unit)) < 1)
    return Amount(major.value + part, major.unit, f"{major.text} {minor.text}")


def with_ounces(pounds: Amount, ounces: int) -> Amount:
    """ "Seven pounds twelve" is a price in a sum, and may be one even beside a weight."""
    return replace(compound(pounds, stated(ounces, units.OUNCE)), ambiguous=True)


def with_bare_minor(major: Amount, count: int) -> Amount:
    if major.unit in (*units.MONEY, units.POUND):
        require(count < 100)
        currency = units.STERLING if major.unit == units.POUND else major.unit
        return stated(major.value + Fraction(count, 100), currency)
    return compound(major, stated(count, major.unit and units.MINOR.get(major.unit)))
