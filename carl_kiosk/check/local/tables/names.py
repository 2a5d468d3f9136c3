"""Names as they are heard: perhaps misspelt, and perhaps meaning something else altogether."""

import re
from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from carl_kiosk.english.grammar import require
from carl_kiosk.english.numbers import in_roman
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling
from carl_kiosk.knowledge.likeness import sound

#: "Austria" and "Australia" are closer than this; "Slovakia" and "Slovenia" are not.
CONFUSABLE = 80
#: The kinds among which a misheard name is sought, and the fame that a candidate needs.
_GUESSABLE = {
    Kind.COUNTRY: 0,
    Kind.STATE: 0,
    Kind.ELEMENT: 0,
    Kind.PLANET: 0,
    Kind.SUMMIT: 0,
    Kind.PERSON: 1,
    Kind.CITY: 1_000_000,
}
_SHORTEST_GUESS = 6
_REGNAL_NUMBER = re.compile(r"(?<=[a-z] )the (\d\d?)(?:st|nd|rd|th)$")


def sounds_like(heard: str, name: str, likeness: float = 75) -> bool:
    """Whether `heard` could be a mishearing of `name`. It errs towards yes."""
    first, second = spelling(heard), spelling(name)
    return ratio(first, second) >= likeness or sound(first) == sound(second) != ""


def find(almanac: Almanac, heard: str, kinds: Sequence[Kind]) -> list[Thing]:
    """The things of that name or, if it is not known at all, the one that it must mean."""
    known = almanac.named(_REGNAL_NUMBER.sub(lambda number: in_roman(int(number[1])), heard))
    # A word of which nothing is known is a spelling that the dictionary happens to hold.
    if any(thing.kind != Kind.WORD or set(thing.facts) - {"written"} for thing in known):
        return [thing for thing in known if thing.kind in kinds]
    key = spelling(heard)
    if len(key) < _SHORTEST_GUESS:
        return []
    guesses = {
        thing.name
        for kind in kinds
        if kind in _GUESSABLE
        for thing in almanac.every(kind, _GUESSABLE[kind])
        if any(_is_misspelling(key, name) for name in thing.names)
    }
    return almanac.named(guesses.pop(), *kinds) if len(guesses) == 1 else []


def is_everyday_word(almanac: Almanac, heard: str) -> bool:
    """Whether the name is also a common word, as Nice and Reading are."""
    return any("everyday" in word.facts for word in almanac.named(heard, Kind.WORD))


def is_common_noun(almanac: Almanac, heard: str) -> bool:
    """Whether the dictionary has it without a capital, however rare it is so."""
    words = almanac.named(heard, Kind.WORD)
    return any(heard in word.facts.get("written", [heard]) for word in words if word.name == heard)


def is_given_name(almanac: Almanac, heard: str) -> bool:
    return any("given_name" in word.facts for word in almanac.named(heard, Kind.WORD))


def may_be_private(almanac: Almanac, heard: str) -> bool:
    """Whether the name could as well mean someone or something in the house."""
    return is_given_name(almanac, heard) or is_everyday_word(almanac, heard)


def meant(almanac: Almanac, heard: str, kinds: Sequence[Kind]) -> list[Thing]:
    """The things of these kinds that someone at a table may mean by the name."""
    return [thing for thing in find(almanac, heard, kinds) if _is_meant(almanac, thing, heard)]


def lands_of(almanac: Almanac, adjective: str) -> list[Thing]:
    """The countries whose people this word names: "swiss", "italians"."""
    forms = {adjective, adjective.removesuffix("s")}
    countries = (land for land in almanac.every(Kind.COUNTRY) if "sovereign" in land.facts)
    return [land for land in countries if not forms.isdisjoint(map(str.lower, land.all("demonym")))]


def land_of(almanac: Almanac, adjective: str) -> str:
    require(adjective.count(" ") < 3)
    stems = (adjective[:-1], adjective[:-2]) if adjective.endswith("an") else ()
    continents = (each for each in almanac.every(Kind.CONTINENT) if each.name.lower() in stems)
    lands = lands_of(almanac, adjective) or list(continents)
    require(len(lands) == 1)
    return lands[0].name.lower()


def rank(word: str) -> str:
    """The "6" of "6th"."""
    require(re.fullmatch(r"\d+(?:st|nd|rd|th)", word))
    return word[:-2]


def _is_meant(almanac: Almanac, thing: Thing, heard: str) -> bool:
    """A surname alone means a person only if they are famous and too old to be at the table."""
    if thing.kind == Kind.RIVER:  # "How long is the snake?"
        return not is_everyday_word(almanac, heard) and bare(heard) != heard
    if thing.kind == Kind.COUNTRY and bare(heard) != heard and bare(thing.name) == thing.name:
        # "The turkey" is on the table, though "the Ukraine" is not.
        return not is_common_noun(almanac, bare(heard))
    if thing.kind != Kind.PERSON or " " in heard:
        return True
    # Those who lack dates stay in, as namesakes who leave the matter in doubt.
    long_ago = int(thing.one("born") or 0) < 1900
    return thing.fame > 0 and long_ago and not may_be_private(almanac, heard)


def _is_misspelling(key: str, name: str) -> bool:
    # Most names fail on their first sound, which is quick to see.
    initials = {key[0], bare(name)[:1].lower()}
    if len(initials) > 1 and not initials <= set("ckq"):
        return False
    other = spelling(name)
    likeness = ratio(key, other)
    same_sound = likeness >= 78 and sound(key) == sound(other)
    return abs(len(key) - len(other)) <= 2 and (likeness >= 90 or same_sound)
