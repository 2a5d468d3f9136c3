"""WordNet's places, people and words, as things for the almanac."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from carl_kiosk.knowledge.almanac import Kind, Thing, bare, spelling
from carl_kiosk.knowledge.starter import meanings
from carl_kiosk.knowledge.starter.glosses import proper_name
from carl_kiosk.knowledge.starter.synsets import SOURCE, Link, Synset, Topic, WordNet

#: Classes of which no animal is in two.
_CLASSES = {
    *("mammal", "bird", "fish", "reptile", "amphibian"),
    *("insect", "arachnid", "crustacean", "mollusk"),
}
#: Groups that people are often mistaken about. A word may be in several, as a piano is.
_GROUPS = {
    *("marsupial", "rodent", "primate", "lagomorph"),
    *("woodwind", "brass", "percussion instrument", "stringed instrument"),
}
_TOWNS = {"municipality", "capital"}
_IN_ONE_SPOT = {"structure", "mountain peak", "volcano"}
_STRADDLES = re.compile(r"\b(border|between|boundary|ancient|former)")
#: The "English actor" with which a person's gloss opens.
_CALLING = re.compile(
    r"^[^(),;]{1,40}?(?=[,;]| \(| (?:and|as|whose|who|[a-z]+ed|(?:best |well )?known|famous) "
    r"| (?:of|in|on|at|to|by|for|from|with|during) (?!(?:the )?[A-Z]))"
)
#: A word used of people this often, such as "kid", is first of all a word for people.
_OFTEN = 3
# WordNet gives no sizes, so its places count as much as cities of these populations.
_TOWN_FAME = 50_000
_LANDMARK_FAME = 500_000


def things(net: WordNet, regions: Mapping[str, Thing]) -> Iterator[Thing]:
    by_name = defaultdict(list)
    for region in regions.values():
        for key in {spelling(name) for name in region.names}:
            by_name[key].append(region)
    given_names = set()
    for synset in net.nouns:
        if not synset.has(Link.INSTANCE_OF):
            continue
        if synset.topic == Topic.PERSON:
            yield _person(net, synset)
            first, *others = synset.full_name.lower().split()
            if others and first != synset.words[0].lower().split()[0]:
                given_names.add(first)
        elif synset.topic in (Topic.LOCATION, Topic.OBJECT, Topic.ARTIFACT) and (
            place := _place(net, synset, by_name)
        ):
            yield place
    for word, senses in net.senses.items():
        facts = dict(_word_facts(net, word, senses)) | dict(meanings.facts(net, word))
        if word in given_names:
            facts["given_name"] = []
        plurals = net.plurals.get(word, []) if "class" in facts else []
        yield Thing(Kind.WORD, word, SOURCE, tuple(plurals), facts)


def _person(net: WordNet, synset: Synset) -> Thing:
    years = zip(("born", "died"), synset.years or (), strict=False)
    facts = {event: [year] for event, year in years if year}
    # Few but the famous have an adjective of their own, such as "Darwinian".
    fame = net.uses_of(synset.words[0], synset) + synset.has(Link.DERIVED)
    # An ordinary name may have passed to somebody better known, as Anne Hathaway's has.
    if facts and not fame and re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]+", synset.full_name):
        facts["known_as"] = _CALLING.findall(synset.gloss)
    return Thing(Kind.PERSON, synset.full_name, SOURCE, synset.words, facts, fame=fame)


def _place(net: WordNet, synset: Synset, regions: Mapping[str, list[Thing]]) -> Thing | None:
    kinds = net.kinds(synset, Link.INSTANCE_OF, Link.KIND_OF)
    if not kinds & _TOWNS and _region(net, synset, regions):
        return None
    facts = _whereabouts(net, synset, regions)
    one_spot = kinds & _IN_ONE_SPOT and not _STRADDLES.search(synset.gloss)
    if kinds & _TOWNS:
        facts["town"] = []
    if kinds & {"mountain peak", "volcano"}:
        facts["mountain"] = []
    if synset.words[0].endswith(("Islands", "Mountains", "Hills")) or (
        synset.words[0].endswith("s") and kinds & {"range", "archipelago"}
    ):
        facts["plural"] = []
    kind = Kind.LANDMARK if one_spot or kinds & _TOWNS else Kind.EXPANSE
    # "Capital of France" is a description, and its owner may have changed.
    names = tuple(word for word in synset.words if "capital" not in word)
    fame = _TOWN_FAME if kinds & _TOWNS else _LANDMARK_FAME
    return Thing(kind, proper_name(net, synset), SOURCE, names, facts, fame=fame)


def _whereabouts(
    net: WordNet, synset: Synset, regions: Mapping[str, list[Thing]]
) -> dict[str, list[str]]:
    """The states, countries and continents that a place is in, and those it is `perhaps` in."""
    found: dict[str, list[str]] = defaultdict(list)

    def climb(part: Synset, sure: bool) -> None:
        wholes = net.linked(part, Link.PART_OF)
        # What lies in a range of mountains does not lie in every country that the range does.
        sure = sure and (part is synset or len(wholes) == 1)
        for whole in wholes:
            # The climb ends at a region, whose own facts are newer than WordNet's.
            if (region := _region(net, whole, regions)) is None:
                climb(whole, sure)
                continue
            found[region.kind if sure else "perhaps"].append(str(region.code))
            for level in ("country", "continent"):
                codes = region.all(level)
                found[level if sure and len(codes) == 1 else "perhaps"] += codes

    climb(synset, sure=True)
    for name in re.findall(r"[A-Z]\w+(?: [A-Z]\w+)*", synset.gloss):
        found["perhaps"] += [str(region.code) for region in regions.get(spelling(name), [])]
    known = {code for level in ("state", "country", "continent") for code in found[level]}
    found["perhaps"] = [code for code in found["perhaps"] if code not in known]
    return {str(level): list(dict.fromkeys(codes)) for level, codes in found.items() if codes}


def _region(net: WordNet, synset: Synset, regions: Mapping[str, list[Thing]]) -> Thing | None:
    """The continent, country or state that a synset stands for."""
    kinds = net.kinds(synset, Link.INSTANCE_OF, Link.KIND_OF)
    # Jordan is also a river, and Victoria a waterfall.
    if kinds & _TOWNS or not (synset.topic == Topic.LOCATION or "land" in kinds):
        return None
    found = regions.get(spelling(bare(synset.words[0])), [])
    if len(found) > 1:  # Georgia
        found = [r for r in found if (r.kind == Kind.STATE) == ("American state" in kinds)]
    return found[0] if len(found) == 1 else None


def _word_facts(net: WordNet, word: str, senses: list[Synset]) -> Iterator[tuple[str, list[str]]]:
    common = [sense for sense in senses if word in sense.words]
    if any(net.uses_of(word, sense) or sense.part_of_speech == "adj" for sense in common):
        yield "everyday", []
    somebody = net.uses[word, Topic.PERSON] >= _OFTEN
    if not somebody and (animal_class := _animal_class(net, word, senses)):
        yield "class", [animal_class]
    kinds = _animals(word, common) + [sense for sense in common if sense.topic == Topic.ARTIFACT]
    above = {kind for sense in kinds for kind in net.kinds(sense, Link.KIND_OF)}
    if groups := sorted(above & _GROUPS):
        yield "group", groups
    short = [sense for sense in senses if word.upper() in sense.words]
    if len(short) == 1 and len(word) > 2 and word.isalpha():
        in_full = [name for name in short[0].words if _abbreviates(word, name)]
        if in_full:
            yield "stands_for", in_full


def _animals(word: str, senses: list[Synset]) -> list[Synset]:
    """A hedgehog is the animal whose first name that is, though porcupines are called so too."""
    animals = [sense for sense in senses if sense.topic == Topic.ANIMAL]
    return [sense for sense in animals if sense.words[0].lower() == word] or animals


def _animal_class(net: WordNet, word: str, senses: list[Synset]) -> str | None:
    lines = [net.kinds(sense, Link.KIND_OF) for sense in _animals(word, senses)]
    classes = {name for line in lines for name in line & _CLASSES}
    # Said of people, "reptiles" is an insult and not a mistake.
    sure = len(classes) == 1 and not any("hominid" in line for line in lines)
    # A word for the young of many animals belongs to no one class.
    general = any("young" in line and not line & _CLASSES for line in lines)
    return classes.pop() if sure and not general and word not in _CLASSES else None


def _abbreviates(letters: str, name: str) -> bool:
    """Whether the letters come in order in the name, and begin each of its longer words."""
    words = [
        word for word in re.split("[ -]", name.lower()) if word not in ("of", "and", "the", "for")
    ]
    initials = ".*".join(re.escape(word[:1]) for word in words)
    in_order = re.match(".*".join(letters), name.lower())
    is_spelt_out = len(words) > 1 and letters not in words
    return is_spelt_out and bool(in_order and re.match(initials, letters))
