"""The days and years that `phrasings/calculator/days.toml` names."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import Enum
from functools import partial

from carl_kiosk.english.dates import MONTHS
from carl_kiosk.english.grammar import Unsure, require

Weekday = Enum("Weekday", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
#: Britain and its colonies kept the Julian calendar until 1752, so earlier dates have two readings.
FIRST_GREGORIAN_YEAR = 1753


@dataclass(frozen=True, slots=True)
class Day:
    """A day of the year, which is a date once its year is known."""

    date_in: Callable[[int], date]
    year: int | None = None


def dated(day: Day, start: date | None = None, direction: int = 1) -> date:
    """Its date if it has a year, else the first one from `start`, onwards (1) or back (-1)."""
    # Eight years is the longest wait for a 29 February.
    years = [start.year + direction * wait for wait in range(9)] if start else []
    for year in [day.year] if day.year else years:
        with suppress(ValueError):
            found = day.date_in(year)
            require(year >= FIRST_GREGORIAN_YEAR)
            if day.year or (start and (found - start).days * direction >= 0):
                return found
    raise Unsure


def day(month: int, number: int) -> Day:
    require(1 <= number <= 31)
    return Day(partial(date, month=month, day=number))


def in_year(day: Day, year: int | None) -> Day:
    return replace(day, year=year)


def year(number: int) -> int:
    require(1000 <= number <= 2999)
    return number


def month(word: str) -> int:
    require(word.title() in MONTHS)
    return MONTHS.index(word.title()) + 1


def weekday_named(word: str) -> Weekday:
    require(word.title() in Weekday.__members__)
    return Weekday[word.title()]


def weekday_of(day: date) -> Weekday:
    return Weekday(day.isoweekday())


def in_full(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def known(today: date | None) -> date:
    if today is None:
        raise Unsure
    return today


def this_year(today: date | None, offset: int) -> int:
    return known(today).year + offset


def this_month(today: date | None) -> int:
    return known(today).month


def this_day(today: date | None, offset: int = 0) -> Day:
    found = known(today) + timedelta(offset)
    return in_year(day(found.month, found.day), found.year)
