"""The grammar of what numbers are like: prime, average, greater, and how many zeros long."""

import math
from fractions import Fraction
from functools import partial

from carl_kiosk.check.local.calculator import arithmetic, sums
from carl_kiosk.check.local.calculator.amounts import Amount, written
from carl_kiosk.check.local.calculator.findings import Claim, Finding, one_of
from carl_kiosk.english.grammar import Rules, Unsure, always
from carl_kiosk.english.numbers import in_figures

_LARGEST_FACTORISED = 10**9
_MOST_PLACES_OF_PI = 12


def _prime(number: int) -> Finding:
    if not 2 <= number <= _LARGEST_FACTORISED:
        raise Unsure
    factor = next((n for n in range(2, math.isqrt(number) + 1) if number % n == 0), None)
    if factor is None:
        return Finding(f"{number:,} is a prime number.", one_of(True))
    product = f"{factor:,} times {number // factor:,}"
    return Finding(f"{number:,} is not a prime number: it is {product}.", one_of(False))


def _average(numbers: list[Amount], last: Amount) -> Finding:
    mean = sum((number.value for number in numbers), last.value) / (len(numbers) + 1)
    text = f"the average of {', '.join(number.text for number in numbers)} and {last.text}"
    return sums.result(Amount(mean, text, operation="average"))


def _difference(first: Amount, second: Amount) -> Finding:
    return sums.result(arithmetic.subtract(*sorted((first, second), key=lambda n: -n.value)))


def _zeros(number: int) -> Finding:
    zeros = len(str(number)) - 1
    if number != 10**zeros or zeros < 2:
        raise Unsure
    judge = sums.result(Amount(Fraction(zeros), "zeros", operation="count")).judge
    # A British billion once had twelve.
    return Finding(
        f"{in_figures(number)} has {zeros} zeros.",
        lambda said, leeway: judge(said, leeway) or None,
    )


def _pi(places: int = 5) -> Finding:
    if not 1 <= places <= _MOST_PLACES_OF_PI:
        raise Unsure
    judge = sums.result(Amount(Fraction(math.pi), "pi", operation="pi")).judge
    return Finding(f"Pi is about {math.pi:.{places}f}.", judge)


def _compared(sign: int, first: Amount, second: Amount) -> tuple[str, bool]:
    """The truth, and whether the first is the greater (1) or the lesser (-1)."""
    if first.unit and second.unit and first.unit != second.unit:
        value = first.unit.convert(first.value, second.unit)
        aside = f": it is {written(value, second.unit)}"
    elif first.fractional and second.fractional and not (first.unit or second.unit):
        value, aside = first.value, ""
    else:  # "Ten is smaller than twelve" may be about shoes or wire.
        raise Unsure
    if value == second.value:
        raise Unsure
    more = value > second.value
    text = f"{first.text} is {'more' if more else 'less'} than {second.text}{aside}."
    return text, more == (sign > 0)


def _which(sign: int, first: Amount, second: Amount) -> Finding:
    text, holds = _compared(sign, first, second)
    answers = {first: holds, second: not holds}
    return Finding(text, lambda said, _: answers.get(said) if isinstance(said, Amount) else None)


def _than(first: Amount, sign: int, second: Amount) -> Claim:
    text, holds = _compared(sign, first, second)
    return Claim(Finding(text, one_of(holds)), True)


RULES: Rules = {
    "numbers": {"<digits>": lambda one: [one], "<numbers> <digits>": lambda some, n: [*some, n]},
    "comparative": {
        "bigger|larger|greater|longer|further|farther|heavier|faster": always(1),
        "smaller|shorter|lighter|slower": always(-1),
    },
    "subject": {
        "the? average|mean of <numbers> and <digits>": _average,
        "the difference between <digits> and <digits>": _difference,
        "the_value_of? pi to <whole> decimal? places|decimals": _pi,
        "the_value_of? pi": _pi,
    },
    "question": {
        "is <whole> a? prime number?": _prime,
        "how many zeros|zeroes|noughts are? there? in <whole>": _zeros,
        "how many zeros|zeroes|noughts does <whole> have": _zeros,
        "which|what is <comparative> <figure> or <figure>": _which,
        "which|what is|weighs|holds more <figure> or <figure>": partial(_which, 1),
    },
    "claim": {
        "<whole> is a? prime number?": lambda number: Claim(_prime(number), True),
        "<figure> is <comparative> than <figure>": _than,
    },
}
