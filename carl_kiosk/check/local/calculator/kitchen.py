"""What a cook knows: the weight of a cup, and the heat of a gas mark."""

from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, Staple, sentence, stated, written
from carl_kiosk.check.local.calculator.findings import Finding, count_of, near
from carl_kiosk.english import units
from carl_kiosk.english.grammar import require
from carl_kiosk.english.precision import Closeness, Hedge
from carl_kiosk.english.units import Unit

BUTTER = Staple("butter", 227)
#: Gas marks 1 to 9 as recipes print them, which is not quite as they convert.
_OVEN_CELSIUS = (140, 150, 170, 180, 190, 200, 220, 230, 240)
_OVEN_FAHRENHEIT = (275, 300, 325, 350, 375, 400, 425, 450, 475)
_FAN_COOLER_CELSIUS = 20
#: No oven goes higher in Celsius, so a bare number above this is Fahrenheit.
_HOTTEST_CELSIUS = 260


def of_staple(amount: Amount, staple: Staple) -> Amount:
    require(amount.staple in (None, staple))
    text = amount.text if amount.staple else f"{amount.text} of {staple.name}"
    return replace(amount, text=text, staple=staple)


def across(amount: Amount, staple: Staple, target: Unit) -> Fraction:
    """From volume to weight, or back."""
    if target.kind == units.GRAM.kind:
        return units.GRAM.convert(amount.to(units.CUP) * staple.grams_a_cup, target)
    return units.CUP.convert(amount.to(units.GRAM) / staple.grams_a_cup, target)


def gas_mark(number: int) -> int:
    require(1 <= number <= len(_OVEN_CELSIUS))
    return number


def heat_of(mark: int) -> Finding:
    celsius, fahrenheit = _OVEN_CELSIUS[mark - 1], _OVEN_FAHRENHEIT[mark - 1]

    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not (isinstance(said, Amount) and said.value > 99):
            return None
        printed = celsius if _on_a_scale(said).unit == units.CELSIUS else fahrenheit
        is_right = near(said.value, printed, hedge) is Closeness.RIGHT
        return Closeness.RIGHT if is_right else _fits(mark, said)

    return Finding(sentence(f"gas mark {mark}", f"{celsius}°C ({fahrenheit}°F)"), judge)


def mark_for(heat: Amount) -> Finding:
    celsius = _on_a_scale(heat).to(units.CELSIUS)
    require(_OVEN_CELSIUS[0] - 10 <= celsius <= _OVEN_CELSIUS[-1] + 10)
    distances = [abs(oven - celsius) for oven in _OVEN_CELSIUS]
    mark = len(distances) - distances[::-1].index(min(distances))
    exact = heat.value in (_OVEN_CELSIUS[mark - 1], _OVEN_FAHRENHEIT[mark - 1])

    def judge(said: object, _hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Amount) or said.unit or said.value.denominator != 1:
            return None
        return Closeness.RIGHT if said.value == mark else _fits(gas_mark(int(said.value)), heat)

    result = f"{'' if exact else 'about '}gas mark {mark}"
    return Finding(sentence(_on_a_scale(heat).text, result), judge)


def with_a_fan(heat: Amount) -> Finding:
    celsius = _on_a_scale(heat).to(units.CELSIUS)
    require(_OVEN_CELSIUS[0] - 10 <= celsius <= _HOTTEST_CELSIUS)
    cooler = round(celsius - _FAN_COOLER_CELSIUS, -1)
    return Finding(sentence(_on_a_scale(heat).text, f"about {cooler}°C in a fan oven"))


def scaled(amount: Amount, serves: int, wanted: int) -> Finding:
    # More servings need no more time and no more heat.
    require(serves and wanted)
    require(amount.kind not in (units.HOUR.kind, units.DEGREES.kind, units.CELSIUS.kind))
    value = amount.value * wanted / serves
    result = written(value, amount.unit, fractional=amount.fractional)
    judge = count_of(value, amount.unit.singular if amount.unit else "", value / 10)
    return Finding(sentence(f"{amount.text} for {serves}", f"{result} for {wanted}"), judge)


def _on_a_scale(heat: Amount) -> Amount:
    require(heat.unit in (None, units.DEGREES, units.CELSIUS, units.FAHRENHEIT))
    likelier = units.FAHRENHEIT if heat.value > _HOTTEST_CELSIUS else units.CELSIUS
    return stated(heat.value, heat.unit if heat.kind == likelier.kind else likelier)


def _fits(mark: int, heat: Amount) -> Closeness:
    error = _on_a_scale(heat).to(units.CELSIUS) - _OVEN_CELSIUS[mark - 1]
    return Closeness.NEAR if -_FAN_COOLER_CELSIUS - 5 <= error <= 9 else Closeness.WRONG
