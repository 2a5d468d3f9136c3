"""Which of several places of one name is meant: "London, Ontario", or Georgia after Florida."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from carl_kiosk.check.local.tables.finding import Finding, Query
from carl_kiosk.check.local.tables.names import lands_of, may_be_private
from carl_kiosk.check.local.tables.places import PLACES, WELL_KNOWN
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling

_LANDS = (Kind.STATE, Kind.COUNTRY)
_LONGEST_NAME_WORDS = 3
#: Talk of its country alone does not bring to mind a namesake that is this many times smaller.
_OBSCURE = 60
_CAPITALISED = r"[A-Z]\w+(?: [A-Z]\w+)*"


class InDoubt(Exception):
    """The talk suggests another place than the one that the name usually means."""


class _Narrowed(Almanac):
    """The almanac as it would be if only one place had a certain name."""

    def __init__(self, whole: Almanac, name: str, places: list[Thing]) -> None:
        vars(self).update(vars(whole))
        self._key, self._places = spelling(name), places

    def named(self, name: str, *kinds: Kind) -> list[Thing]:
        found = super().named(name)
        if spelling(name) == self._key:
            found = self._places + [thing for thing in found if thing.kind not in PLACES]
        return [thing for thing in found if not kinds or thing.kind in kinds]


@dataclass(frozen=True, slots=True)
class Surroundings:
    almanac: Almanac
    #: The turns before the fact, and its own.
    talk: str

    def find(self, query: Query) -> Finding | None:
        """Raises InDoubt."""
        places = self.almanac.named(query.subject, *PLACES)
        if not places:
            return query.find(self.almanac) or self._with_its_region(query)
        usual = query.find(self.almanac)
        # Talk never makes a claim wrong that is right of some namesake.
        if usual and query.value and usual.holds:
            return usual
        region = self._region_after(query.subject) if places[0].kind == Kind.CITY else set()
        meant = _within(places, region) if region else self._suggested(query, places)
        if (usual and places[0] in meant) or not (region or meant):
            return usual
        local = self._among(query, meant, places)
        # A region that was named settles it, unless the almanac lacks that place. A hint does not.
        is_unsettled = usual and (not local if region else local)
        if is_unsettled or (local and not local.holds):
            raise InDoubt
        return local or usual

    def _with_its_region(self, query: Query) -> Finding | None:
        return self._among(query, *in_named_region(self.almanac, query.subject))

    def _among(self, query: Query, meant: list[Thing], places: list[Thing]) -> Finding | None:
        if meant and places[0] not in meant and meant[0].kind not in _LANDS:
            # The banner says which it is, and so the place need not be well known.
            same = [place for place in meant if _homes(place) == _homes(meant[0])]
            meant = [replace(p, name=with_home(self.almanac, p), fame=WELL_KNOWN) for p in same]
        return query.find(_Narrowed(self.almanac, query.subject, meant)) if meant else None

    def _region_after(self, name: str) -> set[str]:
        """The codes for the "Georgia" of "We went to Athens, Georgia"."""
        after = re.findall(rf"\b(?i:{re.escape(bare(name))}), ({_CAPITALISED})", self.talk)
        return _codes(self.almanac, after[-1]) if after else set()

    def _suggested(self, query: Query, places: list[Thing]) -> list[Thing]:
        """The namesakes that lie nearest to the other places in the talk."""
        if len({frozenset(_homes(place)) for place in places}) < 2:
            return []
        own = {spelling(query.subject), spelling(query.value or "")}
        names = {name for name in _names_in(self.talk) if spelling(name) not in own}
        near = {code for name in names for place in self._meant_by(name) for code in _homes(place)}
        if places[0].kind in _LANDS:  # "American" says which Georgia, but nothing of Athens.
            near |= {
                str(land.code) for name in names for land in lands_of(self.almanac, name.lower())
            }
        shared = [len(near & _homes(place)) for place in places]
        pairs = zip(places, shared, strict=True)
        nearest = [place for place, count in pairs if count == max(shared) > 0]
        return [p for p in nearest if max(shared) > 1 or p.fame * _OBSCURE >= places[0].fame]

    def _meant_by(self, name: str) -> list[Thing]:
        best = self.almanac.named(name, *PLACES)[:1]
        if not best or best[0].kind in _LANDS:
            return best
        return [] if best[0].fame < WELL_KNOWN or may_be_private(self.almanac, name) else best


def in_named_region(almanac: Almanac, heard: str) -> tuple[list[Thing], list[Thing]]:
    """The places that "Portland Maine" means, and all the Portlands."""
    words = heard.split()
    for at in range(max(1, len(words) - _LONGEST_NAME_WORDS - 1), len(words)):
        if region := _codes(almanac, " ".join(words[at:]).removeprefix("in ")):
            places = almanac.named(" ".join(words[:at]), *PLACES)
            return _within(places, region), places
    return [], []


def with_home(almanac: Almanac, place: Thing) -> str:
    return f"{place.name}, {almanac.coded(place.one('state') or place.all('country')[0]).name}"


def _codes(almanac: Almanac, name: str) -> set[str]:
    return {str(land.code) for land in almanac.named(name, *_LANDS)}


def _homes(place: Thing) -> set[str]:
    """The codes of its state and its country."""
    return {*place.all("state"), *place.all("country"), *filter(None, [place.code])}


def _within(places: list[Thing], region: set[str]) -> list[Thing]:
    return [place for place in places if region & _homes(place)]


def _names_in(talk: str) -> Iterator[str]:
    for words in (run.split() for run in re.findall(_CAPITALISED, talk[-1000:])):
        for length in range(1, _LONGEST_NAME_WORDS + 1):
            yield from (" ".join(words[at : at + length]) for at in range(len(words)))
