"""A sentence's terms: its figures, names and content words, each with its sort."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise

from carl_kiosk.check.local.repair.places import Atlas, Place
from carl_kiosk.check.local.repair.quantities import YEAR, Figure, find_figures
from carl_kiosk.core.caches import talk_cache
from carl_kiosk.english.inflection import can_be, lemmas
from carl_kiosk.knowledge.almanac import spelling
from carl_kiosk.knowledge.passage import name_key
from carl_kiosk.knowledge.thesaurus import Thesaurus

_SMALL_WORDS = re.compile(
    r"an?|the|is|are|was|were|be|been|being|do|does|did|ha(?:s|ve|d|ving)|can|cannot|could|will"
    r"|of|in|on|at|to|for|from|by|with|into|as|about|through|during|since|up|out|down|and|or|but"
    r"|it|its|their|his|her|he|she|they|them|that|which|who|whose|when|where|while|there|this"
    r"|these|those|also|not|no|never|very|some|such|than|then|however|although|after|before|s"
    r"|ones?|kinds?|types?|sort|called|named|known|located|situated|somebody|someone|originally"
    r"|c[oa]mes?|happen(?:s|ed)|occur(?:s|red)|took|place|year|famous|popular|away"
)
_CAPITALISED = r"[A-ZÀ-Þ](?:\.|[\w-]*(?:'(?!s\b)\w+)?)"
_NAME = re.compile(
    rf"(?<![\w'-]){_CAPITALISED}(?: (?:(?:da|de|del|van|von|der|la|bin|the) )?{_CAPITALISED})*"
    r"(?: \d{1,3}\b(?![ ,.-]?\w))?"
)
_WORD = re.compile(r"[^\W_]+")
_AT_A_PLACE = re.compile(r"\b(?:in|from|at|near|through|to) $")
_MONTH = re.compile(
    r"(?:Jan|Febr)uary|March|April|May|June|July|August|October|(?:Septem|Novem|Decem)ber"
)
#: What reference works write for what people say.
_PARAPHRASES = [
    frozenset(group.split())
    for group in (
        "write author novel novella play poem book story tragedy comedy opera compose",
        "compose composer opera ballet symphony concerto concerti",
        "paint painting portrait fresco",
        "make produce consist compose alloy prepare distil distill brew ferment obtain secrete",
        "invent patent develop devise create originate",
        "found founder establish form",
        "build construct erect complete finish",
        "begin start outbreak",
        "end finish",
        "shoot assassinate murder kill",
        "die death",
        "born bear birth",
        "present gift",
        "live native endemic inhabit find",
        "eat feed diet",
        "spread transmit",
        "tall high height",
        "long length",
        "movie film",
        "man person human",
    )
]


class Sort(StrEnum):
    YEAR = "year"
    AMOUNT = "amount"
    PLACE = "place"
    #: "Italian", or "Italians".
    PEOPLE = "people"
    PERSON = "person"
    #: Of anything else.
    NAME = "name"
    NOUN = "noun"
    WORD = "word"


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    start: int
    sort: Sort
    figure: Figure | None = None
    place: Place | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_name(self) -> bool:
        return self.sort in (Sort.PLACE, Sort.PEOPLE, Sort.PERSON, Sort.NAME)


def words_of(text: str) -> list[str]:
    return name_key(text.replace("(", " ")).split()


@talk_cache(2048)
def forms_in(text: str) -> frozenset[str]:
    return frozenset(lemma for word in words_of(text) for lemma in lemmas(word))


def is_small(word: str) -> bool:
    return bool(_SMALL_WORDS.fullmatch(word.lower()))


class Lexicon:
    def __init__(self, atlas: Atlas, thesaurus: Thesaurus) -> None:
        self.atlas = atlas
        self.thesaurus = thesaurus
        self.alike = talk_cache(4096)(self._alike)
        self._sort_of = talk_cache(16_384)(self._sort_of_word)

    def terms(self, text: str) -> list[Term]:
        """The text's terms in order, with none overlapping another."""
        terms: list[Term] = []
        for term in (*self._figures(text), *self.names(text), *self._words(text)):
            if all(term.end <= other.start or other.end <= term.start for other in terms):
                terms.append(term)
        return sorted(terms, key=lambda term: term.start)

    def _alike(self, word: str) -> frozenset[str]:
        """The word's forms, and the words that can stand for it."""
        forms = frozenset([word]) if word.endswith("est") else lemmas(word)
        paraphrases = (group for group in _PARAPHRASES if group & forms)
        synonyms = () if word.endswith("est") else self.thesaurus.synonyms(word)
        return forms.union(*paraphrases, (each for each in synonyms if not is_small(each)))

    def _figures(self, text: str) -> Iterator[Term]:
        for start, end, figure in find_figures(text):
            # The number in "Apollo 11 astronauts" counts nothing.
            if figure.of == YEAR or not re.search(r"[A-Z][a-z]+ \d$", text[: start + 1][1:]):
                sort = Sort.YEAR if figure.of == YEAR else Sort.AMOUNT
                yield Term(text[start:end], start, sort, figure)

    def names(self, text: str) -> Iterator[Term]:
        for found in _NAME.finditer(text):
            name, start = found[0], found.start()
            while name and is_small(first := name.partition(" ")[0]):
                name, start = name[len(first) + 1 :], start + len(first) + 1
            if not name:
                continue
            term = self._name(name, start, text[:start])
            is_common = start == 0 and " " not in name and not (term.place and term.place.is_region)
            if not (is_common and self._is_everyday(name)):
                yield term

    def _is_everyday(self, word: str) -> bool:
        """Whether a word may owe its capital to opening the sentence."""
        if self.thesaurus.is_person(word) and not word.endswith("s"):
            return False
        return self.thesaurus.is_noun(word) or can_be(word.lower(), "JJ", "RB", "VBN", "VBG")

    def _name(self, name: str, start: int, before: str) -> Term:
        term = Term(name, start, Sort.NAME)
        if _MONTH.fullmatch(name):
            return replace(term, sort=Sort.WORD)
        place, is_person = self.atlas.place(name), self.thesaurus.is_person(name)
        if (people := self.atlas.people(name)) and spelling(people.name) != spelling(name):
            return replace(term, sort=Sort.PEOPLE, place=people)
        is_agent = before.endswith(" by ") and not (place and place.is_region)
        if place and not is_agent and (_AT_A_PLACE.search(before) or not is_person):
            return replace(term, sort=Sort.PLACE, place=place)
        first, *others = name.split()
        looks_personal = 1 <= len(others) <= 3 and not (
            self.atlas.people(first)
            or before.lower().endswith(("the ", " a ", " an ", " in "))
            or (self.thesaurus.is_noun(others[-1]) and self._is_everyday(first))
        )
        return (
            replace(term, sort=Sort.PERSON)
            if is_person or looks_personal or (is_agent and place)
            else term
        )

    def _words(self, text: str) -> Iterator[Term]:
        words = [word for word in _WORD.finditer(text) if not is_small(word[0])]
        for word, following in pairwise(words):
            pair = text[word.start() : following.end()]
            is_compound = pair == f"{word[0]} {following[0]}" and self.thesaurus.is_noun(pair)
            # In "positive charge", it may be the first word alone that is wrong.
            if is_compound and not self.thesaurus.opposites(word[0]):
                yield Term(pair, word.start(), Sort.NOUN)
        for word in words:
            yield Term(word[0], word.start(), self._sort_of(word[0].lower()))

    def _sort_of_word(self, word: str) -> Sort:
        is_verb = can_be(word, "VBD", "VBN", "VBG") and not can_be(word, "NN")
        is_noun = word.isalpha() and not is_verb and self.thesaurus.is_noun(word)
        return Sort.NOUN if is_noun else Sort.WORD
