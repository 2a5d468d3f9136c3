"""Figures: how they are compared with what was said, and how a banner shows them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from carl_kiosk.check.local.namesakes import is_far_off
from carl_kiosk.check.local.tables.finding import Near
from carl_kiosk.english.numbers import in_figures
from carl_kiosk.english.precision import Hedge, hedge_in, is_right_as_spoken
from carl_kiosk.knowledge.almanac import Almanac, Thing

_AMOUNT = re.compile(
    r"(?:(?:only|just|about|around|roughly|approximately|like|some|something like|nearly|almost) )*"
    r"(?:over|more than|at least|under|less than|fewer than|at most)? ?"
    r"(?:number )?(?P<figure>\d+(?:\.\d+)?|no|none|a single)(?:st|nd|rd|th)?"
    r" ?(?P<unit>[a-z ]*?)(?: or so)?"
)
_SMALL_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_FOOT_M = 0.3048
_MILE_KM = 1.609344

# Patterns for the ways to say a unit, and its size in the unit that the almanac uses.
METRES = {"m|met(?:re|er)s": 1, "ft|feet|foot": _FOOT_M, "km|kilomet(?:re|er)s": 1000}
KILOMETRES = {"km|kilomet(?:re|er)s": 1, "miles": _MILE_KM}
SQUARE_KILOMETRES = {
    "(?:square|sq) (?:km|kilomet(?:re|er)s)": 1,
    "(?:square|sq) miles": _MILE_KM**2,
}
DAYS = {"(?:earth )?days": 1, "(?:earth )?months": 30.44, "(?:earth )?years?": 365.25}
HOURS = {"(?:earth )?hours": 1, "(?:earth )?days": 24}
PEOPLE = {"|people|inhabitants": 1}


@dataclass(frozen=True, slots=True)
class Amount:
    """A comparison of figures."""

    units: Mapping[str, float]
    #: The factor by which a figure must be out to be corrected. At 1, it is an exact count.
    wrong_beyond: float = 1
    #: Another relation whose value may be what the speaker means.
    rival: str = ""

    def __call__(
        self, _almanac: Almanac, thing: Thing, relation: str, said: str
    ) -> bool | Near | None:
        found = _AMOUNT.fullmatch(said)
        if not found:
            return None
        size = next((n for unit, n in self.units.items() if re.fullmatch(unit, found["unit"])), 0)
        if not size:
            return None
        figure = float({"no": 0, "none": 0, "a single": 1}.get(found["figure"], found["figure"]))
        truths = [float(value) / size for value in thing.all(relation) + thing.all(self.rival)]
        verdicts = {self._holds(figure, truth, hedge_in(said)) for truth in truths}
        return next((each for each in (True, Near.MISS, None) if each in verdicts), False)

    def _holds(self, figure: float, truth: float, hedge: Hedge) -> bool | Near | None:
        is_count = self.wrong_beyond == 1
        if is_right_as_spoken(figure, truth, hedge, is_count=is_count):
            return True
        # "Sixty-eight", with the million left unsaid or unheard.
        if not is_count and truth > 500 * figure:
            return None
        # A measure, unlike a count, is fairly given to one significant figure.
        is_rounded = not is_count and figure == float(f"{truth:.1g}")
        low, high = sorted((figure, truth))
        return Near.MISS if is_rounded or high <= low * self.wrong_beyond else False


def same_year(_almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | Near | None:
    """Compares years, and never gives False: another year may be a namesake's."""
    year = int(thing.all(relation)[0])
    if century := re.fullmatch(r"(?:in )?the (\d\d)(?:st|nd|rd|th) century", said):
        from_the_middle = abs(int(century[1]) * 100 - 50 - year)
        return from_the_middle <= 50 or None
    if not (found := re.fullmatch(r"(?:in )?(\d{4})", said)):
        return None
    return None if is_far_off(int(found[1]), year) else int(found[1]) == year or Near.MISS


def same_age(almanac: Almanac, thing: Thing, _relation: str, said: str) -> bool | Near | None:
    """Compares ages at death. One year less is right too, since only the years are known."""
    ages = replace(thing, facts={"age": [str(_lifespan(thing) - early) for early in (0, 1)]})
    holds = Amount({"|years(?: old)?": 1})(almanac, ages, "age", said)
    # As with a year, another age may be a namesake's.
    return Near.MISS if holds is False else holds


def in_words(count: int) -> str:
    return _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else str(count)


def show_moons(thing: Thing, relation: str) -> list[str]:
    count = int(_figure(thing, relation))
    if relation == "known_moons":
        return [f"at least {count} known moons"]
    return [f"{in_words(count)} moon{'' if count == 1 else 's'}"]


def show_people(thing: Thing, relation: str) -> list[str]:
    people = _figure(thing, relation)
    return [in_figures(people, 3 if people > 1e8 else 2)]


def show_rounded(thing: Thing, relation: str) -> list[str]:
    return [in_figures(_figure(thing, relation), 3)]


def show_life(thing: Thing, _relation: str) -> list[str]:
    return [f"from {thing.one('born')} to {thing.one('died')}"]


def show_age(thing: Thing, relation: str) -> list[str]:
    years = _lifespan(thing)
    return [f"{show_life(thing, relation)[0]}, and died aged {years - 1} or {years}"]


def show_coast(thing: Thing, relation: str) -> list[str]:
    km = _figure(thing, relation)
    return [f"has about {in_figures(km, 2)} km of coastline" if km else "is landlocked"]


def show_height(thing: Thing, relation: str) -> list[str]:
    metres = _figure(thing, relation)
    return [f"{metres:,.0f} metres ({metres / _FOOT_M:,.0f} feet)"]


def show_distance(thing: Thing, relation: str) -> list[str]:
    km = _figure(thing, relation)
    return [f"{in_figures(km, 3)} km ({in_figures(km / _MILE_KM, 3)} miles)"]


def show_area(thing: Thing, relation: str) -> list[str]:
    km2 = _figure(thing, relation)
    return [f"{in_figures(km2, 3)} square km ({in_figures(km2 / _MILE_KM**2, 3)} square miles)"]


def show_days(thing: Thing, relation: str) -> list[str]:
    days = _figure(thing, relation)
    figure, unit = (days, "days") if days < 1000 else (days / 365.25, "years")
    return [f"{in_figures(figure, 3)} {'' if thing.name == 'Earth' else 'Earth '}{unit}"]


def show_hours(thing: Thing, relation: str) -> list[str]:
    hours = _figure(thing, relation)
    return [f"{in_figures(hours, 3)} hours" if hours < 100 else f"{hours / 24:.0f} Earth days"]


def show_ordinal(thing: Thing, relation: str) -> list[str]:
    ordinals = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
    return [ordinals[int(_figure(thing, relation)) - 1]]


def _lifespan(thing: Thing) -> int:
    return int(_figure(thing, "died") - _figure(thing, "born"))


def _figure(thing: Thing, relation: str) -> float:
    return float(thing.all(relation)[0])
