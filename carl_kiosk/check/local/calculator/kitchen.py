"""What a cook knows and Pint does not: the weight of a cup, and the heat of a gas mark."""

from dataclasses import replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, sentence, stated, written
from carl_kiosk.check.local.calculator.findings import Claim, Finding, Leeway, is_fair
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Rules, Unsure, always
from carl_kiosk.english.units import Unit

#: How it is named, and the grams in a level US cup.
_STAPLES = {
    "flour": ("plain|white|all_purpose|self_raising|bread? flour", 125),
    "sugar": ("white|granulated|caster? sugar", 200),
    "brown sugar": ("brown sugar", 215),
    "icing sugar": ("icing|powdered|confectioners sugar", 120),
    "butter": ("butter", 227),
    "uncooked rice": ("uncooked|dry? rice", 185),
    "oats": ("rolled|porridge? oats", 90),
    "cocoa": ("cocoa powder?", 85),
    "honey": ("honey", 340),
    "oil": ("olive|vegetable? oil", 218),
    "milk": ("milk", 244),
    "water": ("water", 237),
}
#: Gas marks 1 to 9 as recipes print them, which is not quite as they convert.
_OVEN_CELSIUS = (140, 150, 170, 180, 190, 200, 220, 230, 240)
_OVEN_FAHRENHEIT = (275, 300, 325, 350, 375, 400, 425, 450, 475)
_FAN_COOLER_CELSIUS = 20
#: No oven goes higher in Celsius, so a bare number above this is Fahrenheit.
_HOTTEST_CELSIUS = 260


def of_staple(amount: Amount, staple: str) -> Amount:
    if amount.staple not in (None, staple):
        raise Unsure
    text = amount.text if amount.staple else f"{amount.text} of {staple}"
    return replace(amount, text=text, staple=staple)


def across(value: Fraction, source: Unit, target: Unit, staple: str) -> Fraction:
    """From volume to weight, or back."""
    grams_a_cup = _STAPLES[staple][1]
    if target.kind == units.GRAM.kind:
        return units.GRAM.convert(source.convert(value, units.CUP) * grams_a_cup, target)
    return units.CUP.convert(source.convert(value, units.GRAM) / grams_a_cup, target)


def _celsius(heat: Amount) -> Fraction:
    unit = heat.unit
    if unit is None or unit == units.DEGREES:
        unit = units.FAHRENHEIT if heat.value > _HOTTEST_CELSIUS else units.CELSIUS
    if unit not in (units.CELSIUS, units.FAHRENHEIT):
        raise Unsure
    return unit.convert(heat.value, units.CELSIUS)


def _fits(mark: int, heat: Amount) -> bool:
    celsius = _OVEN_CELSIUS[mark - 1]
    return -_FAN_COOLER_CELSIUS - 5 <= _celsius(heat) - celsius <= 9


def _mark(number: int) -> int:
    if not 1 <= number <= len(_OVEN_CELSIUS):
        raise Unsure
    return number


def _oven(mark: int) -> str:
    return f"{_OVEN_CELSIUS[mark - 1]}°C ({_OVEN_FAHRENHEIT[mark - 1]}°F)"


def _heat_of(mark: int) -> Finding:
    def judge(said: object, leeway: Leeway) -> bool | None:
        if not (isinstance(said, Amount) and said.value > 99):
            return None
        if leeway.is_strict:
            oven = _OVEN_CELSIUS if _celsius(said) == said.value else _OVEN_FAHRENHEIT
            return is_fair(said.value, Fraction(oven[mark - 1]), leeway)
        return _fits(mark, said)

    return Finding(sentence(f"gas mark {mark}", _oven(mark)), judge)


def _mark_for(heat: Amount) -> Finding:
    celsius = _celsius(heat)
    if not _OVEN_CELSIUS[0] - 10 <= celsius <= _OVEN_CELSIUS[-1] + 10:
        raise Unsure
    distances = [abs(oven - celsius) for oven in _OVEN_CELSIUS]
    mark = len(distances) - distances[::-1].index(min(distances))
    unit = units.CELSIUS if celsius == heat.value else units.FAHRENHEIT
    exact = heat.value in (_OVEN_CELSIUS[mark - 1], _OVEN_FAHRENHEIT[mark - 1])

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, Amount) or said.unit or said.value.denominator != 1:
            return None
        return said.value == mark if leeway.is_strict else _fits(_mark(int(said.value)), heat)

    result = f"{'' if exact else 'about '}gas mark {mark}"
    return Finding(sentence(stated(heat.value, unit).text, result), judge)


def _with_a_fan(heat: Amount) -> Finding:
    celsius = _celsius(heat)
    if not _OVEN_CELSIUS[0] - 10 <= celsius <= _HOTTEST_CELSIUS:
        raise Unsure
    unit = units.CELSIUS if celsius == heat.value else units.FAHRENHEIT
    cooler = round(celsius - _FAN_COOLER_CELSIUS, -1)
    return Finding(
        sentence(stated(heat.value, unit).text, f"about {cooler}°C in a fan oven"),
        lambda _said, _leeway: None,
    )


def _scaled(amount: Amount, serves: int, wanted: int) -> Finding:
    if not (serves and wanted) or amount.unit in (units.MINUTE, units.HOUR, units.DEGREES):
        raise Unsure
    value = amount.value * wanted / serves

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, Amount) or said.unit not in (None, amount.unit):
            return None
        return is_fair(said.value, value, leeway.rough())

    result = written(value, amount.unit, fractional=amount.fractional)
    return Finding(sentence(f"{amount.text} for {serves}", f"{result} for {wanted}"), judge)


RULES: Rules = {
    "staple": {pattern: always(staple) for staple, (pattern, _) in _STAPLES.items()},
    "mark": {"gas mark? <whole>": _mark},
    "reply": {"<mark>": lambda mark: stated(Fraction(mark))},
    "subject": {
        "<mark>": _heat_of,
        "<mark> in|to degrees? celsius|centigrade|c|fahrenheit|f|degrees": _heat_of,
        "<mark> in|for|on an electric oven": _heat_of,
        "<figure> in|for|on|with a? fan assisted? oven?": _with_a_fan,
        "<figure> in|as|to a? gas mark|marks?": _mark_for,
    },
    "question": {
        "what_temperature|how_hot is <mark>": _heat_of,
        "what|which gas mark is <figure>": _mark_for,
        "<figure> what gas mark is that": _mark_for,
        "<measure> for|serves|feeds <whole> people? so? how_much|how_many|what "
        "is_that|is_it|do_i_need|do_we_need? for <whole> people?": _scaled,
    },
    "claim": {
        "<figure> <is> <mark>": lambda heat, _, mark: Claim(
            _mark_for(heat), stated(Fraction(mark))
        ),
    },
}
