"""Conversions, as `phrasings/calculator/measures.toml` asks for them."""

from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import (
    KITCHEN_MEASURES,
    Amount,
    Staple,
    sentence,
    stated,
    written,
)
from carl_kiosk.check.local.calculator.arithmetic import ambiguous
from carl_kiosk.check.local.calculator.findings import Claim, Finding, Judge, near, spared
from carl_kiosk.check.local.calculator.kitchen import across, of_staple
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Unsure, require
from carl_kiosk.english.precision import Closeness, Hedge
from carl_kiosk.english.units import Custom, Unit

#: Nobody converts between systems more closely than this in their head.
_SLACK_SHARE, _SLACK_DEGREES = Fraction(5, 100), Fraction(2)
#: Cooks pack a cup differently, and a recipe's ounce is 25 g.
_COOKS_SLACK_SHARE = Fraction(20, 100)
_MONTH_SLACK_SHARE = Fraction(1, 12)
_CALENDAR_UNITS = ("month", "year", "decade", "century")
_OTHER_SCALE = {units.CELSIUS: units.FAHRENHEIT, units.FAHRENHEIT: units.CELSIUS}
#: "Seventy miles an hour in kilometres" leaves the second hour unsaid.
_PER_HOUR = {(units.MPH, units.KILOMETRE): units.KMH, (units.KMH, units.MILE): units.MPH}
_ONLY_UNITS = ("inch", "mile", "nautical mile", "furlong", "fathom", "light year", "ounce")
#: Below these, people say "5 feet 11 inches" sooner than "5.91 feet".
_IN_TWO_PARTS_BELOW = {units.FOOT: 10, units.STONE: 100, units.POUND: 15, units.HOUR: 100}


def conversion(amount: Amount, target: Unit) -> Finding:
    amount, source, target = _meant(amount, target)
    if source.kind == units.CELSIUS.kind:
        return _temperature(amount, source, target)
    if amount.staple and source.kind != target.kind:
        value = across(amount, amount.staple, target)
        share = _COOKS_SLACK_SHARE
        text = _roughly(Fraction(f"{round(value):.3g}") if value > 20 else value, target, 2)
    else:
        value = amount.to(target)
        share, text = _slack_share(source, target, value), _in_full(value, target)
        is_uneven = source.singular in _CALENDAR_UNITS and target.singular not in _CALENDAR_UNITS
        if is_uneven and amount.text != "1 year":
            leap_days = Fraction(amount.to(units.DAY) // (4 * 365))
            text = _roughly(value + units.DAY.convert(leap_days, target), target, 3)
    result = sentence(amount.text, text)
    result = result.replace(" cup", " US cup") if source.metric or target.metric else result
    return Finding(result, _judge(amount, target, value, abs(value) * share))


def as_change(finding: Finding) -> Finding:
    return finding.change or finding


def one(unit: Unit) -> Amount:
    return stated(1, unit)


def in_two_parts(major: Unit, minor: Unit) -> Unit:
    require(units.MINOR.get(major) == minor)
    return major


def weight(amount: Amount) -> Finding:
    require(amount.staple and amount.kind == units.CUP.kind)
    return conversion(amount, units.GRAM)


def measure_of(amount: Amount, staple: Staple) -> Amount:
    """ "How many grams of sugar in a pint?" asks what a drink contains."""
    require(amount.unit and amount.unit.singular in (*KITCHEN_MEASURES, "ounce", "pound"))
    return of_staple(amount, staple)


def in_metric(amount: Amount) -> Finding:
    fitting = [unit for unit in units.EVERYDAY_METRIC if unit.kind == amount.kind]
    require(fitting and amount.unit and not amount.unit.metric)
    roomy = [unit for unit in fitting if amount.to(unit) >= 1]
    return conversion(amount, (roomy or fitting[:1])[-1])


def size_of(unit: Unit) -> Finding:
    # "How long is a foot?" and "How big is a cup?" are not about units.
    require(unit.singular in _ONLY_UNITS)
    return in_metric(one(unit))


def equivalence(amount: Amount, said: Amount) -> Claim:
    if said.unit is None or amount.unit is None or said.operation:
        raise Unsure
    # "Twenty degrees is twenty Celsius" only says which scale was meant.
    require(amount.value != said.value or units.DEGREES not in (amount.unit, said.unit))
    if said.staple and not amount.staple:  # "A cup has 30 grams of sugar" in it.
        amount = ambiguous(measure_of(amount, said.staple))
    require(said.staple in (None, amount.staple))
    if said.unit == units.POUND:  # "A kilo of sugar is a pound" and "a tonne is 80" are prices.
        require(not amount.staple)
        require(said.value / 2 < amount.to(units.POUND) < said.value * 2)
    return Claim(conversion(amount, said.unit), said)


def no_staple(amount: Amount) -> Amount:
    """What "a litre of milk has" is not its weight."""
    require(not amount.staple)
    return amount


def not_time(said: Amount) -> Amount:
    """With no "there are", "ten hours in a day" may be how long someone works."""
    require(said.kind != units.HOUR.kind)
    return said


def _meant(amount: Amount, target: Unit) -> tuple[Amount, Unit, Unit]:
    """Settle the units that only the other side makes clear: degrees, and ounces of a liquid."""
    source = amount.unit
    if source in (None, units.DEGREES) and target in _OTHER_SCALE and not amount.operation:
        source = _OTHER_SCALE[target]
    if source is None or source == units.PERCENT:
        raise Unsure
    if target == units.DEGREES and source in _OTHER_SCALE:
        target = _OTHER_SCALE[source]
    target = _PER_HOUR.get((source, target), target)
    if amount.staple is None or amount.staple.name in ("water", "milk", "oil"):
        if target == units.OUNCE and source.kind == units.CUP.kind:
            target = _fluid_ounce_beside(source)
        elif source == units.OUNCE and target.kind == units.CUP.kind and not amount.operation:
            source = _fluid_ounce_beside(target)
    require(source != target)
    return amount if source == amount.unit else stated(amount.value, source), source, target


def _slack_share(source: Unit, target: Unit, value: Fraction) -> Fraction:
    if source.kind == units.HOUR.kind:
        return _MONTH_SLACK_SHARE * (source.singular == "month" and target == units.DAY)
    if source.metric == target.metric:
        return _SLACK_SHARE * (value.denominator > 1)
    is_cooks = {source.singular, target.singular} & {*KITCHEN_MEASURES, "ounce"}
    return _COOKS_SLACK_SHARE if is_cooks else _SLACK_SHARE


def _roughly(value: Fraction, unit: Unit, significant: int) -> str:
    return "about " + written(value, unit, significant).removeprefix("about ")


def _fluid_ounce_beside(volume: Unit) -> Unit:
    return units.fluid_ounce(Custom.UK if volume.singular.startswith("UK") else Custom.US)


def _degrees(value: Fraction, unit: Unit) -> str:
    """Nobody wants hundredths of a degree."""
    return written(value, unit, 2 if abs(value) < 10 else 3)


def _temperature(amount: Amount, source: Unit, target: Unit) -> Finding:
    # "30°C minus 20°C" is a difference, and "20°C plus 5" is a temperature.
    require(not amount.operation)
    level, step = amount.to(target), source.convert(amount.value, target, is_change=True)
    text = sentence(f"a change of {amount.text}", _degrees(step, target))
    change = Finding(text, _judge(amount, target, step, abs(step) * _SLACK_SHARE))
    text = sentence(amount.text, _degrees(level, target))
    if amount.value == 1:  # "A degree" is as often the step as the temperature.
        text = f"{text[:-1]}, and a{change.sentence[1:]}"
    judge = _judge(amount, target, level, max(_SLACK_DEGREES, abs(level) * _SLACK_SHARE))
    return Finding(text, judge, degrees=amount.value, change=change)


def _judge(amount: Amount, target: Unit, value: Fraction, slack: Fraction) -> Judge:
    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Amount) or (said.unit and _meant(amount, said.unit)[2] != target):
            return None
        # "A day is eight hours" speaks of a working day.
        figurative = amount.kind == units.HOUR.kind and amount.value == 1 and said.value < value / 2
        # "A day is 23 hours 56 minutes" knows better than the clock.
        finer = abs(value) / 100 if said.value.denominator > 1 else 0
        found = near(said.value, value, hedge, max(slack, finer))
        return spared(found, amount.ambiguous or figurative)

    return judge


def _in_full(value: Fraction, unit: Unit) -> str:
    text = written(value, unit, 2 if unit in (units.MPH, units.KMH) else 3)
    if not 1 < value < _IN_TWO_PARTS_BELOW.get(unit, 0):
        return text
    minor = units.MINOR[unit]
    whole, rest = divmod(round(unit.convert(value, minor)), one(unit).to(minor))
    return f"{text} ({stated(whole, unit).text} {stated(rest, minor).text})" if rest else text
