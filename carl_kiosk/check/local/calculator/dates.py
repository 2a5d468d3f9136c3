"""The grammar of questions about the calendar."""

from calendar import isleap, monthrange
from datetime import date
from fractions import Fraction
from functools import partial
from itertools import count

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta

from carl_kiosk.check.local.calculator import days
from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.check.local.calculator.days import Day, in_words, weekday
from carl_kiosk.check.local.calculator.findings import (
    Claim,
    Finding,
    Judge,
    Leeway,
    is_fair,
    one_of,
)
from carl_kiosk.english.grammar import Action, Rules, Unsure, always, same
from carl_kiosk.english.numbers import ordinal

_LONGEST_SHIFT = 100_000


def _found(sentence: str, judge: Judge) -> Finding:
    return Finding(sentence, judge, dated=True)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _count_of(noun: str, truth: Fraction | int, slack: int = 1) -> Judge:
    """A judge of a count of days or years, which may be out by `slack`.

    People count the last day or not, and a birthday may be still to come.
    """

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, Amount) or (said.unit and said.unit.singular != noun):
            return None
        return is_fair(said.value, Fraction(truth), leeway, Fraction(slack))

    return judge


def _falls_on(day: date, today: date | None) -> Finding:
    verb = "was" if today and day < today else "is" if today else "falls on"
    return _found(f"{in_words(day)} {verb} a {weekday(day).name}.", one_of(weekday(day)))


def _weekday_of(direction: int, day: Day, today: date | None) -> Finding:
    return _falls_on(day.nearest(today, direction) if today else day.exact(), today)


def _is_date(truth: date) -> Judge:
    def judge(said: object, leeway: Leeway) -> bool | None:
        if isinstance(said, Day):
            error_days = abs(Day(said.in_year, said.year or truth.year).exact() - truth).days
            return error_days == 0 or (None if leeway.hedged else False)
        return one_of(weekday(truth))(said, leeway)

    return judge


def _easter(year: int) -> Finding:
    found = Day(easter, year).exact()
    return _found(f"Western Easter falls on {in_words(found)}.", _is_date(found))


def _span(noun: str, start: date, end: date) -> tuple[str, Judge]:
    length = (end - start).days
    if length <= 0:
        raise Unsure
    gap = relativedelta(end, start)
    months = gap.years * 12 + gap.months
    whole, rest = {
        "day": (length, ""),
        "week": (length // 7, length % 7 and _counted(length % 7, "day")),
        "month": (months, gap.days and _counted(gap.days, "day")),
        "year": (gap.years, gap.months and _counted(gap.months, "month")),
    }[noun]
    parts = [_counted(whole, noun) if whole or not rest else "", rest]
    return " and ".join(part for part in parts if part), _count_of(noun, whole)


def _until(noun: str, day: Day, today: date) -> Finding:
    end = day.nearest(today, 1)
    text, judge = _span(noun, today, end)
    return _found(f"It is {text} until {in_words(end)}.", judge)


def _since(noun: str, day: Day, today: date) -> Finding:
    start = day.nearest(today, -1)
    text, judge = _span(noun, start, today)
    return _found(f"{in_words(start)} was {text} ago.", judge)


def _between(noun: str, first: Day, second: Day, today: date | None) -> Finding:
    year = first.year or second.year or (today.year if today else None)
    start = Day(first.in_year, year).exact()
    start, end = sorted((start, second.nearest(start, 1)))
    text, judge = _span(noun, start, end)
    return _found(f"From {in_words(start)} to {in_words(end)} is {text}.", judge)


def _shift(direction: int, number: int, noun: str, start: date) -> Finding:
    if number > _LONGEST_SHIFT:
        raise Unsure
    step = {
        "day": relativedelta(days=1),
        "week": relativedelta(weeks=1),
        "month": relativedelta(months=1),
        "year": relativedelta(years=1),
    }[noun]
    try:
        end = start + step * (direction * number)
    except (ValueError, OverflowError):
        raise Unsure from None
    if end.year < days.FIRST_GREGORIAN_YEAR:
        raise Unsure
    subject = f"{_counted(number, noun)} {'after' if direction > 0 else 'before'} {in_words(start)}"
    return _found(f"{subject} is {weekday(end).name} {in_words(end)}.", _is_date(end))


def _shift_from(direction: int, number: int, noun: str, day: Day, today: date | None) -> Finding:
    return _shift(direction, number, noun, day.nearest(today, 1) if today else day.exact())


def _years_ago(year: int, today: date) -> Finding:
    if year >= today.year:
        raise Unsure
    years = today.year - year
    return _found(f"{year} was {_counted(years, 'year')} ago.", _count_of("year", years))


def _years_between(first: int, second: int) -> Finding:
    years = abs(second - first)
    text = f"From {min(first, second)} to {max(first, second)} is {_counted(years, 'year')}."
    return _found(text, _count_of("year", years))


def _year_back(years: int, today: date) -> Finding:
    year = today.year - years
    if year < 1:
        raise Unsure
    judge = _count_of("", year)
    text = f"{_counted(years, 'year')} ago it was {year}."
    return _found(
        text,
        lambda said, leeway: judge(said, leeway.unhedged()) or (None if leeway.hedged else False),
    )


def _age(born: int, year: int) -> Finding:
    if not 0 < year - born < 130:
        raise Unsure
    age = year - born
    return _found(f"Someone born in {born} turns {age} in {year}.", _count_of("year", age))


def _birth_year(age: int, today: date) -> Finding:
    if not 0 < age < 130:
        raise Unsure
    year = today.year - age
    text = f"Someone who is {age} was born in {year - 1} or {year}."
    return _found(text, lambda said, leeway: _count_of("", year)(said, leeway.unhedged()))


def _century(year: int) -> Finding:
    text = f"{year} is in the {ordinal((year + 99) // 100)} century."
    return _found(text, lambda _said, _leeway: None)


def _age_today(day: Day, today: date) -> Finding:
    born = day.exact()
    if born > today:
        raise Unsure
    age = relativedelta(today, born).years
    return _found(f"Someone born on {in_words(born)} is {age}.", _count_of("year", age, 0))


def _leap(year: int) -> Finding:
    if year < days.FIRST_GREGORIAN_YEAR and year % 100 == 0 and year % 400:
        raise Unsure
    text = f"{year} is {'' if isleap(year) else 'not '}a leap year."
    return _found(text, one_of(isleap(year)))


def _nearest_leap(direction: int, today: date) -> Finding:
    year = next(filter(isleap, count(today.year + direction, direction)))
    text = f"The next leap year is {year}." if direction > 0 else f"The last leap year was {year}."
    judge = _count_of("", year, 0)
    return _found(
        text, lambda said, leeway: None if isleap(today.year) else judge(said, leeway.unhedged())
    )


def _month_length(month: int, year: int | None = None) -> Finding:
    name = days.MONTHS[month - 1]
    if year is None and month == 2:
        return _found("February has 28 days, or 29 in a leap year.", _either_february)
    length = monthrange(year or 1, month)[1]
    text = f"{name}{f' {year}' if year else ''} has {length} days."
    return _found(text, _count_of("day", length, 0))


def _either_february(said: object, leeway: Leeway) -> bool | None:
    return _count_of("day", 28, 0)(said, leeway) or _count_of("day", 29, 0)(said, leeway)


def _year_length(year: int) -> Finding:
    length = 365 + isleap(year)
    return _found(f"{year} has {length} days.", _count_of("day", length, 0))


def _number_first(finding: Action) -> Action:
    """For a claim that begins with its number, as in "ten days until Christmas"."""
    return lambda number, *rest: Claim(finding(*rest), stated(Fraction(number)))


_UNTIL = "until|till|til|to|before"
_ARE = "is_it|are_there|is_there|are_left|left|to_go|has_it_been|it_is|have_we_got|do_we_have?"

RULES: Rules = {
    "period": {f"{noun}|{noun}s": always(noun) for noun in ("day", "week", "month", "year")}
    | {"sleeps": always("day")},
    "how-long": {"how many <period>": same, "how long": always("day")},
    "periods": {"<whole>": same, "a": always(1)},
    "clock": {"<today>": same, "": always(None)},
    "what-day": {"on? what|which day|day_of_the_week|weekday|date": always(None)},
    "shift": {
        "<periods> <period> from|after <day> <clock>": partial(_shift_from, 1),
        "<periods> <period> before <day> <clock>": partial(_shift_from, -1),
        "in <periods> <period> time? <today>": partial(_shift, 1),
        "<periods> <period> ago <today>": partial(_shift, -1),
    },
    "born": {
        "someone|somebody|a_person|you|i|he|she who? is|are|was|were? born": always(None),
        "i|you|he|she if i|you|he|she was|were born": always(None),
    },
    "question": {
        "when|what_date is|was easter sunday? in? <year>": _easter,
        "when|what_date is easter sunday? <today>": (
            lambda today: _easter(Day(easter).nearest(today, 1).year)
        ),
        "<what-day> was|did <day> fall? on? <clock>": lambda _, *when: _weekday_of(-1, *when),
        "<what-day> is|does|will <day> fall|land|be? on? <clock>": lambda _, *when: _weekday_of(
            1, *when
        ),
        "<what-day> is|does|will <yearly> fall|land|be? on <year> <clock>": (
            lambda _, day, year, today: _weekday_of(1, Day(day.in_year, year), today)
        ),
        "<what-day> is|was|will it? be? <shift>": lambda _, finding: finding,
        "what|when is|was the_date? <shift>": same,
        f"<how-long> {_ARE} {_UNTIL} <day> <today>": _until,
        f"<how-long> {_ARE} since <day> <today>": _since,
        "how many <period> ago was <day> <today>": _since,
        "how long ago was <day> <today>": partial(_since, "year"),
        f"<how-long> {_ARE} between|from <day> and|to|until <day> <clock>": _between,
        "how long|many_years ago was|is <year> <today>": _years_ago,
        f"how long|many_years {_ARE} since <year> <today>": _years_ago,
        f"how long|many_years {_ARE} between|from <year> and|to <year>": _years_between,
        "what|which year was it? <whole> years ago <today>": _year_back,
        "how old is|are|am|will|would <born> in <year> be? now|today? <today>": (
            lambda _, born, today: _age(born, today.year)
        ),
        "if? <born> in <year> how old is|are|am|will|would <word> be? now? <today>": (
            lambda _, born, _who, today: _age(born, today.year)
        ),
        "if? <born> in <year> how old does that make <word> <today>": (
            lambda _, born, _who, today: _age(born, today.year)
        ),
        "if? <word> is|are|am <whole> now? when|what_year was|were <word> born <today>": (
            lambda _who, age, _same, today: _birth_year(age, today)
        ),
        "what|which century is|was <year> in?": _century,
        "how old is|was|will|would <born> in <year> be? in <year>": lambda _, *years: _age(*years),
        "how old is|are|am <born> on <day> <today>": lambda _, *when: _age_today(*when),
        "is|was|will <year> be? a leap year": _leap,
        "is it a leap year <year>": _leap,
        "when|what is the next leap year <today>": partial(_nearest_leap, 1),
        "when|what was the last leap year <today>": partial(_nearest_leap, -1),
        "how many days are|were? there? in <month>": _month_length,
        "how many days does|has <month> have|got": _month_length,
        "how many days are|were? there? in <month> in? <year>": _month_length,
        "how many days are|were? there? in <year>": _year_length,
    },
    "reply": {"on? a? <weekday>": same, "on? <day>": same},
    "claim": {
        "<day> is|was|falls|fell|will_be on? a? <weekday> <clock>": (
            lambda day, said, today: Claim(_falls_on(day.exact(), today), said)
        ),
        "<year> is|was|will_be a leap year": lambda year: Claim(_leap(year), True),
        "<year> is|was <whole> years ago <today>": (
            lambda year, number, today: _number_first(_years_ago)(number, year, today)
        ),
        f"it_is|there_are|there_is <whole> <period> {_UNTIL} <day> <today>": _number_first(_until),
        "there are|is <whole> days in <month>": _number_first(_month_length),
        "<month> has <whole> days": lambda month, n: _number_first(_month_length)(n, month),
    },
}
