"""The date and the time, here and elsewhere."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from carl_kiosk.check.local.calculator.days import in_full, weekday_of
from carl_kiosk.check.local.calculator.times import Time, in_words
from carl_kiosk.check.local.tables.names import find, is_everyday_word
from carl_kiosk.check.local.tables.places import WELL_KNOWN
from carl_kiosk.check.local.tables.surroundings import in_named_region, with_home
from carl_kiosk.core.facts import Outcome, Source, Verdict
from carl_kiosk.english.prose import capitalised, listed
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing

_CLOCK = Source("Carl's clock")
_PLACES = (Kind.COUNTRY, Kind.STATE, Kind.CITY)
_BETWEEN = re.compile(r" (?:and|to|from|versus|vs) ")
_HERE = ("here", "us", "home", "ours")
#: A namesake that is this many times smaller is not worth telling apart.
_OBSCURE = 100
#: One that is less than this many times smaller is given as well.
_PEER = 10
_MOST_ZONES = 3


@dataclass(frozen=True, slots=True)
class _Clock:
    place: str
    time: datetime

    @property
    def offset(self) -> timedelta:
        return self.time.utcoffset() or timedelta()


def date(now: datetime) -> Verdict:
    return _answer(f"It is {weekday_of(now).name} {in_full(now)}.")


def time(now: datetime) -> Verdict:
    return _answer(f"It is {_time(now, now)}.")


def time_in(almanac: Almanac, place: str, now: datetime) -> Verdict | None:
    if place.lower() in _HERE:
        return time(now)
    times = [f"{_time(each.time, now)} in {each.place}" for each in _clocks(almanac, place, now)]
    return _answer(f"It is {listed(times)}.") if times else None


def offset(almanac: Almanac, places: str, now: datetime) -> Verdict | None:
    """Between a place and here, or between two."""
    # "Trinidad and Tobago" is one place.
    names = [places] if _places(almanac, places) else _BETWEEN.split(places, maxsplit=1)
    away = [_clocks(almanac, x, now) for x in dict.fromkeys(names) if x.lower() not in _HERE]
    theirs, ours, *_ = [*sorted(away, key=len, reverse=True), [_Clock("us", now)], []]
    if not (away and all(away)) or len(ours) > 1:
        return None
    if len(theirs) == 1 and theirs[0].offset == ours[0].offset:
        return _answer(f"{theirs[0].place} has the same time as {ours[0].place} today.")
    gaps = [f"{each.place} is {_gap(each, ours[0])}" for each in theirs]
    return _answer(f"{listed(gaps)} today.")


def _clocks(almanac: Almanac, name: str, now: datetime) -> list[_Clock]:
    """One for a place that keeps one time, and else one for each of its chief cities."""
    clocks = []
    for place, label in _places(almanac, name):
        zones = zip(place.all("zone"), place.all("zone_city") or [label], strict=True)
        cities = [_Clock(city, now.astimezone(ZoneInfo(zone))) for zone, city in zones]
        is_one = len({each.offset for each in cities}) == 1
        clocks += [_Clock(label, cities[0].time)] if is_one else cities
    distinct = [c for at, c in enumerate(clocks) if all(c.offset != x.offset for x in clocks[:at])]
    return distinct[:_MOST_ZONES]


def _places(almanac: Almanac, name: str) -> list[tuple[Thing, str]]:
    """The best known of that name, and what to call it so that nobody takes it for another."""
    places = [each for each in find(almanac, name.lower(), _PLACES) if each.all("zone")]
    if not places:
        towns = [each for each in in_named_region(almanac, name)[0] if each.kind is Kind.CITY]
        return [(town, with_home(almanac, town)) for town in towns[:1]]
    best = places[0]
    notable = (each for each in places if each.fame * _OBSCURE > best.fame)
    rivals = [each for each in notable if each.one("zone") != best.one("zone")]
    if best.kind is not Kind.CITY:
        # A state's fame is nominal, so a great namesake is as likely to be meant.
        great = [x for x in rivals[:1] if best.kind is Kind.STATE and x.fame * _PEER > best.fame]
        return [(x, _told_apart(almanac, x, best) if rivals else x.name) for x in (best, *great)]
    is_small = best.fame < WELL_KNOWN
    greater = (each for each in almanac.named(name, Kind.EXPANSE) if each.fame > best.fame)
    # Bali is not the town of that name in India, nor "Central" the one in Louisiana.
    is_elsewhere = any(each.all("country") != best.all("country") for each in greater)
    if is_elsewhere or (is_small and is_everyday_word(almanac, name)):
        return []
    return [(best, with_home(almanac, best) if is_small or rivals else best.name)]


def _told_apart(almanac: Almanac, place: Thing, best: Thing) -> str:
    is_abroad = place.kind is Kind.CITY and place.all("country") != best.all("country")
    return with_home(almanac, place) if is_abroad else f"the {place.kind} of {place.name}"


def _gap(theirs: _Clock, ours: _Clock) -> str:
    minutes = (theirs.offset - ours.offset) // timedelta(minutes=1)
    side = "ahead of" if minutes > 0 else "behind"
    gap = f"{in_words(abs(minutes))} {side}" if minutes else "level with"
    return f"{gap} {ours.place}"


def _time(moment: datetime, here: datetime) -> str:
    day = f" on {weekday_of(moment).name}" if moment.date() != here.date() else ""
    return f"{Time(moment.hour * 60 + moment.minute, is_placed=True)}{day}"


def _answer(sentence: str) -> Verdict:
    return Verdict(Outcome.ANSWER, capitalised(sentence), (_CLOCK,))
