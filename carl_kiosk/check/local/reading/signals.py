"""The features of an answer, which `assets/confidence/answers.json` weighs into a confidence."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from carl_kiosk.check.local.reading import filters as aptness
from carl_kiosk.check.local.reading import replies, terms
from carl_kiosk.check.local.reading.candidates import Clue
from carl_kiosk.check.local.reading.topic import Topic
from carl_kiosk.english.inflection import can_be, lemmas
from carl_kiosk.english.questions import Question, Wanted
from carl_kiosk.models.reader import Span

_DOUBT = re.compile(
    r"\b(?:not|never|no longer|legend|claim(?:s|ed)|suggest\w*|propos\w+|would|might|fictional"
    r"|formerly|wished|initially|occasionally|rarely|planning|possibl[ey]|some|other|another"
    r"|also(?! \w+ as)|unlike|except|attempt\w*|if)\b|n't",
    re.IGNORECASE,
)
#: Much has been measured again since WordNet, for one, was written.
_OLD_BEFORE = 2010
_FULL_NAME = re.compile(r"\b[A-Z]\w+(?: [A-Z]\w+)+")
_NAMING = re.compile(r"\b(?:called|known as|named|termed|referred to as)\b")


@dataclass(frozen=True, slots=True)
class Find:
    """What the models made of one clue."""

    clue: Clue
    relevance: float
    span: Span
    #: The span as it should be said.
    answer: str

    @property
    def strength(self) -> float:
        """From 0 to 1, its weight in the vote among passages."""
        return _squash((self.relevance - 3) / 2) * _squash((self.span.margin - 2) / 3)


def measure(
    topic: Topic, read: Find, others: Sequence[Find], clues: Sequence[Clue]
) -> dict[str, float]:
    """The features of one answer, given the `others` that were read and all the `clues`."""
    question = topic.question
    agreeing = [each for each in others if replies.agree(question, each.answer, read.answer)]
    rivals = [each for each in others if each not in agreeing]
    return {
        **_of_article(topic, read),
        **_of_sentence(topic, read.clue),
        **_of_answer(topic, read),
        **{f"wants_{each.name.lower()}": question.wanted is each for each in Wanted},
        "nameless": not topic.names,
        "keywords": math.log(len(topic.weights)),
        "one_keyword": len(topic.weights) == 1,
        "support": sum(each.strength for each in agreeing),
        "mentions": math.log1p(_mentions(question, read, clues)),
        "old_figure": question.wanted is Wanted.MEASURE and 0 < _year(read) < _OLD_BEFORE,
        "rivalry": sum(each.strength for each in rivals),
        "namesake_differs": any(_are_namesakes(read.clue, each.clue) for each in rivals),
        "outranked": max([0.0, *(each.relevance - read.relevance for each in rivals)]),
    }


def is_ambiguous(topic: Topic, finds: Sequence[Find]) -> bool:
    """Whether, as with "Where is Perth?", namesakes open with different answers."""
    if topic.question.wanted is not Wanted.PLACE or len(topic.weights) > 1:
        return False
    return any(
        _are_namesakes(one.clue, other.clue)
        and not replies.agree(topic.question, one.answer, other.answer)
        for one, other in combinations((each for each in finds if each.clue.opens_article), 2)
    )


def is_superseded(question: Question, read: Find, finds: Sequence[Find]) -> bool:
    """Whether a newer source, which is as much to the point, gives another figure."""
    return question.wanted in (Wanted.COUNT, Wanted.MEASURE) and any(
        0 < _year(read) < _OLD_BEFORE <= _year(each)
        and each.clue.link
        and each.span.margin > 0
        and replies.differ(question, read.answer, each.answer)
        for each in finds
    )


def _year(read: Find) -> int:
    """When its source was written, or 0 if that is not known."""
    year = re.match(r"\d{4}", read.clue.passage.source.as_of or "")
    return int(year[0]) if year else 0


def _mentions(question: Question, read: Find, clues: Sequence[Clue]) -> int:
    """How many sentences of other articles hold the answer. No model has to read them."""
    words = set(terms.words_of(read.answer)) - terms.FUNCTION_WORDS - terms.meanings(question.text)
    elsewhere = (each for each in clues if each.passage.title != read.clue.passage.title)
    return sum(words <= each.words for each in elsewhere) if words else 0


def _are_namesakes(one: Clue, other: Clue) -> bool:
    if not (one.link and other.link):
        return False
    return one.link.name == other.link.name and one.link.rank != other.link.rank


def _of_article(topic: Topic, read: Find) -> dict[str, float]:
    clue, link = read.clue, read.clue.link
    title = set(terms.words_of(clue.subject)) - terms.FUNCTION_WORDS
    asked, answered = terms.meanings(topic.question.text), terms.meanings(read.answer)
    is_answer = bool(title) and title <= answered | asked and not title <= asked
    return {
        "linked": bool(link),
        "link_covers": topic.coverage(clue.title_words) if link else 0.0,
        "lesser_namesake": bool(link and (link.rank or "(" in clue.passage.title)),
        "answer_is_title": is_answer,
        "title_unasked": len(title - asked - answered) / max(len(title), 1),
        "opening": clue.opens_article and bool(link or is_answer),
        "defines_answer": clue.opens_article and is_answer,
        "depth": math.log1p(min(clue.passage.position, 30)),
    }


def _of_sentence(topic: Topic, clue: Clue) -> dict[str, float]:
    question, sentence = topic.question, clue.sentence
    asked = question.text.lower()
    missing = topic.missing(clue.words)
    gives_name = clue.opens_article or _NAMING.search(sentence)
    return {
        "incomplete": bool(missing),
        "coverage": topic.coverage(clue.words),
        "lacks_deed": any(can_be(word, "VBD", "VBN") for word in missing),
        "breaks_phrase": not _keeps_phrases(question, clue),
        "doubts": any(doubt.lower() not in asked for doubt in _DOUBT.findall(sentence)),
        "other_contest": not aptness.wins_contest(question, clue),
        "names_nothing": bool(_NAMING.search(asked)) and not gives_name,
        "sentence_length": math.log1p(len(sentence.split())),
    }


def _of_answer(topic: Topic, read: Find) -> dict[str, float]:
    question, span, text = topic.question, read.span, read.clue.text
    before, after = text[: span.start], text[span.end :]
    words = set(terms.words_of(read.answer)) - terms.FUNCTION_WORDS
    asked = terms.meanings(question.text)
    return {
        "relevance": read.relevance,
        "margin": min(span.margin, 12.0),
        "probability": span.probability,
        "answer_length": math.log1p(len(words)),
        "echo": sum(bool(lemmas(word) & asked) for word in words) / max(len(words), 1),
        "distance": math.log1p(_distance(topic, read.clue, before, after)),
        "one_of_a_list": bool(re.match(r",? (?:and|or) ", after) or before.endswith(" and ")),
    }


def _distance(topic: Topic, clue: Clue, before: str, after: str) -> int:
    """How many words from the answer stands the farthest keyword that the title does not give."""
    sides = (terms.words_of(before)[::-1], terms.words_of(after))
    distances = (
        [at for side in sides for at, word in enumerate(side) if lemmas(word) & terms.alike(wanted)]
        for wanted in topic.missing(clue.title_words if clue.link else frozenset())
    )
    return max((min(found) for found in distances if found), default=0)


def _keeps_phrases(question: Question, clue: Clue) -> bool:
    """False if the question's words are there, but put together to say something else."""
    said = f" {' '.join(terms.words_of(clue.sentence))} "
    for name in map(terms.words_of, _FULL_NAME.findall(" ".join(question.clause))):
        if not clue.title_words.issuperset(name) and f" {' '.join(name[-2:])} " not in said:
            return False
    for way, place in re.findall(r"\b(from|to) ((?:the )?\w+)", question.text.lower()):
        opposite = "to" if way == "from" else "from"
        if f" {opposite} {place} " in said and f" {way} {place} " not in said:
            return question.dimension == "far"
    return True


def _squash(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2
