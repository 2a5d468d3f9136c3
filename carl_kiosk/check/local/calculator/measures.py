"""The grammar of conversions."""

from fractions import Fraction

from carl_kiosk.check.local.calculator import kitchen
from carl_kiosk.check.local.calculator.amounts import Amount, sentence, stated, written
from carl_kiosk.check.local.calculator.findings import Claim, Finding, Leeway, is_fair
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Action, Rules, Unsure, same
from carl_kiosk.english.units import Unit

#: Nobody converts between systems more closely than this in their head.
_SLACK_SHARE = Fraction(5, 100)
_SLACK_DEGREES = Fraction(2)
#: Cooks pack a cup differently.
_STAPLE_SLACK_SHARE = Fraction(20, 100)
_OTHER_SCALE = {units.CELSIUS: units.FAHRENHEIT, units.FAHRENHEIT: units.CELSIUS}
#: "Seventy miles an hour in kilometres" leaves the second hour unsaid.
_PER_HOUR = {(units.MPH, "km"): units.KMH, (units.KMH, "mile"): units.MPH}
_ONLY_UNITS = ("inch", "mile", "nautical mile", "furlong", "fathom", "light year", "ounce")
#: Below these, people say "5 feet 11 inches" sooner than "5.91 feet".
_IN_TWO_PARTS_BELOW = {units.FOOT: 10, units.STONE: 100, units.POUND: 15, units.HOUR: 100}


def _meant(amount: Amount, target: Unit) -> tuple[Amount, Unit, Unit]:
    """Settle the units that only the other side makes clear: degrees, and ounces of a liquid."""
    source = amount.unit
    if source in (None, units.DEGREES) and target in _OTHER_SCALE and not amount.operation:
        source = _OTHER_SCALE[target]
        amount = stated(amount.value, source)
    if source is None or source == units.PERCENT:
        raise Unsure
    if target == units.DEGREES and source in _OTHER_SCALE:
        target = _OTHER_SCALE[source]
    target = _PER_HOUR.get((source, target.singular), target)
    if amount.staple in (None, "water", "milk", "oil"):
        if target == units.OUNCE and source.kind == units.CUP.kind:
            target = units.fluid_ounce(source)
        elif source == units.OUNCE and target.kind == units.CUP.kind and not amount.operation:
            source = units.fluid_ounce(target)
            amount = stated(amount.value, source)
    if source == target:
        raise Unsure
    return amount, source, target


def _conversion(amount: Amount, target: Unit) -> Finding:
    amount, source, target = _meant(amount, target)
    if amount.staple and source.kind != target.kind:
        value = kitchen.across(amount.value, source, target, amount.staple)
        slack = abs(value) * _STAPLE_SLACK_SHARE
        text = "about " + written(_to_the_gram(value), target, 2).removeprefix("about ")
    else:
        value = source.convert(amount.value, target)
        slack = _slack(value, source, target)
        text = _in_full(value, target)

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, Amount):
            return None
        if said.unit and _meant(amount, said.unit)[2] != target:
            return None
        if is_fair(said.value, value, leeway, slack):
            return True
        # "A day is eight hours" speaks of a working day.
        figurative = source.kind == units.HOUR.kind and amount.value == 1 and said.value < value / 2
        return None if amount.ambiguous or figurative else False

    result = sentence(amount.text, text)
    if source.metric or target.metric:
        result = result.replace(" cup", " US cup")
    return Finding(result, judge)


def _to_the_gram(value: Fraction) -> Fraction:
    return Fraction(round(value)) if value > 20 else value


def _slack(value: Fraction, source: Unit, target: Unit) -> Fraction:
    if source.kind == units.CELSIUS.kind:
        return max(_SLACK_DEGREES, abs(value) * _SLACK_SHARE)
    whole = value.denominator == 1 and source.metric == target.metric
    return Fraction(0) if whole or source.kind == units.HOUR.kind else abs(value) * _SLACK_SHARE


def _in_full(value: Fraction, unit: Unit) -> str:
    text = written(value, unit, 2 if unit in (units.MPH, units.KMH) else 3)
    if not 1 < value < _IN_TWO_PARTS_BELOW.get(unit, 0):
        return text
    minor = units.MINOR[unit]
    whole, rest = divmod(round(unit.convert(value, minor)), unit.convert(Fraction(1), minor))
    if not rest:
        return text
    return f"{text} ({stated(Fraction(whole), unit).text} {stated(rest, minor).text})"


def _swapped(target: Unit, amount: Amount) -> Finding:
    return _conversion(amount, target)


def _of_staple(target: Unit, staple: str, amount: Amount) -> Finding:
    return _conversion(kitchen.of_staple(amount, staple), target)


def _in_two_parts(major: Unit, minor: Unit) -> Unit:
    if units.MINOR.get(major) != minor:
        raise Unsure
    return major


def _weight(amount: Amount) -> Finding:
    if not (amount.staple and amount.unit and amount.unit.kind == units.CUP.kind):
        raise Unsure
    return _conversion(amount, units.GRAM)


def _in_metric(amount: Amount) -> Finding:
    if amount.unit is None or amount.unit.metric:
        raise Unsure
    fitting = [unit for unit in units.EVERYDAY_METRIC if unit.kind == amount.unit.kind]
    if not fitting:
        raise Unsure
    roomy = [unit for unit in fitting if amount.unit.convert(amount.value, unit) >= 1]
    return _conversion(amount, (roomy or fitting[:1])[-1])


def _size_of(unit: Unit) -> Finding:
    # "How long is a foot?" and "How big is a cup?" are not about units.
    if unit.singular not in _ONLY_UNITS:
        raise Unsure
    return _in_metric(stated(Fraction(1), unit))


def _equivalence(amount: Amount, said: Amount) -> Claim:
    if said.unit is None or amount.unit is None or said.operation:
        raise Unsure
    if said.staple:
        amount = kitchen.of_staple(amount, said.staple)
    return Claim(_conversion(amount, said.unit), said)


def _count(said: Amount, amount: Amount) -> Claim:
    return _equivalence(amount, said)


def _bare_count(said: Amount, amount: Amount) -> Claim:
    """A claim such as "it's twelve inches in a foot", with no "there are".

    Not of time: "ten hours in a day" may be how long someone works.
    """
    if said.unit and said.unit.kind == units.HOUR.kind:
        raise Unsure
    return _equivalence(amount, said)


_MAKE = "in|to|per|make|makes|make_up|go_into|equal|equals|is|are|are_in|is_in"

_QUANTITY: dict[str, Action] = {
    "<sum>": same,
    "the? <unit>": lambda unit: stated(Fraction(1), unit),
}

RULES: Rules = {
    "quantity": _QUANTITY,
    "target": {"<unit>": same, "<unit> and <unit>": _in_two_parts},
    "subject": {
        "<sum> in|into|to|as|converted_to <target>": _conversion,
        "<sum> in metric|new_money": _in_metric,
    },
    "question": {
        f"how many <target> are_there|is_there|there_are|do_you_get? {_MAKE} <quantity>": _swapped,
        f"how many <target> of <staple> are_there|is_there? {_MAKE} <quantity>": _of_staple,
        "how many <target> is it to|in <quantity>": _swapped,
        "how far|long|big|heavy is a|an <unit>": _size_of,
        "how many <target> will|would <sum> be": _swapped,
        "how many <target> does <sum> have|make|weigh|hold|equal": _swapped,
        "how many <target> <sum> is|are": _swapped,
        "how far|long|tall|heavy|hot|cold|warm|fast|big|high|deep is <sum> in <target>": (
            _conversion
        ),
        "<sum> is|are|equals|makes? how_many|what_in|how_much_in <target>": _conversion,
        "<sum> so? what|how_much|how_far|how_tall|how_hot is that in <target>": _conversion,
        "<sum> how many <target> is that": _conversion,
        "what|how_much does <sum> weigh in <target>": _conversion,
        "what|how_much does <sum> weigh": _weight,
    },
    "claim": {
        "<sum> <is> <measure>": lambda amount, _, said: _equivalence(amount, said),
        "<sum> weighs|has|holds <measure>": _equivalence,
        "there_is|there_are|you_get <measure> in|to <quantity>": _count,
        "it_is? <measure> in|make <measure>": _bare_count,
        "it_is? <measure> to the <unit>": lambda said, unit: _bare_count(
            said, stated(Fraction(1), unit)
        ),
    },
}
