"""Questions about the calendar, as `phrasings/calculator/dates.toml` asks them."""

from calendar import isleap, monthrange
from datetime import date
from functools import partial
from itertools import count

from dateutil.relativedelta import relativedelta

from carl_kiosk.check.local.calculator.days import (
    FIRST_GREGORIAN_YEAR,
    Day,
    dated,
    in_full,
    in_year,
    weekday_of,
)
from carl_kiosk.check.local.calculator.findings import Finding, Judge, count_of, exactly, spared
from carl_kiosk.english.dates import MONTHS
from carl_kiosk.english.grammar import Unsure, require
from carl_kiosk.english.numbers import ordinal
from carl_kiosk.english.precision import Closeness, Hedge, closest

_LONGEST_SHIFT = 100_000
#: People count the last day or not, and a birthday may be still to come.
_SLACK = 1

_found = partial(Finding, dated=True)


def falls_on(day: date, today: date | None) -> Finding:
    verb = "was" if today and day < today else "is" if today else "falls on"
    return _found(f"{in_full(day)} {verb} a {weekday_of(day).name}.", exactly(weekday_of(day)))


def western_easter(easter: Day, today: date | None) -> Finding:
    found = dated(easter, today)
    return _found(f"Western Easter falls on {in_full(found)}.", _is_date(found))


def until(noun: str, day: Day, today: date) -> Finding:
    text, judge = _span(noun, today, end := dated(day, today, 1))
    return _found(f"It is {text} until {in_full(end)}.", judge)


def since(noun: str, day: Day, today: date) -> Finding:
    text, judge = _span(noun, start := dated(day, today, -1), today)
    return _found(f"{in_full(start)} was {text} ago.", judge)


def between(noun: str, first: Day, second: Day, today: date | None) -> Finding:
    if second.year:
        start = dated(first, dated(second), -1)
    else:
        start = dated(in_year(first, first.year or (today.year if today else None)))
    start, end = sorted((start, dated(second, start)))
    text, judge = _span(noun, start, end)
    return _found(f"From {in_full(start)} to {in_full(end)} is {text}.", judge)


def shift(number: int, noun: str, direction: int, start: date) -> Finding:
    require(number <= _LONGEST_SHIFT)
    days, months = {"day": (1, 0), "week": (7, 0), "month": (0, 1), "year": (0, 12)}[noun]
    try:
        end = start + relativedelta(days=days, months=months) * (direction * number)
    except (ValueError, OverflowError):
        raise Unsure from None
    require(end.year >= FIRST_GREGORIAN_YEAR)
    subject = f"{_many(number, noun)} {'after' if direction > 0 else 'before'} {in_full(start)}"
    return _found(f"{subject} is {weekday_of(end).name} {in_full(end)}.", _is_date(end))


def years_ago(year: int, today: date) -> Finding:
    require((years := today.year - year) > 0)
    # People round what is long ago.
    judge = count_of(years, "year", max(_SLACK, years // 10))
    return _found(f"{year} was {_many(years, 'year')} ago.", judge)


def years_between(first: int, second: int) -> Finding:
    years = abs(second - first)
    text = f"From {min(first, second)} to {max(first, second)} is {_many(years, 'year')}."
    return _found(text, count_of(years, "year", _SLACK))


def year_back(years: int, today: date) -> Finding:
    require((year := today.year - years) > 0)
    return _found(f"{_many(years, 'year')} ago it was {year}.", _is_year(year, _SLACK))


def age(born: int, year: int) -> Finding:
    require(0 < (years := year - born) < 130)
    text = f"Someone born in {born} turns {years} in {year}."
    return _found(text, count_of(years, "year", _SLACK))


def age_today(born: date, today: date) -> Finding:
    require(born <= today)
    years = relativedelta(today, born).years
    return _found(f"Someone born on {in_full(born)} is {years}.", count_of(years, "year"))


def birth_year(years: int, today: date) -> Finding:
    require(0 < years < 130)
    year = today.year - years
    text = f"Someone who is {years} was born in {year - 1} or {year}."
    return _found(text, _is_year(year, _SLACK))


def century(year: int) -> Finding:
    return _found(f"{year} is in the {ordinal((year + 99) // 100)} century.")


def leap(year: int) -> Finding:
    # The Julian calendar had a leap day at the end of every century.
    require(year >= FIRST_GREGORIAN_YEAR or isleap(year) == (year % 4 == 0))
    return _found(f"{year} is {'' if isleap(year) else 'not '}a leap year.", exactly(isleap(year)))


def nearest_leap(today: date, direction: int) -> Finding:
    year = next(filter(isleap, count(today.year + direction, direction)))
    text = f"The next leap year is {year}." if direction > 0 else f"The last leap year was {year}."
    return _found(text) if isleap(today.year) else _found(text, _is_year(year, 0))


def month_length(month: int, year: int | None = None) -> Finding:
    if year is None and month == 2:
        return _found("February has 28 days, or 29 in a leap year.", _either_february)
    length = monthrange(year or 1, month)[1]
    text = f"{MONTHS[month - 1]}{f' {year}' if year else ''} has {length} days."
    return _found(text, count_of(length, "day"))


def year_length(year: int) -> Finding:
    length = 365 + isleap(year)
    return _found(f"{year} has {length} days.", count_of(length, "day"))


def _span(noun: str, start: date, end: date) -> tuple[str, Judge]:
    require((length := (end - start).days) > 0)
    gap = relativedelta(end, start)
    whole, rest, smaller = {
        "day": (length, 0, ""),
        "week": (*divmod(length, 7), "day"),
        "month": (gap.years * 12 + gap.months, gap.days, "day"),
        "year": (gap.years, gap.months, "month"),
    }[noun]
    parts = [_many(count, name) for count, name in ((whole, noun), (rest, smaller)) if count]
    return " and ".join(parts) or _many(length, "day"), count_of(whole, noun, _SLACK)


def _is_date(truth: date) -> Judge:
    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Day):
            return exactly(weekday_of(truth))(said, hedge)
        is_same = dated(in_year(said, said.year or truth.year)) == truth
        return spared(Closeness.of(is_same), hedge is not Hedge.NONE)

    return judge


def _is_year(truth: int, slack: int) -> Judge:
    """An "about" gives no leeway here, since a few per cent of a year is decades."""
    judge = count_of(truth, slack=slack)
    return lambda said, hedge: spared(judge(said, Hedge.NONE), hedge is not Hedge.NONE)


def _either_february(said: object, hedge: Hedge) -> Closeness | None:
    return closest(count_of(length, "day")(said, hedge) for length in (28, 29))


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
