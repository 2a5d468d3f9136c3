"""Times of day and journeys, as `phrasings/calculator/times.toml` asks about them."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.check.local.calculator.findings import Finding, near, spared
from carl_kiosk.english import units
from carl_kiosk.english.grammar import require
from carl_kiosk.english.precision import Closeness, Hedge

_HALF_DAY_MINUTES, _DAY_MINUTES = 12 * 60, 24 * 60
_LONGEST_JOURNEY_MINUTES = 100 * 60


@dataclass(frozen=True, slots=True)
class Time:
    minutes: int
    #: Whether it is known to be in the morning or the afternoon.
    is_placed: bool = False
    #: Whether it was given by the 24-hour clock, as any time beside it then is.
    is_24_hour: bool = False

    def __str__(self) -> str:
        hour, minute = divmod(self.minutes % _DAY_MINUTES, 60)
        half = (" am", " pm")[hour >= 12] if self.is_placed else ""
        return f"{hour % 12 or 12}:{minute:02}{half}"


def time(hour: int, minute: int = 0) -> Time:
    require(0 <= hour < 24 and 0 <= minute < 60)
    return Time(hour * 60 + minute, is_placed=not 1 <= hour <= 12)


def written_time(word: str, separator: str) -> Time:
    require(re.fullmatch(rf"[0-9]{{1,2}}[{separator}][0-9]{{2}}", word))
    found = time(*map(int, word.split(separator)))
    return Time(found.minutes, True, True) if found.is_placed or word[0] == "0" else found


def off_the_hour(hour: int, minutes: int, direction: int) -> Time:
    require(0 < minutes <= 30 and 1 <= hour <= 12)
    return Time(hour * 60 + direction * minutes)


def placed(time: Time, half: int) -> Time:
    return Time(time.minutes % _HALF_DAY_MINUTES + half * _HALF_DAY_MINUTES, is_placed=True)


def at_night(time: Time) -> Time:
    """Eleven is before midnight, and twelve and two are not."""
    return placed(time, time.minutes % _HALF_DAY_MINUTES >= 5 * 60)


def minutes_in(length: Amount) -> int:
    minutes = length.to(units.MINUTE)
    require(minutes.denominator == 1 and 0 < minutes <= _DAY_MINUTES)
    return int(minutes)


def shift(start: Time, minutes: int, direction: int) -> Finding:
    end = replace(start, minutes=start.minutes + direction * minutes)

    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Time):
            return None
        is_same = (said.minutes - end.minutes) % _HALF_DAY_MINUTES == 0
        return spared(Closeness.of(is_same), hedge is not Hedge.NONE)

    word = "after" if direction > 0 else "before"
    return Finding(f"{in_words(minutes)} {word} {start} is {end}.", judge)


def span(start: Time, end: Time) -> Finding:
    if start.is_24_hour or end.is_24_hour:
        start, end = replace(start, is_placed=True), replace(end, is_placed=True)
    cycle = _DAY_MINUTES if start.is_placed and end.is_placed else _HALF_DAY_MINUTES
    return _lasting(Fraction((end.minutes - start.minutes) % cycle), f"From {start} to {end} is")


def journey(distance: Amount, speed: Amount) -> Finding:
    require(speed.value > 0)
    if speed.unit is None:
        is_metric = distance.unit and distance.unit.metric
        speed = stated(speed.value, units.KMH if is_metric else units.MPH)
    hours = distance.to(units.KILOMETRE) / speed.to(units.KMH)
    return _lasting(hours * 60, f"{distance.text} at {speed.text} takes")


def on_the_other_clock(time: Time) -> Finding:
    require(time.is_placed)
    return Finding(f"{time.minutes // 60:02}:{time.minutes % 60:02} is {time}.")


def _lasting(minutes: Fraction, subject: str) -> Finding:
    require(1 <= minutes <= _LONGEST_JOURNEY_MINUTES)

    def judge(said: object, hedge: Hedge) -> Closeness | None:
        if not isinstance(said, Amount):
            return None
        return near(said.to(units.MINUTE), minutes, hedge, minutes / 10)

    about = "" if minutes.denominator == 1 else "about "
    return Finding(f"{subject} {about}{in_words(round(minutes))}.", judge)


def in_words(minutes: int) -> str:
    parts = zip(divmod(minutes, 60), (units.HOUR, units.MINUTE), strict=True)
    return " ".join(stated(count, unit).text for count, unit in parts if count)
