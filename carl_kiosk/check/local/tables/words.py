"""What words mean, and what kind of animal or instrument they name."""

import re

from carl_kiosk.check.local.tables.finding import Finding
from carl_kiosk.check.local.tables.names import sounds_like
from carl_kiosk.english.prose import with_article
from carl_kiosk.knowledge.almanac import Almanac, Kind, Thing

_A_KIND_OF = r"(?:an? )?(?:(?:kind|type|sort|species)s? of )?"
_CLASS = re.compile(
    rf"{_A_KIND_OF}(mammal|bird|fish|reptile|amphibian|insect|arachnid|crustacean|mollus[ck])(?:e?s)?"
)
_MAMMAL_GROUP = re.compile(rf"{_A_KIND_OF}(marsupial|rodent|primate)s?")
#: WordNet's name for each family of instruments, and the ways to say it.
_FAMILIES = {
    "woodwind": "woodwinds?(?: instruments?)?",
    "brass": "brass instruments?",
    "percussion instrument": "percussion(?: instruments?)?",
    "stringed instrument": "string(?:ed)? instruments?",
}
#: By descent birds are reptiles, and some reptiles were nearly birds.
_AKIN = {"bird", "reptile"}
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"))


def animal_class(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    animal = _noun(almanac, subject, "class")
    if animal is None:
        return None
    actual = animal.all("class")[0]
    truth = f"{with_article(animal.name)} is {with_article(actual.replace('mollusk', 'mollusc'))}"
    if said is None:
        return Finding(f"{truth}.", animal.row("class"))
    if (group := _MAMMAL_GROUP.fullmatch(said)) and actual == "mammal":
        return _mammal_group(animal, subject, group[1])
    if not (claimed := _CLASS.fullmatch(said)):
        return None
    if claimed[1].replace("mollusc", "mollusk") == actual:
        return Finding(f"{truth}.", animal.row("class"))
    if _is_one_creature(animal, subject) or {claimed[1], actual} == _AKIN:
        return None
    return Finding(f"{truth}, not {with_article(claimed[1])}.", animal.row("class"), holds=False)


def instrument_family(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    word = _noun(almanac, subject, "group")
    if word is None or len(word.all("group")) > 1 or word.all("group")[0] not in _FAMILIES:
        return None
    actual = word.all("group")[0]
    claimed = [
        name for name, form in _FAMILIES.items() if re.fullmatch(_A_KIND_OF + form, said or "")
    ]
    if said and not claimed:
        return None
    sentence = f"The {word.name} is a {actual.removesuffix(' instrument')} instrument."
    return Finding(sentence, word.row("group"), not said or actual in claimed)


def meaning(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Defines a word that has one sense. A reply is not judged, since it may be a paraphrase."""
    words = [word for word in almanac.named(subject, Kind.WORD) if word.name == subject]
    if said or len(words) != 1 or not (gloss := words[0].one("meaning")):
        return None
    return Finding(f"“{subject.capitalize()}” means {gloss}.", words[0].row("meaning"))


def abbreviation(almanac: Almanac, subject: str, said: str | None) -> Finding | None:
    """Spells one out. It is never corrected, since the same letters stand for many things."""
    for word in almanac.named(subject, Kind.WORD):
        in_full = word.all("stands_for")
        if in_full and (said is None or any(sounds_like(said, name, 95) for name in in_full)):
            return Finding(f"{word.name.upper()} stands for {in_full[0]}.", word.row("stands_for"))
    return None


def _mammal_group(animal: Thing, subject: str, claimed: str) -> Finding | None:
    name, groups = with_article(animal.name), animal.all("group")
    if claimed in groups:
        return Finding(f"{name} is a {claimed}.", animal.row("class", "group"))
    if _is_one_creature(animal, subject) or animal.name == claimed:
        return None
    actual = f"{groups[0]}," if len(groups) == 1 else "mammal, but"
    return Finding(
        f"{name} is a {actual} not a {claimed}.", animal.row("class", "group"), holds=False
    )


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
