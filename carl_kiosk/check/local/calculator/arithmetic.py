"""Operations on amounts. Each also words what it did, for the banner to repeat."""

import math
from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Unsure
from carl_kiosk.english.units import Unit

_LARGEST_EXPONENT = 400
_LARGEST_FACTORIAL = 60
_ADDITIVE = {"plus", "minus"}


def _worked(value: Fraction, wording: str, unit: Unit | None, *operands: Amount) -> Amount:
    """The result of an operation, whose wording has a {} for each operand."""
    operation = wording.replace("{}", "").strip()

    def nested(place: int, operand: Amount) -> bool:
        chained = operand.operation == operation == "times"
        chained |= {operand.operation, operation} <= _ADDITIVE
        return bool(operand.operation) and not (chained and place == 0)

    texts = [f"({o.text})" if nested(place, o) else o.text for place, o in enumerate(operands)]
    return Amount(
        value,
        wording.format(*texts),
        unit,
        operation,
        fractional=any(o.fractional for o in operands) and operands[-1].value < 10,
        ambiguous=any(o.ambiguous or nested(place, o) for place, o in enumerate(operands)),
        staple=next((o.staple for o in operands if o.staple), None),
    )


def _bare(amount: Amount) -> Fraction:
    if amount.unit:
        raise Unsure
    return amount.value


def _share(amount: Amount) -> Fraction:
    """A percentage or a proper fraction, as a part of one."""
    if amount.unit == units.PERCENT:
        return amount.value / 100
    if not amount.fractional:
        raise Unsure
    return _bare(amount)


def _alike(left: Amount, right: Amount) -> tuple[Fraction, Unit | None]:
    """The right value in the unit that both can share, and that unit."""
    if (left.unit == units.PERCENT) != (right.unit == units.PERCENT):
        raise Unsure
    if left.unit and right.unit:
        return right.unit.convert(right.value, left.unit), left.unit
    return right.value, left.unit or right.unit


def add(left: Amount, right: Amount, sign: int = 1) -> Amount:
    if right.unit == units.PERCENT != left.unit:
        change, unit = left.value * _share(right), left.unit
    else:
        change, unit = _alike(left, right)
    wording = "{} plus {}" if sign > 0 else "{} minus {}"
    return _worked(left.value + sign * change, wording, unit, left, right)


def subtract(left: Amount, right: Amount) -> Amount:
    return add(left, right, -1)


def _refuse_frequency(amount: Amount) -> None:
    """Raises Unsure for "three times a week", which is a frequency and no multiplication."""
    if amount.unit and amount.value == 1 and amount.unit.kind == units.HOUR.kind:
        raise Unsure


def multiply(left: Amount, right: Amount) -> Amount:
    _refuse_frequency(right)
    if units.PERCENT in (left.unit, right.unit) or (left.unit and right.unit):
        raise Unsure
    return _worked(left.value * right.value, "{} times {}", left.unit or right.unit, left, right)


def divide(left: Amount, right: Amount) -> Amount:
    if not _bare(right):
        raise Unsure
    return _worked(left.value / right.value, "{} divided by {}", left.unit, left, right)


def scale(word: str, factor: Fraction, amount: Amount) -> Amount:
    _refuse_frequency(amount)
    return _worked(amount.value * factor, word + " {}", amount.unit, amount)


def share_of(share: Amount, whole: Amount) -> Amount:
    share = replace(share, text="half") if share.text == "1/2" else share
    return _worked(_share(share) * whole.value, "{} of {}", whole.unit, share, whole)


def discount(share: Amount, price: Amount) -> Amount:
    if share.unit != units.PERCENT and not share.fractional:
        return subtract(price, share)
    saving = _share(share) * price.value
    return replace(
        _worked(price.value - saving, "{} off {}", price.unit, share, price), also=saving
    )


def tip(share: Amount, bill: Amount) -> Amount:
    extra = share_of(share, bill)
    return replace(extra, also=bill.value + extra.value)


def percentage(part: Amount, whole: Amount) -> Amount:
    total, _ = _alike(part, whole)
    if not total:
        raise Unsure
    return _worked(100 * part.value / total, "{} out of {}", units.PERCENT, part, whole)


def change(before: Amount, after: Amount) -> Amount:
    value, _ = _alike(before, after)
    if before.value <= 0:
        raise Unsure
    wording = f"the {'rise' if value >= before.value else 'fall'} from {{}} to {{}}"
    return _worked(100 * abs(value / before.value - 1), wording, units.PERCENT, before, after)


def power(base: Amount, exponent: int) -> Amount:
    if abs(exponent) > _LARGEST_EXPONENT or (not base.value and exponent <= 0):
        raise Unsure
    wording = {2: "{} squared", 3: "{} cubed"}.get(exponent, f"{{}} to the power of {exponent}")
    result = _worked(_bare(base) ** exponent, wording, None, base)
    return replace(result, ambiguous=True) if base.value < 0 else result


def root(amount: Amount, degree: int) -> Amount:
    if _bare(amount) < 0:
        raise Unsure
    value = Fraction(float(amount.value) ** (1 / degree))
    if (neat := value.limit_denominator(10**4)) ** degree == amount.value:
        value = neat
    elif value.denominator < 10**6:
        # A float this large has no room left to show that the root is inexact.
        raise Unsure
    wording = f"the {'square' if degree == 2 else 'cube'} root of {{}}"
    return _worked(value, wording, None, amount)


def factorial(number: int) -> Amount:
    if number > _LARGEST_FACTORIAL:
        raise Unsure
    return _worked(Fraction(math.factorial(number)), "{} factorial", None, stated(Fraction(number)))
