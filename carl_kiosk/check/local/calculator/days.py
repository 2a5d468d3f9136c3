"""The phrases that name a day or a year. `<today>` matches only while the clock is set."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from functools import partial

from dateutil.easter import easter

from carl_kiosk.english.grammar import Rules, Unsure, always, same

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
Weekday = Enum("Weekday", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday")
#: Britain and its colonies kept the Julian calendar until 1752, so earlier dates have two readings.
FIRST_GREGORIAN_YEAR = 1753

_FEASTS = {
    "christmas day?": (12, 25),
    "christmas eve": (12, 24),
    "boxing day": (12, 26),
    "new years eve": (12, 31),
    "the? new year|years day?": (1, 1),
    "valentines day?": (2, 14),
    "st|saint patricks day": (3, 17),
    "halloween": (10, 31),
    "bonfire night": (11, 5),
}


@dataclass(frozen=True, slots=True)
class Day:
    """A day of the year, which is a date once its year is known."""

    in_year: Callable[[int], date]
    year: int | None = None

    def exact(self) -> date:
        if self.year is None or self.year < FIRST_GREGORIAN_YEAR:
            raise Unsure
        try:
            return self.in_year(self.year)
        except ValueError:
            raise Unsure from None

    def nearest(self, start: date, direction: int) -> date:
        """Its date if it has a year, else the first one from `start`, onwards (1) or back (-1)."""
        if self.year is not None:
            return self.exact()
        # Eight years is the longest wait for a 29 February.
        for years in range(9):
            with suppress(Unsure):
                found = replace(self, year=start.year + direction * years).exact()
                if (found - start).days * direction >= 0:
                    return found
        raise Unsure


def in_words(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def weekday(day: date) -> Weekday:
    return Weekday(day.isoweekday())


def _day(month: int, number: int) -> Day:
    if not 1 <= number <= 31:
        raise Unsure
    return Day(partial(date, month=month, day=number))


def _year(number: int) -> int:
    if not 1000 <= number <= 2999:
        raise Unsure
    return number


RULES: Rules = {
    "month": {name.lower(): always(number) for number, name in enumerate(MONTHS, 1)},
    "weekday": {day.name.lower(): always(day) for day in Weekday},
    "year": {
        "the_year? <whole>": _year,
        "this year <today>": lambda today: today.year,
        "next year <today>": lambda today: today.year + 1,
        "last year <today>": lambda today: today.year - 1,
    },
    "day-number": {"the? <rank>": same, "<whole>": same},
    "feast": {
        "easter sunday|day?": always(Day(easter)),
        **{name: always(_day(*day)) for name, day in _FEASTS.items()},
    },
    "yearly": {
        "<day-number> of? <month>": lambda number, month: _day(month, number),
        "<month> <day-number>": _day,
        "<feast>": same,
    },
    "day": {
        "<yearly>": same,
        "<yearly> in|of? <year>": lambda day, year: replace(day, year=year),
        "today|now <today>": lambda today: Day(lambda _: today, today.year),
    },
}
