"""Which of two things is the larger, the higher or the earlier."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from carl_kiosk.check.local.tables import amounts
from carl_kiosk.check.local.tables.attributes import meant
from carl_kiosk.check.local.tables.finding import Finding
from carl_kiosk.check.local.tables.names import is_given_name
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare

# A state has no figures, but is listed so that "Georgia" stays in doubt.
_LANDS = (Kind.COUNTRY, Kind.STATE, Kind.CONTINENT, Kind.OCEAN)
_WORLDS = (Kind.PLANET, Kind.DWARF_PLANET)


@dataclass(frozen=True, slots=True)
class _Measure:
    #: The comparatives that favour the greater value, and those that favour the lesser.
    more: str
    less: str
    kinds: tuple[Kind, ...]
    relation: str
    #: Of {big} and {small}, with their figures {most} and {least}.
    sentence: str
    show: Callable[[Thing, str], list[str]] = Thing.all
    #: How many times the lesser value the greater must be. Sources differ, and figures change.
    clear_lead: float = 1
    #: Another measure that the comparative may mean.
    rival: str = ""


_MEASURES = (
    _Measure(
        "bigger|larger",
        "smaller",
        _LANDS,
        "area_km2",
        "{big} is larger than {small}: about {most} square km against {least}.",
        amounts.show_rounded,
        clear_lead=1.05,
        rival="population",
    ),
    _Measure(
        "more people|more populous|a (?:bigger|larger|higher) population",
        "(?:fewer|less) people|a (?:smaller|lower) population",
        _LANDS,
        "population",
        "{big} has more people than {small}: about {most} against {least}.",
        amounts.show_people,
        clear_lead=1.15,
    ),
    _Measure(
        "bigger|larger",
        "smaller",
        _WORLDS,
        "diameter_km",
        "{big} is larger than {small}: about {most} km across against {least}.",
        amounts.show_rounded,
        clear_lead=1.05,
    ),
    _Measure(
        "f[au]rther from the sun",
        "(?:closer|nearer)(?: to)? the sun",
        (Kind.PLANET,),
        "sun_km",
        "{small} is closer to the Sun than {big}: about {least} km against {most}.",
        amounts.show_rounded,
    ),
    _Measure(
        "hotter|warmer",
        "colder|cooler",
        (Kind.PLANET,),
        "mean_kelvin",
        "On average, {big} is hotter than {small}.",
        clear_lead=1.1,
    ),
    _Measure(
        "higher|taller|bigger",
        "lower|shorter|smaller",
        (Kind.SUMMIT,),
        "height_m",
        "{big} is higher than {small}: about {most} metres against {least}.",
        amounts.show_rounded,
        clear_lead=1.01,
    ),
    _Measure(
        "longer",
        "shorter",
        (Kind.RIVER,),
        "length_km",
        "{big} is longer than {small}: about {most} km against {least}.",
        amounts.show_rounded,
        clear_lead=1.1,
    ),
    _Measure(
        "born (?:after|later|last)",
        "born (?:before|earlier|1st)",
        (Kind.PERSON,),
        "born",
        "{small} was born in {least}, and {big} in {most}.",
    ),
)
_VERB = "(?:is|'s|are|was|has|have|(?:has|'s) got)"


def which(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Settles a subject such as "is bigger Canada or Russia"."""
    for measure in _MEASURES:
        pair = re.fullmatch(
            rf"(?:\w+ )?{_VERB} (?:the )?({measure.more}|{measure.less}) (.+) or (.+)", subject
        )
        if pair and said in (None, pair[2], pair[3]):
            first, second = (pair[3], pair[2]) if said == pair[3] else (pair[2], pair[3])
            if finding := _compare(almanac, measure, first, pair[1], second, judged=bool(said)):
                return finding
    return None


def than(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Settles what is said of the subject, such as "bigger than Spain"."""
    for measure in _MEASURES:
        pair = re.fullmatch(
            rf"(?:(?:much|far|way|even|a lot|a bit|slightly) )?({measure.more}|{measure.less})"
            r" (?:than )?(.+?)(?: is| does| has| was)?",
            said or "",
        )
        if pair and (finding := _compare(almanac, measure, subject, pair[1], pair[2])):
            return finding
    return None


def _compare(
    almanac: Almanac, measure: _Measure, first: str, word: str, second: str, judged: bool = True
) -> Finding | None:
    one, other = (_contestant(almanac, measure, name) for name in (first, second))
    # "Georgia is bigger than Jordan" may be about children.
    if not one or not other or (is_given_name(almanac, first) and is_given_name(almanac, second)):
        return None
    small, big = sorted((one, other), key=lambda thing: _size(thing, measure.relation))
    if _size(big, measure.relation) <= _size(small, measure.relation) * measure.clear_lead:
        return None
    holds = (one is big) == bool(re.fullmatch(measure.more, word))
    if judged and not holds and _size(small, measure.rival) > _size(big, measure.rival):
        return None
    most, least = (measure.show(thing, measure.relation)[0] for thing in (big, small))
    sentence = measure.sentence.format(big=big.name, small=small.name, most=most, least=least)
    return Finding(sentence, big.row(measure.relation) + small.row(measure.relation), holds)


def _contestant(almanac: Almanac, measure: _Measure, heard: str) -> Thing | None:
    things = meant(almanac, heard, measure.kinds)
    if not things or len({thing.one(measure.relation) for thing in things}) > 1:
        return None
    thing = things[0]
    # "The turkey" is on the table.
    stray_article = heard.startswith("the ") and bare(thing.name) == thing.name
    if stray_article and thing.kind == Kind.COUNTRY:
        return None
    return thing if thing.all(measure.relation) else None


def _size(thing: Thing, relation: str) -> float:
    return float(thing.one(relation) or 0)
