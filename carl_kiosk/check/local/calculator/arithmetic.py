"""Operations on amounts. Each also words what it did, for the banner to repeat."""

import math
from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.english import units
from carl_kiosk.english.grammar import require
from carl_kiosk.english.units import Unit

_LARGEST_EXPONENT = 400
_LARGEST_FACTORIAL = 60
_FEW = 10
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
        unit,
        wording.format(*texts),
        operation,
        fractional=any(o.fractional for o in operands) and operands[-1].value < 10,
        ambiguous=any(o.ambiguous or nested(place, o) for place, o in enumerate(operands)),
        staple=next((o.staple for o in operands if o.staple), None),
    )


def ambiguous(amount: Amount) -> Amount:
    return replace(amount, ambiguous=True)


def _bare(amount: Amount) -> Fraction:
    require(not amount.unit)
    return amount.value


def _share(amount: Amount) -> Fraction:
    """A percentage or a proper fraction, as a part of one."""
    if amount.unit == units.PERCENT:
        return amount.value / 100
    require(amount.fractional)
    return _bare(amount)


def _alike(left: Amount, right: Amount) -> tuple[Fraction, Unit | None]:
    """The right value in the unit that both can share, and that unit."""
    require((left.unit == units.PERCENT) == (right.unit == units.PERCENT))
    if left.unit and right.unit:
        return right.to(left.unit), left.unit
    return right.value, left.unit or right.unit


def add(left: Amount, right: Amount, sign: int = 1) -> Amount:
    wording = "{} plus {}" if sign > 0 else "{} minus {}"
    if right.unit == units.PERCENT != left.unit:
        return _worked(left.value * (1 + sign * _share(right)), wording, left.unit, left, right)
    if right.is_part and not right.unit and (left.unit or left.value >= _FEW):
        # "£60 less a quarter" is £45. "Two cups plus a half" and "60 less a third" go either way.
        require(left.unit in units.MONEY or (left.unit and left.value >= _FEW))
        value = left.value * (1 + sign * right.value)
        return ambiguous(_worked(value, f"{wording} of it", left.unit, left, right))
    change, unit = _alike(left, right)
    if unit and left.unit != right.unit:
        # "7.30 plus 20 minutes" is a time of day, and the 3 of "5 feet plus 3" may be inches.
        is_vague = unit.kind == units.HOUR.kind or unit in (units.FOOT, units.STONE, units.METRE)
        is_vague |= left.ambiguous or right.ambiguous
        require(unit.kind != units.CELSIUS.kind if left.unit and right.unit else not is_vague)
    return _worked(left.value + sign * change, wording, unit, left, right)


def subtract(left: Amount, right: Amount) -> Amount:
    return add(left, right, -1)


def _refuse_frequency(amount: Amount) -> None:
    """Raises Unsure for "three times a week", which is a frequency and no multiplication."""
    require(not (amount.value == 1 and amount.kind == units.HOUR.kind))


def multiply(left: Amount, right: Amount) -> Amount:
    _refuse_frequency(right)
    require(units.PERCENT not in (left.unit, right.unit) and not (left.unit and right.unit))
    return _worked(left.value * right.value, "{} times {}", left.unit or right.unit, left, right)


def divide(left: Amount, right: Amount) -> Amount:
    require(_bare(right))
    return _worked(left.value / right.value, "{} divided by {}", left.unit, left, right)


def scale(amount: Amount, word: str, factor: str) -> Amount:
    _refuse_frequency(amount)
    return _worked(amount.value * Fraction(factor), word + " {}", amount.unit, amount)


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
    require(total)
    return _worked(100 * part.value / total, "{} out of {}", units.PERCENT, part, whole)


def change(before: Amount, after: Amount) -> Amount:
    value, _ = _alike(before, after)
    require(before.value > 0)
    wording = f"the {'rise' if value >= before.value else 'fall'} from {{}} to {{}}"
    return _worked(100 * abs(value / before.value - 1), wording, units.PERCENT, before, after)


def power(base: Amount, exponent: int) -> Amount:
    require(abs(exponent) <= _LARGEST_EXPONENT and (base.value or exponent > 0))
    wording = {2: "{} squared", 3: "{} cubed"}.get(exponent, f"{{}} to the power of {exponent}")
    result = _worked(_bare(base) ** exponent, wording, None, base)
    return ambiguous(result) if base.value < 0 else result


def root(amount: Amount, degree: int) -> Amount:
    require(_bare(amount) >= 0)
    value = Fraction(float(amount.value) ** (1 / degree))
    if (neat := value.limit_denominator(10**4)) ** degree == amount.value:
        value = neat
    else:  # A very large float has no room left to show that the root is inexact.
        require(value.denominator >= 10**6)
    wording = f"the {'square' if degree == 2 else 'cube'} root of {{}}"
    return _worked(value, wording, None, amount)


def factorial(number: int) -> Amount:
    require(number <= _LARGEST_FACTORIAL)
    return _worked(Fraction(math.factorial(number)), "{} factorial", None, stated(number))
