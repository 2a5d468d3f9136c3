"""The grammar of times of day and journeys. A time alone is never a claim: plans are private."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from carl_kiosk.check.local.calculator.amounts import Amount, stated
from carl_kiosk.check.local.calculator.findings import Finding, Leeway, is_fair
from carl_kiosk.english import units
from carl_kiosk.english.grammar import Rules, Unsure, always, same

_HALF_DAY_MINUTES = 12 * 60
_DAY_MINUTES = 24 * 60
_LONGEST_JOURNEY_MINUTES = 100 * 60


@dataclass(frozen=True, slots=True)
class _Time:
    minutes: int
    #: Whether it is known to be in the morning or the afternoon.
    placed: bool = False

    def __str__(self) -> str:
        hour, minute = divmod(self.minutes % _DAY_MINUTES, 60)
        half = (" am", " pm")[hour >= 12] if self.placed else ""
        return f"{hour % 12 or 12}:{minute:02}{half}"


def _time(hour: int, minute: int = 0) -> _Time:
    if not (0 <= hour < 24 and 0 <= minute < 60):
        raise Unsure
    return _Time(hour * 60 + minute, placed=not 1 <= hour <= 12)


def _written(separator: str, word: str) -> _Time:
    if not (found := re.fullmatch(rf"([0-9]{{1,2}})[{separator}]([0-9]{{2}})", word)):
        raise Unsure
    return _time(int(found[1]), int(found[2]))


def _off_the_hour(direction: int, minutes: int, hour: int) -> _Time:
    if not (0 < minutes <= 30 and 1 <= hour <= 12):
        raise Unsure
    return _Time(hour * 60 + direction * minutes)


def _placed(half: int, time: _Time) -> _Time:
    return _Time(time.minutes % _HALF_DAY_MINUTES + half * _HALF_DAY_MINUTES, placed=True)


def _minutes(length: Amount) -> int:
    minutes = length.unit.convert(length.value, units.MINUTE) if length.unit else Fraction(0)
    if minutes.denominator != 1 or not 0 < minutes <= _DAY_MINUTES:
        raise Unsure
    return int(minutes)


def _in_words(minutes: int) -> str:
    parts = zip(divmod(minutes, 60), (units.HOUR, units.MINUTE), strict=True)
    return " ".join(stated(Fraction(count), unit).text for count, unit in parts if count)


def _shift(direction: int, minutes: int, start: _Time) -> Finding:
    end = _Time(start.minutes + direction * minutes, start.placed)

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not isinstance(said, _Time):
            return None
        is_same = (said.minutes - end.minutes) % _HALF_DAY_MINUTES == 0
        return is_same or (None if leeway.hedged else False)

    word = "after" if direction > 0 else "before"
    return Finding(f"{_in_words(minutes)} {word} {start} is {end}.", judge)


def _lasting(minutes: Fraction, subject: str) -> Finding:
    if not 1 <= minutes <= _LONGEST_JOURNEY_MINUTES:
        raise Unsure

    def judge(said: object, leeway: Leeway) -> bool | None:
        if not (isinstance(said, Amount) and said.unit):
            return None
        return is_fair(said.unit.convert(said.value, units.MINUTE), minutes, leeway.rough())

    about = "" if minutes.denominator == 1 else "about "
    return Finding(f"{subject} {about}{_in_words(round(minutes))}.", judge)


def _span(start: _Time, end: _Time) -> Finding:
    cycle = _DAY_MINUTES if start.placed and end.placed else _HALF_DAY_MINUTES
    return _lasting(Fraction((end.minutes - start.minutes) % cycle), f"From {start} to {end} is")


def _journey(distance: Amount, speed: Amount) -> Finding:
    if distance.unit is None or speed.value <= 0:
        raise Unsure
    if speed.unit is None:
        speed = stated(speed.value, units.KMH if distance.unit.metric else units.MPH)
    kmh = (speed.unit or units.KMH).convert(speed.value, units.KMH)
    hours = distance.unit.convert(distance.value, units.KILOMETRE) / kmh
    return _lasting(hours * 60, f"{distance.text} at {speed.text} takes")


def _on_the_other_clock(time: _Time) -> Finding:
    if not time.placed:
        raise Unsure
    hour, minute = divmod(time.minutes, 60)
    return Finding(f"{hour:02}:{minute:02} is {time}.", lambda _said, _leeway: None)


_DONE = "done|ready|finished|finish|end|over|come_out|arrive|get_there"

RULES: Rules = {
    "minutes-off": {"<whole> minutes?": same, "a? quarter": always(15), "half": always(30)},
    "time": {
        "<word>": partial(_written, ":"),
        "<whole> <whole>": _time,
        "<whole> oclock": _time,
        "<minutes-off> past <whole>": partial(_off_the_hour, 1),
        "<minutes-off> to <whole>": partial(_off_the_hour, -1),
        "noon|midday": always(_Time(_HALF_DAY_MINUTES, placed=True)),
        "midnight": always(_Time(0, placed=True)),
    },
    # Only where nothing but a time can stand is "six" or "7.30" one.
    "moment": {
        "<time>": same,
        "<whole>": _time,
        "<word>": partial(_written, "."),
        "<moment> am|a_m|in_the_morning": partial(_placed, 0),
        "<moment> pm|p_m|in_the_afternoon|in_the_evening": partial(_placed, 1),
    },
    "while": {"<measure>": _minutes},
    "start": {
        "if? it|we|i|you goes_in|went_in|put_it_in|start|starts|started|leave|leaves "
        "at <moment>": same
    },
    "when": {"when|what_time is|will|does|do it|we|i|you be?": always(None)},
    "reply": {"at? <time>": same},
    "later": {
        "<while> after|from|past <moment>": partial(_shift, 1),
        "<while> before <moment>": partial(_shift, -1),
    },
    "question": {
        "what|what_time is|will it? be? <later>": same,
        "what|what_time is <time> plus <while>": lambda at, length: _shift(1, length, at),
        f"<start> for|and_it_takes|and_it_needs|and_it_is|and_it_lasts <while> <when> {_DONE}": (
            lambda at, length, _: _shift(1, length, at)
        ),
        "how long|many_hours is_it|is_there|are_there|is? from|between <moment> to|and|until|till "
        "<moment>": _span,
        "what|what_time is <moment> in|on the? 12|24 hour time|clock": _on_the_other_clock,
        "how long does|will|would it take to? drive|go|travel|walk|cycle|run|do <measure> "
        "at <figure>": _journey,
        "how long is|does|will|would <measure> take? at <figure> take?": _journey,
    },
}
