"""Ways to tell whether a name that was said is the right one.

A thing may have two companions to a relation: RELATION_alias holds other names for the value,
and RELATION_text is prose that mentions values which are defensible, and so never corrected.
"""

import re
from collections.abc import Iterable

from carl_kiosk.check.local.tables.names import is_everyday_word, sounds_like
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling
from carl_kiosk.knowledge.passage import name_key

#: Smaller towns have names like "Of" and "Sale", which turn up in any sentence.
_KNOWN_CITY_FAME = 50_000
_SLIVER_OF_COAST_KM = 30
_ON_THE_CASPIAN = ("AZ", "KZ", "TM")
#: Names for one language, or for tongues that speakers at a table would not tell apart.
_SAME_LANGUAGE = (
    {"chinese", "mandarin", "cantonese"},
    {"persian", "farsi", "dari", "tajik"},
    {"swahili", "kiswahili"},
    {"bengali", "bangla"},
    {"filipino", "tagalog"},
    {"slovene", "slovenian"},
    {"dutch", "flemish"},
    {"malay", "indonesian"},
    {"romanian", "moldovan"},
    {"serbian", "croatian", "bosnian", "montenegrin"},
)


def same_city(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    rights = _rights(thing, relation)
    for right in thing.all(relation):
        for city in almanac.named(right, Kind.CITY, Kind.LANDMARK):
            rights += [*city.names, *city.all("other_name")]
    known = any(
        (place.kind == Kind.CITY or "town" in place.facts) and place.fame >= _KNOWN_CITY_FAME
        for place in almanac.named(said)
    )
    if spelling(said) in map(spelling, rights):
        return True
    return _same_name(thing, relation, said, known and not is_everyday_word(almanac, said))


def same_mountain(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    peaks = [p for p in almanac.named(said) if p.kind == Kind.SUMMIT or "mountain" in p.facts]
    if {spelling(n) for peak in peaks for n in peak.names} & {
        *map(spelling, _rights(thing, relation))
    }:
        return True
    return _same_name(thing, relation, re.sub(r"^(mount|mt) ", "", said), bool(peaks))


def same_currency(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    *whose, unit = re.sub(r"s$", "", bare(said)).split(" ")
    right = thing.all(relation)[0]
    rights = _words(_rights(thing, relation))
    if unit in rights:
        # The Canadian dollar is not the US dollar, but it is hardly worth a banner.
        own = name_key(" ".join([right, *thing.names, *thing.all("demonym")])).split()
        return all(word in own for word in whose) or None
    if any(sounds_like(unit, word) for word in rights):
        return None
    known = unit in _words(_values(almanac, relation)) - _words(_values(almanac, "demonym"))
    return None if whose or not known or _mentions(thing, f"{relation}_text", unit) else False


def same_money_in_use(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    """As `same_currency`, but dollars are never wrong: too many countries accept them."""
    holds = same_currency(almanac, thing, relation, said)
    return holds or None if "dollar" in said else holds


def same_language(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    names = next((group for group in _SAME_LANGUAGE if said in group), {said})
    if names & _words(thing.all(relation)) or spelling(said) in map(spelling, thing.all(relation)):
        return True
    known = names & {
        name.lower() for name in _values(almanac, "official_language", "main_language")
    }
    spoken = any(_mentions(thing, "language_text", name) for name in names)
    return False if known and not spoken else None


def same_spoken_language(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    """As `same_language`, but English is never wrong: somebody speaks it everywhere."""
    holds = same_language(almanac, thing, relation, said)
    return holds or None if said == "english" else holds


def same_symbol(almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    letters = said.replace(" ", "")
    if letters == thing.all(relation)[0].lower():
        return True
    symbols = {element.all(relation)[0].lower() for element in almanac.every(Kind.ELEMENT)}
    # Spelt letters are easily misheard: "F E" and "S E", "N A" and "M A".
    rhymes = str.maketrans("cdegptvzsxmjk", "bbbbbbbbffnaa")
    if letters.translate(rhymes) == thing.all(relation)[0].lower().translate(rhymes):
        return None
    return False if letters in symbols or letters in (thing.name[:1], thing.name[:2]) else None


def same_shore(_almanac: Almanac, thing: Thing, relation: str, said: str) -> bool | None:
    """Judges "landlocked" or "has a coast". None for a tiny coast, or one on the Caspian."""
    km = float(thing.all(relation)[0])
    if "landlocked" in said:
        return km == 0 or (None if km < _SLIVER_OF_COAST_KM else False)
    return km > 0 or (None if thing.code in _ON_THE_CASPIAN else False)


def _same_name(thing: Thing, relation: str, said: str, known: bool) -> bool | None:
    """Whether `said` is the right name. `known` is whether it names anything of that sort."""
    rights = _rights(thing, relation)
    if any(sounds_like(said, right) for right in rights):
        return None if known else True
    overlaps = any(spelling(said) in spelling(r) or spelling(r) in spelling(said) for r in rights)
    return None if overlaps or not known or _mentions(thing, f"{relation}_text", said) else False


def _rights(thing: Thing, relation: str) -> list[str]:
    return [*thing.all(relation), *thing.all(f"{relation}_alias")]


def _mentions(thing: Thing, relation: str, said: str) -> bool:
    texts = (name_key(text.replace("(", "")) for text in thing.all(relation))
    return any(f" {name_key(said)} " in f" {text} " for text in texts)


def _values(almanac: Almanac, *relations: str) -> list[str]:
    countries = almanac.every(Kind.COUNTRY)
    return [value for land in countries for relation in relations for value in land.all(relation)]


def _words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in name_key(name).split()}
