"""Names as they are heard: perhaps misspelt, and perhaps meaning something else altogether."""

import re
from collections.abc import Sequence

from jellyfish import metaphone
from rapidfuzz.fuzz import ratio

from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing, bare, spelling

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
    return ratio(first, second) >= likeness or metaphone(first) == metaphone(second) != ""


def find(almanac: Almanac, heard: str, kinds: Sequence[Kind]) -> list[Thing]:
    """The things of that name or, if it is not known at all, the one that it must mean."""
    known = almanac.named(_REGNAL_NUMBER.sub(_in_roman, heard))
    # A word of which nothing is known is a spelling that the dictionary happens to hold.
    if any(thing.kind != Kind.WORD or thing.facts for thing in known):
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


def is_given_name(almanac: Almanac, heard: str) -> bool:
    return any("given_name" in word.facts for word in almanac.named(heard, Kind.WORD))


def may_be_private(almanac: Almanac, heard: str) -> bool:
    """Whether the name could as well mean someone or something in the house."""
    return is_given_name(almanac, heard) or is_everyday_word(almanac, heard)


def _in_roman(number: re.Match[str]) -> str:
    tens, units = divmod(int(number[1]), 10)
    return "x" * tens + ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")[units]


def _is_misspelling(key: str, name: str) -> bool:
    # Most names fail on their first sound, which is quick to see.
    initials = {key[0], bare(name)[:1].lower()}
    if len(initials) > 1 and not initials <= set("ckq"):
        return False
    other = spelling(name)
    likeness = ratio(key, other)
    same_sound = likeness >= 78 and metaphone(key) == metaphone(other)
    return abs(len(key) - len(other)) <= 2 and (likeness >= 90 or same_sound)
