"""The grammar of sums, percentages and bills."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from carl_kiosk.check.local.calculator import arithmetic as do
from carl_kiosk.check.local.calculator.amounts import Amount, sentence, stated, written
from carl_kiosk.check.local.calculator.findings import Claim, Finding, Leeway, is_fair
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Action, Rules, Unsure, same

#: People leave these unsaid: a tenth of two million is "two hundred", half a pound is "fifty".
_UNSAID_SCALES = (100, 10**3, 10**6)
_PRICES = (*units.MONEY, units.POUND)


def result(amount: Amount) -> Finding:
    if not amount.operation:
        raise Unsure

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, Amount) or not _comparable(said, amount):
            return None
        truths = (amount.value,) if amount.also is None else (amount.value, amount.also)
        if any(is_fair(said.value, truth, leeway) for truth in truths):
            return True
        unsaid_scale = any(said.value * scale == amount.value for scale in _UNSAID_SCALES)
        unsaid_unit = not said.unit and amount.unit not in (None, units.PERCENT, *_PRICES)
        ambiguous = amount.ambiguous or said.ambiguous
        return None if ambiguous or unsaid_scale or unsaid_unit else False

    significant = 3 if amount.unit == units.PERCENT else 4
    value = written(amount.value, amount.unit, significant, amount.fractional)
    return Finding(sentence(amount.text, value), judge)


def _comparable(said: Amount, truth: Amount) -> bool:
    if said.unit is None or said.unit == truth.unit:
        return True
    if truth.unit is None:
        return said.unit in _PRICES
    return {said.unit, truth.unit} == {units.POUND, units.STERLING}


def _as_percentage(amount: Amount) -> Finding:
    if amount.unit or not (amount.operation == "divided by" or 0 < amount.value < 1):
        raise Unsure
    return result(Amount(amount.value * 100, amount.text, units.PERCENT, "as"))


def _as_number(fractional: bool, amount: Amount) -> Finding:
    if amount.unit not in (None, units.PERCENT):
        raise Unsure
    value = amount.value / 100 if amount.unit else amount.value
    if fractional and value.denominator > 100:
        raise Unsure
    return result(Amount(value, amount.text, operation="as", fractional=fractional))


def _equation(left: Amount, _is: object, right: Amount) -> Claim:
    if right.unit == units.PERCENT != left.unit:
        return Claim(_as_percentage(left), right)
    if left.operation and right.operation:
        raise Unsure
    if right.operation:
        left, right = right, left
    if not _comparable(right, left):
        raise Unsure
    return Claim(result(left), right)


def _swapped(operation: Action) -> Action:
    return lambda first, second: operation(second, first)


def _worked_out(operation: Action) -> Action:
    return lambda *operands: result(operation(*operands))


def _rank(word: str) -> int:
    if not (word[:-2].isascii() and word[:-2].isdigit() and word[-2:].isalpha()):
        raise Unsure
    return int(word[:-2])


def _table(count: int, factor: Amount) -> Amount:
    if not 1 < count <= 20 or factor.value > 100:
        raise Unsure
    return do.multiply(stated(Fraction(count)), factor)


def _loose_sum(left: Amount, right: Amount) -> Amount:
    """A sum said with "and". It is marked ambiguous, since "and" also lists things."""
    return replace(do.add(left, right), ambiguous=True)


def _price(amount: Amount) -> Amount:
    """The amount with "pounds" read as money and not weight, as on a bill."""
    if amount.unit != units.POUND or amount.operation or amount.ambiguous or amount.staple:
        return amount
    return stated(amount.value, units.STERLING)


def _split(bill: Amount, diners: Amount) -> Amount:
    return do.divide(_price(bill), diners)


RULES: Rules = {
    "rank": {"<word>": _rank},
    "power": {
        "<figure>": same,
        "( <sum> )": same,
        "<power> squared|²": partial(do.power, exponent=2),
        "<power> cubed|³": partial(do.power, exponent=3),
        "<power> ^|to_the|to_the_power|to_the_power_of|raised_to_the_power_of <whole>": do.power,
        "<power> raised? to the <rank> power?": do.power,
        "<whole> factorial": do.factorial,
    },
    "term": {
        "<power>": same,
        "the? square_root|root|√ of? <term>": partial(do.root, degree=2),
        "the? cube|cubed root of <term>": partial(do.root, degree=3),
        "the square of <term>": partial(do.power, exponent=2),
        "double|twice <term>": partial(do.scale, "double", Fraction(2)),
        "triple|treble <term>": partial(do.scale, "triple", Fraction(3)),
        "halve <term>": partial(do.scale, "half of", Fraction(1, 2)),
        "<power> doubled": partial(do.scale, "double", Fraction(2)),
        "<power> tripled|trebled": partial(do.scale, "triple", Fraction(3)),
        "<power> halved": partial(do.scale, "half of", Fraction(1, 2)),
        "<figure> of <term>": do.share_of,
        "<figure> discount? off|off_of <price>": do.discount,
        "<percent> discount on <price>": do.discount,
        "<price> with <figure> off": _swapped(do.discount),
        "<percent> tip|service|service_charge|tax|vat? on|for <price>": do.tip,
        "<percent> tip of <price>": do.tip,
        "the? tip on <price> at <percent>": _swapped(do.tip),
        "<price> less|minus|with a? <percent> discount": _swapped(do.discount),
        "<whole> <plural>": _table,
    },
    "price": {
        "<power>": _price,
        "a|an|the <power> bill|check|meal": _price,
        "a bill of <power>": _price,
    },
    "diners": {
        "between|among|amongst the? <digits> of_us|of_you|of_them|people|friends?": same,
        "<digits> ways": same,
    },
    "product": {
        "<term>": same,
        "<product> times|x|×|*|multiplied_by|lots_of <term>": do.multiply,
        "<product> divided_by|over|÷|/ <term>": do.divide,
        "multiply <term> by|and <term>": do.multiply,
        "divide <term> by <term>": do.divide,
    },
    "sum": {
        "<product>": same,
        "<sum> plus|+|add|added_to <product>": do.add,
        "<sum> minus|less|take_away|subtract <product>": do.subtract,
        "<sum> plus|with <percent> tip|service|tax|vat|added|on_top": do.add,
        "<figure> increased|up by? <percent>": do.add,
        "<figure> reduced|decreased|down by? <percent>": do.subtract,
        "increase <figure> by <figure>": do.add,
        "<percent> more_than|increase_on|rise_on|on_top_of <product>": _swapped(do.add),
        "<percent> less_than <product>": _swapped(do.subtract),
        "add <product> to|and <product>": do.add,
        "the sum of <product> and <product>": do.add,
        "take|subtract <product> away? from <product>": _swapped(do.subtract),
        "<digits> and <digits>": _loose_sum,
    },
    "bill": {
        "<sum>": same,
        "<price>": same,
        "the bill|check|total is|was|comes_to|came_to <sum>": same,
    },
    "calculation": {
        "<sum>": same,
        "<bill> split|shared|divided? equally|evenly? <diners>": _split,
        "split|share|divide <bill> equally|evenly? <diners>": _split,
        "<bill> split|shared by <digits> people?": _split,
        "split|share <bill> by|for <digits> people?": _split,
        "<bill> and? there is|are <digits> of us": _split,
        "<bill> and? we split it <diners>": _split,
    },
    "ratio": {
        "<figure> out_of|in <figure>": do.percentage,
    },
    "subject": {
        "<calculation> each|per_person|a_head|apiece?": result,
        "<ratio> as|in a? percent|percentage": result,
        "<figure> as a percent|percentage of <figure>": lambda a, b: result(do.percentage(a, b)),
        "<sum> as|in a? percent|percentage": _as_percentage,
        "<sum> as|in a? decimal|decimals": partial(_as_number, False),
        "<sum> as a fraction": partial(_as_number, True),
        "the percent|percentage increase|rise|change|decrease|drop from <figure> to <figure>": (
            lambda before, after: result(do.change(before, after))
        ),
    },
    "what-percent": {"what percent|percentage": lambda: None},
    "question": {
        "<what-percent> is <ratio>": lambda _, ratio: result(ratio),
        "<what-percent> is <figure> of <figure>": lambda _, a, b: result(do.percentage(a, b)),
        "<what-percent> of <figure> is <figure>": lambda _, a, b: result(do.percentage(b, a)),
        "<figure> is <what-percent> of <figure>": lambda a, _, b: result(do.percentage(a, b)),
        "<ratio> is <what-percent>": lambda ratio, _: result(ratio),
        "<what-percent> is <figure>": lambda _, number: _as_percentage(number),
        "<ratio> what is that as|in a? percent|percentage": result,
        "what|how_much will|would <percent> tip be on|for <price>": _worked_out(do.tip),
        "what|how_much should|do i|we|you tip on|for <price> at <percent>": _worked_out(
            _swapped(do.tip)
        ),
        "if? <bill> so? what|how_much is <percent> tip|service|of_that|of_it?": _worked_out(
            lambda bill, share: do.tip(share, _price(bill))
        ),
        "<bill> for <digits> people|of_us? so? what|how_much is? that|it? each|per_person|a_head": (
            _worked_out(_split)
        ),
        "how many times does <figure> go into <figure>": lambda a, b: result(do.divide(b, a)),
        "how many <plural> are? there? in|into <digits>": lambda a, b: result(do.divide(b, a)),
    },
    "claim": {
        "<calculation> <is> <sum> each|per_person|a_head|apiece?": _equation,
        "<ratio> <is> <percent>": _equation,
    },
}
