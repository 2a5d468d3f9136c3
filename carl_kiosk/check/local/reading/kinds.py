"""Whether an answer is the sort of thing that was asked for, going by the articles on it."""

import re
from collections.abc import Sequence

from carl_kiosk.check.local.reading import terms
from carl_kiosk.check.local.reading.candidates import without_asides
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.questions import BE, PREPOSITIONS, Question, Wanted, word_set
from carl_kiosk.knowledge.passage import Passage, sentences

#: The words by which a definition shows each sort, besides the sort's own name.
_SHOWN_BY = {
    "city": "town capital port",
    "town": "city capital port village",
    "country": "republic nation kingdom monarchy state",
    "organ": "gland",
    "animal": "mammal bird reptile fish insect species cat rodent",
    "metal": "metallic element",
    "gas": "gaseous element",
    "sea": "ocean",
    "ocean": "water",
    "fruit": "berry",
    "grain": "cereal grass",
    "sport": "game",
    "place": "city town capital port village country republic nation kingdom monarchy state "
    "island region continent river ocean sea county province mountain range peninsula area",
}
_STRICT = word_set("city town country continent state island river ocean planet")
_VAGUE = word_set("name kind type sort part thing one")
_LIFE = re.compile(
    r"\([^()]*(?:\d{3,4} ?[-–]|\bborn\b)|\b(?:who|He|She)\b|\bwas an? [\w ]+(?:ist|er|or|ian)\b"
)


def sought(question: Question) -> str:
    """The "organ" of "Which organ...?" and "What is the largest organ?". Empty if there is none."""
    if question.wanted is not Wanted.THING:
        return {Wanted.PERSON: "person", Wanted.PLACE: "place"}.get(question.wanted, "")
    head = question.head
    if not head and question.auxiliary in BE and question.clause[0] == "the":
        for word in question.clause[1:]:
            if word in PREPOSITIONS or not word.islower() or can_be(word, "VBN"):
                break
            head = word if can_be(word, "NN") else head
        head = head if any(word.endswith("est") for word in question.clause) else ""
    return "" if head in _VAGUE else head


def is_strict(kind: str) -> bool:
    """Whether every definition of such a thing names the kind, so its absence counts."""
    return kind in _STRICT


def is_of_kind(kind: str, answer: str, openings: Sequence[Passage]) -> bool | None:
    """Whether the answer is of this kind, by its articles' openings. None if it has none."""
    shown = terms.alike(kind).union(_SHOWN_BY.get(kind, "").split())
    if not shown.isdisjoint(terms.meanings(answer)):
        return True
    if not openings:
        return None
    if kind == "person":
        return any(_LIFE.search(each.text) for each in openings)
    definitions = (without_asides(first) for each in openings for first in sentences(each.text)[:1])
    return any(not shown.isdisjoint(terms.meanings(each)) for each in definitions)
