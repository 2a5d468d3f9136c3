"""What kind of animal or instrument a word names, and what an abbreviation stands for."""

import re
from functools import cache

from carl_kiosk.check.local.tables.finding import Finding
from carl_kiosk.check.local.tables.names import is_common_noun, sounds_like
from carl_kiosk.english.grammar import Parser
from carl_kiosk.english.phrasings import Grammar, read_grammar
from carl_kiosk.english.prose import with_article
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing

#: By descent birds are reptiles, and some reptiles were nearly birds.
_AKIN = {"bird", "reptile"}
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"))


def animal_class(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    animal = _noun(almanac, subject, "class")
    if animal is None:
        return None
    actual, row = animal.all("class")[0].replace("mollusk", "mollusc"), animal.row("class")
    truth = f"{with_article(animal.name)} is {with_article(actual)}"
    if said and actual == "mammal" and (group := _kind(said, "mammals")):
        return _mammal_group(animal, subject, group)
    claimed = _kind(said, "class") if said else actual
    if claimed == actual:
        return Finding(f"{truth}.", row)
    if not claimed or _is_one_creature(animal, subject) or {claimed, actual} == _AKIN:
        return None
    return Finding(f"{truth}, not {with_article(claimed)}.", row, holds=False)


def instrument_family(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    word = _noun(almanac, subject, "group")
    if word is None or len(word.all("group")) > 1:
        return None
    family = word.all("group")[0].removesuffix(" instrument")
    actual = _kind(f"{family} instrument", "instruments")
    claimed = _kind(said, "instruments") if said else actual
    sentence = f"The {word.name} is a {family} instrument."
    return Finding(sentence, word.row("group"), claimed == actual) if actual and claimed else None


def abbreviation(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Spells one out. It is never corrected, since the same letters stand for many things."""
    for word in almanac.named(subject, Kind.WORD):
        in_full = word.all("stands_for")
        if in_full and (said is None or any(sounds_like(said, name, 95) for name in in_full)):
            return Finding(f"{word.name.upper()} stands for {in_full[0]}.", word.row("stands_for"))
    return None


def short_form(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """ "What is Cat short for?" is about a name."""
    return None if is_common_noun(almanac, subject) else abbreviation(almanac, subject, said)


def _kind(said: str, phrase: str) -> str | None:
    parser = Parser(_kinds(), words := said.split())
    return parser.starting(phrase, max(parser.starting("a_kind_of", 0))).get(len(words))


@cache
def _kinds() -> Grammar:
    return read_grammar({"tables/kinds": {}})


def _mammal_group(animal: Thing, subject: str, claimed: str) -> Finding | None:
    name, groups, row = with_article(animal.name), animal.all("group"), animal.row("class", "group")
    if claimed in groups:
        return Finding(f"{name} is a {claimed}.", row)
    if _is_one_creature(animal, subject) or animal.name == claimed:
        return None
    actual = f"{groups[0]}," if len(groups) == 1 else "mammal, but"
    return Finding(f"{name} is a {actual} not a {claimed}.", row, holds=False)


def _is_one_creature(animal: Thing, subject: str) -> bool:
    """Whether the subject may be a pet ("Robin is a fish") or a dish, and not the species."""
    return (subject == animal.name and not subject.endswith("fish")) or subject.startswith("the ")


def _noun(almanac: Almanac, heard: str, relation: str) -> Thing | None:
    noun = re.sub(r"^(?:an?|the|all) ", "", heard)
    singulars = [noun.removesuffix(end) + new for end, new in _PLURAL_ENDINGS if noun.endswith(end)]
    for name in (noun, *singulars):
        for word in almanac.named(name, Kind.WORD):
            if relation in word.facts:
                return word
    return None
