"""Where places are, and which countries touch."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import product

from carl_kiosk.check.local.tables.amounts import show_people
from carl_kiosk.check.local.tables.finding import Finding
from carl_kiosk.check.local.tables.names import (
    CONFUSABLE,
    find,
    is_given_name,
    may_be_private,
    sounds_like,
)
from carl_kiosk.english.numbers import in_words
from carl_kiosk.english.prose import listed
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling

_REGIONS = (Kind.STATE, Kind.COUNTRY, Kind.CONTINENT)
PLACES = (*_REGIONS, Kind.CITY, Kind.LANDMARK, Kind.EXPANSE)
#: A name means one place if that place is this many times as famous as any namesake.
_DOMINANCE = 6
#: Only the notable get into a dictionary, so a place that is in one outranks its size.
_NOTABLE = 10
#: The fame that a place needs before a remark about its name is taken to be about it.
WELL_KNOWN = 200_000


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """Settles which region a place is in."""

    #: What a question asks for, the best first.
    levels: tuple[Kind, ...] = _REGIONS
    #: Whether the phrasing would fit a person on their travels just as well.
    fits_people: bool = False

    def __call__(self, almanac: Almanac, subject: str, said: str | None) -> Finding | None:
        places = almanac.named(subject, *PLACES)
        places = places if self.fits_people else find(almanac, subject, PLACES)
        if not places or (self.fits_people and _may_be_no_place(almanac, subject, places)):
            return None
        places = [_as_called(place, subject) for place in places]
        if said is None:
            return self._where(almanac, places)
        said = re.sub(r"^in ", "", said)
        regions = almanac.named(said, *_REGIONS)
        if not regions:
            return None
        if confirmed := _confirmation(places, regions):
            return confirmed
        namesakes = places + almanac.named(subject, Kind.SUMMIT)
        if not all(_is_outside(almanac, p, r, said) for p in namesakes for r in regions):
            return None
        # Whoever names the wrong country is told the right one, and likewise a state.
        levels = _REGIONS[_REGIONS.index(regions[0].kind) :]
        truth = Whereabouts(levels)._where(almanac, places)
        return truth and replace(truth, holds=False)

    def _where(self, almanac: Almanac, places: list[Thing]) -> Finding | None:
        for place in _dominant(places):
            for level in self.levels:
                if address := _address(almanac, place, level):
                    return Finding(f"{_subject(place)} in {address}.", place.row(level))
        return None


whereabouts, whereabouts_of_anyone = Whereabouts(), Whereabouts(fits_people=True)


def city_population(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Answers, and never corrects: a city's population depends on where its limits are drawn."""
    places = _dominant(find(almanac, subject, PLACES))
    if said or not places or any(place.kind in _REGIONS for place in places):
        return None
    for city in places:
        if city.kind == Kind.CITY and city.fame >= WELL_KNOWN:
            (people,) = show_people(city, "population")
            return Finding(f"{city.name} has about {people} people.", city.row("population"))
    return None


def borders(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    country = _sovereign(almanac, subject)
    if country is None or not country.all("neighbour"):
        return None
    row = country.row("neighbour")
    neighbours = _neighbours(almanac, country)
    if said is None:
        return Finding(f"{country.name} borders {listed(neighbours)}.", row)
    other = _sovereign(almanac, said)
    # An island borders others by sea, if at all, and the almanac does not know which.
    if other is None or other == country or not other.all("neighbour"):
        return None
    if other.name in neighbours:
        return Finding(f"{country.name} borders {other.name}.", row)
    if other.code in country.all("near") or country.code in other.all("near"):
        return None
    if any(sounds_like(said, name, CONFUSABLE) for name in neighbours):
        return None
    return Finding(f"{country.name} has no land border with {other.name}.", row, holds=False)


def neighbour_count(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Answers only, and never corrects: people differ on counting territories and exclaves."""
    country = _sovereign(almanac, subject)
    if said or country is None or len(neighbours := _neighbours(almanac, country)) < 2:
        return None
    sentence = f"{country.name} has {in_words(len(neighbours))} neighbours by land"
    names = f": {listed(neighbours)}" if len(neighbours) < 10 else ""
    return Finding(f"{sentence}{names}.", country.row("neighbour"))


def _sovereign(almanac: Almanac, heard: str) -> Thing | None:
    found = find(almanac, heard, (Kind.COUNTRY, Kind.STATE))
    return found[0] if len(found) == 1 and "sovereign" in found[0].facts else None


def _neighbours(almanac: Almanac, country: Thing) -> list[str]:
    return [
        next((known.name for known in almanac.named(name, Kind.COUNTRY)), name)
        for name in country.all("neighbour")
    ]


def _may_be_no_place(almanac: Almanac, heard: str, places: list[Thing]) -> bool:
    article_fits = any(heard.startswith("the ") == (bare(p.name) != p.name) for p in places)
    if any(place.kind in _REGIONS for place in places):
        # "Where is the turkey?"
        return is_given_name(almanac, heard) or (heard.startswith("the ") and not article_fits)
    if not article_fits:  # "Amazon" is a company.
        return True
    return may_be_private(almanac, heard) or max(map(_fame, _by_country(places))) < WELL_KNOWN


def _by_country(places: list[Thing]) -> list[list[Thing]]:
    """The records grouped by country, which joins those of one place; the most famous first."""
    placed = {spelling(p.name) for p in places if p.all("country") or p.all("continent")}
    groups = defaultdict(list)
    for place in places:
        country = place.code if place.kind == Kind.COUNTRY else place.one("country")
        # A record that says nothing of where it is may be any other of the same name.
        if country or place.all("continent") or spelling(place.name) not in placed:
            groups[country or place.name].append(place)
    return sorted(groups.values(), key=_fame, reverse=True)


def _fame(group: list[Thing]) -> int:
    notable = any(place.kind != Kind.CITY for place in group)
    return max(place.fame for place in group) * (_NOTABLE if notable else 1)


def _dominant(places: list[Thing]) -> list[Thing]:
    """The records of the place that the name clearly means, if there is one."""
    if not places:
        return []
    first, *others = _by_country(places)
    if others and _fame(first) < _DOMINANCE * _fame(others[0]):
        return []
    # There are two Portlands in one country, so of these only the country can be told.
    best = first[0]
    if any(
        p.all("state") not in ([], best.all("state")) and p.fame * _DOMINANCE > best.fame
        for p in first
    ):
        return [replace(p, facts={**p.facts, "state": []}) for p in first]
    return first


def _as_called(place: Thing, heard: str) -> Thing:
    """Under the name that was said: Corsica, which WordNet calls Corse."""
    names = [name for name in place.names if spelling(name) == spelling(heard)]
    is_feature = place.kind in (Kind.LANDMARK, Kind.EXPANSE) and "town" not in place.facts
    if not (is_feature and names) or names[0] == place.name or ", " in place.name:
        return place
    return replace(place, name=names[0] if bare(heard) == heard else f"the {bare(names[0])}")


def _subject(place: Thing) -> str:
    is_plural = "plural" in place.facts or place.name.endswith(" Islands")
    return f"{place.name} {'are' if is_plural else 'is'}"


def _address(almanac: Almanac, place: Thing, level: Kind) -> str | None:
    codes = place.all(level)
    if place.kind == Kind.COUNTRY:
        return listed(codes) if codes else None
    rivals = [code for code in place.all("perhaps") if almanac.coded(code).kind == level]
    if len(codes) != 1 or (rivals and place.kind != Kind.STATE):
        return None
    region = almanac.coded(codes[0])
    if bare(region.name) == bare(place.name.rpartition(", ")[2]):
        return None
    if level == Kind.STATE:
        return f"{region.name}, in {almanac.coded(region.all('country')[0]).name}"
    return region.name


def _confirmation(places: list[Thing], regions: list[Thing]) -> Finding | None:
    groups = _by_country(places)
    for group, region in product(groups, regions):
        # "Is Paris in America?" is not about the one in Texas. "Is Paris in Texas?" may be.
        if region.kind != Kind.STATE and _fame(group) * _DOMINANCE < _fame(groups[0]):
            continue
        for place in group:
            codes = place.all(region.kind)
            if region.code in codes and (len(codes) == 1 or place.kind != Kind.CITY):
                partly = "partly " if len(codes) > 1 else ""
                return Finding(
                    f"{_subject(place)} {partly}in {region.name}.", place.row(region.kind)
                )
    return None


def _is_outside(almanac: Almanac, place: Thing, region: Thing, said: str) -> bool:
    """Whether the almanac positively rules out that the place is in the region."""
    homes = [almanac.coded(code) for level in _REGIONS for code in place.all(level)]
    homes += [almanac.coded(code) for code in place.all("perhaps")]
    homes += [place] if place.kind in _REGIONS else []
    homes += [
        almanac.coded(code) for home in homes for code in home.all("perhaps") + home.all("country")
    ]
    if any(region.code == home.code or sounds_like(said, home.name, 87) for home in homes):
        return False
    continents = {code for home in homes for code in home.all("continent")}
    continents |= {str(home.code) for home in homes if home.kind == Kind.CONTINENT}
    countries = [home for home in homes if home.kind == Kind.COUNTRY]
    if not homes or (said == "america" and any("America" in code for code in continents)):
        return False
    if region.kind == Kind.CONTINENT:
        # A city with no continent of its own lies overseas from its country.
        overseas = place.kind == Kind.CITY and not place.all("continent")
        return region.code not in continents and not overseas
    # Whether a territory is "in" the country that holds it is a matter of opinion.
    if place.kind in (Kind.COUNTRY, Kind.CONTINENT) or any(
        "sovereign" not in c.facts for c in countries
    ):
        return False
    if place.kind == Kind.EXPANSE or not countries:
        return continents.isdisjoint(region.all("continent"))
    if region.kind == Kind.STATE and region.one("country") in [c.code for c in countries]:
        # "Washington" and "New York" may mean the city, and anything near it.
        is_city = any(city.fame >= WELL_KNOWN for city in almanac.named(said, Kind.CITY))
        return bool(place.all("state")) and not is_city and said != "new york"
    return True
