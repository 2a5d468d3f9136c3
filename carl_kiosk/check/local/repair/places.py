"""Places and peoples by name, and whether two of them can be the same ground."""

from dataclasses import dataclass, replace
from functools import cached_property

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, spelling

_REGIONS = (Kind.CONTINENT, Kind.COUNTRY, Kind.STATE)
#: A town so many times the size of its namesakes is the one that is meant.
_OUTSHINES = 10
#: Words for more than the almanac's one region, or for a region that it lacks.
_WIDER = {
    "America": ("the United States", "North America", "South America"),
    "Americas": ("North America", "South America"),
    "American": ("the United States", "North America", "South America"),
    "European": ("Europe",),
    "African": ("Africa",),
    "Asian": ("Asia",),
    "South American": ("South America",),
    "North American": ("North America",),
    "Soviet": ("Russia",),
    "Soviet Union": ("Russia",),
    "Argentinian": ("Argentina",),
}


@dataclass(frozen=True, slots=True)
class Place:
    kind: Kind
    #: As it stands in a sentence: "the Netherlands".
    name: str
    #: "Dutch". Empty for a place that has no such word.
    adjective: str
    #: Its own code, and those of its namesakes.
    codes: frozenset[str]
    #: The codes of the regions that any of those lies in.
    within: frozenset[str]

    #: The country of a town or a state, if it has no namesake in another.
    country: str = ""

    @property
    def is_region(self) -> bool:
        return self.kind in _REGIONS

    def lies_in(self, other: "Place") -> bool:
        return not other.codes.isdisjoint(self.codes | self.within)

    def overlaps(self, other: "Place") -> bool:
        return self.lies_in(other) or other.lies_in(self)


class Atlas:
    def __init__(self, almanac: Almanac) -> None:
        self._almanac = almanac
        self.place = talk_cache(4096)(self._place)

    def people(self, word: str) -> Place | None:
        """Where "Italian" or "Italians" are from."""
        name = word if word in self._peoples or word in _WIDER else word.removesuffix("s")
        if name in _WIDER and name.endswith(("an", "Soviet")):
            return self._place(name)
        return _as_place(self._peoples[name]) if name in self._peoples else None

    def _place(self, name: str) -> Place | None:
        kinds = (*_REGIONS, Kind.CITY, Kind.LANDMARK, Kind.EXPANSE, Kind.OCEAN)
        names = _WIDER.get(name, (name,))
        things = [thing for each in names for thing in self._almanac.named(each, *kinds)]
        # Some town is called Mexico or Italy, but nobody means it.
        things = [thing for thing in things if thing.kind in _REGIONS] or things
        if not things:
            return None
        rivals = [thing for thing in things if thing.fame * _OUTSHINES >= things[0].fame]
        codes = {code for thing in rivals for code in thing.all("country")}
        country = self._almanac.coded(codes.pop()).name if len(codes) == 1 else ""
        return replace(_as_place(things), country=country)

    @cached_property
    def _peoples(self) -> dict[str, list[Thing]]:
        peoples: dict[str, list[Thing]] = {}
        for region in (*self._almanac.every(Kind.COUNTRY), *self._almanac.every(Kind.STATE)):
            for word in region.all("demonym"):
                peoples.setdefault(word, []).append(region)
        return peoples


def _as_place(namesakes: list[Thing]) -> Place:
    chief = namesakes[0]
    levels = ("state", "country", "continent", "perhaps")
    return Place(
        chief.kind,
        chief.name,
        chief.one("demonym") or "",
        frozenset(thing.code or spelling(thing.name) for thing in namesakes),
        frozenset(code for thing in namesakes for level in levels for code in thing.all(level)),
    )
