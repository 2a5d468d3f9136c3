"""The results of sums, percentages and bills, as `phrasings/calculator/sums.toml` asks for them."""

from carl_kiosk.check.local.calculator.amounts import Amount, sentence, stated, written
from carl_kiosk.check.local.calculator.arithmetic import multiply, subtract
from carl_kiosk.check.local.calculator.figures import number
from carl_kiosk.check.local.calculator.findings import Claim, Finding, near, spared
from carl_kiosk.english import units
from carl_kiosk.english.grammar import require
from carl_kiosk.english.precision import Closeness, Hedge, closest

#: People leave these unsaid: a tenth of two million is "two hundred", half a pound is "fifty".
_UNSAID_SCALES = (100, 10**3, 10**6)
_PRICES = (*units.MONEY, units.POUND)


def result(amount: Amount) -> Finding:
    require(amount.operation)

    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Amount) or not _comparable(said, amount):
            return None
        truths = (amount.value,) if amount.also is None else (amount.value, amount.also)
        unsaid_scale = any(said.value * scale == amount.value for scale in _UNSAID_SCALES)
        unsaid_unit = not said.unit and amount.unit not in (None, units.PERCENT, *_PRICES)
        doubt = amount.ambiguous or said.ambiguous or unsaid_scale or unsaid_unit
        return spared(closest(near(said.value, truth, hedge) for truth in truths), doubt)

    significant = 3 if amount.unit == units.PERCENT else 4
    value = written(amount.value, amount.unit, significant, amount.fractional)
    return Finding(sentence(amount.text, value), judge)


def as_percentage(amount: Amount) -> Finding:
    require(not amount.unit and (amount.operation == "divided by" or 0 < amount.value < 1))
    return result(Amount(amount.value * 100, units.PERCENT, amount.text, "as"))


def as_number(amount: Amount, fractional: bool) -> Finding:
    value = amount.value / 100 if amount.unit else amount.value
    require(amount.unit in (None, units.PERCENT) and not (fractional and value.denominator > 100))
    return result(Amount(value, None, amount.text, "as", fractional))


def equation(left: Amount, right: Amount) -> Claim:
    if right.unit == units.PERCENT != left.unit:
        return Claim(as_percentage(left), right)
    if right.operation:
        left, right = right, left
    require(not right.operation and _comparable(right, left))
    return Claim(result(left), right)


def times_table(count: int, factor: Amount) -> Amount:
    require(1 < count <= 20 and factor.value <= 100)
    return multiply(stated(count), factor)


def dashed(word: str) -> Amount:
    left, _, right = word.partition("-")
    require(number(left).value > number(right).value)  # "7-11" and "50-50" are no sums.
    return subtract(number(left), number(right))


def price(amount: Amount) -> Amount:
    """The amount with "pounds" read as money and not weight, as on a bill."""
    if amount.unit != units.POUND or amount.operation or amount.ambiguous or amount.staple:
        return amount
    return stated(amount.value, units.STERLING)


def _comparable(said: Amount, truth: Amount) -> bool:
    if truth.unit is None:
        return said.unit in (None, *_PRICES)
    is_pounds = {said.unit, truth.unit} == {units.POUND, units.STERLING}
    return is_pounds or said.unit in (None, truth.unit)
