"""What numbers are like: prime, average, greater, and how many zeros long."""

import math
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated, written
from carl_kiosk.check.local.calculator.arithmetic import subtract
from carl_kiosk.check.local.calculator.findings import Finding, count_of, exactly, spared
from carl_kiosk.check.local.calculator.sums import result
from carl_kiosk.english import units
from carl_kiosk.english.grammar import require
from carl_kiosk.english.numbers import in_figures
from carl_kiosk.english.precision import Closeness
from carl_kiosk.english.prose import capitalised, listed

_LARGEST_FACTORISED = 10**9
_MOST_PLACES_OF_PI = 12


def prime(number: int) -> Finding:
    require(2 <= number <= _LARGEST_FACTORISED)
    factor = next((n for n in range(2, math.isqrt(number) + 1) if number % n == 0), None)
    if factor is None:
        return Finding(f"{number:,} is a prime number.", exactly(True))
    product = f"{factor:,} times {number // factor:,}"
    return Finding(f"{number:,} is not a prime number: it is {product}.", exactly(False))


def listing(last: Amount, before: tuple[Amount, ...] = ()) -> tuple[Amount, ...]:
    return (*before, last)


def average(numbers: tuple[Amount, ...]) -> Finding:
    mean = Fraction(sum(number.value for number in numbers), len(numbers))
    text = f"the average of {listed([number.text for number in numbers])}"
    return result(Amount(mean, None, text, "average"))


def difference(first: Amount, second: Amount) -> Finding:
    return result(subtract(*sorted((first, second), key=lambda number: -number.value)))


def zeros(number: int) -> Finding:
    count = len(str(number)) - 1
    require(number == 10**count and count > 1)
    judge, text = count_of(count), f"{in_figures(number)} has {count} zeros."
    # A British billion once had twelve.
    return Finding(text, lambda said, hedge: spared(judge(said, hedge), doubt=True))


def pi(places: int) -> Finding:
    require(1 <= places <= _MOST_PLACES_OF_PI)
    return Finding(f"Pi is about {math.pi:.{places}f}.", count_of(Fraction(math.pi)))


def one_in(rank: int) -> Amount:
    """The "3rd" that "a third or a quarter" becomes in digits."""
    require(rank > 2)
    return stated(Fraction(1, rank), fractional=True)


def which(first: Amount, comparative: tuple[int, str], second: Amount) -> Finding:
    """Which is the greater (1) or the lesser (-1), if it is of the kind that the word is for."""
    sign, kind = comparative
    require(kind in ("", first.kind))
    subject, value, aside = first.text, first.value, ""
    if first.unit and second.unit and first.unit != second.unit:
        is_change = first.kind == units.CELSIUS.kind and first.value == second.value == 1
        value = first.unit.convert(value, second.unit, is_change=is_change)
        subject = f"a change of {subject}" if is_change else subject
        aside = f": it is {written(value, second.unit)}"
    else:  # "Ten is smaller than twelve" may be about shoes or wire.
        require(all(each.value.denominator > 1 and not each.unit for each in (first, second)))
        require(first.fractional or second.fractional or max(first.value, second.value) < 1)
    require(value != second.value)
    is_more = value > second.value
    text = f"{capitalised(subject)} is {'more' if is_more else 'less'} than {second.text}{aside}."
    holds = is_more == (sign > 0)
    answers: dict[object, Closeness] = {first: Closeness.of(holds), second: Closeness.of(not holds)}
    return Finding(text, lambda said, _hedge: answers.get(said))
