"""Rules that reject a sentence outright, for faults too rare for the confidence scale to learn."""

import re

from carl_kiosk.check.local.reading import answers, terms
from carl_kiosk.check.local.reading.candidates import Clue
from carl_kiosk.check.local.reading.topic import Topic
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.questions import Question, Wanted
from carl_kiosk.knowledge.passage import name_key

_RANK = r"(?:(?!west|forest|rest|test|interest)[a-z]+est|most \w+|first|second|third)"
_CONTEST = re.compile(rf"\bthe ({_RANK}) (\w+)(.*)")
_QUALIFIER = re.compile(rf"{_RANK}|least|last|not|never|female|male|\d{{4}}")
_RUNNER_UP = r"(?:second|third|fourth|fifth|\w+th|next|one of the|among the|of the)[- ]"
_REGION = re.compile(r"\b(?:in|of|on|within|outside) (?:the )?([A-Z]\w+|(?<=in the )\w+)")
_EVERYWHERE = {"world", "earth", "solar", "universe", "body", "human", "sky", "night"}
_DENIED = re.compile(
    r"\b(?:myth|mistaken\w*|erroneous\w*|misconception|falsely|wrongly|alleged\w*|replica)\b"
)
_PERIOD = re.compile(r"\d(?: to | and |\s?[-–]\s?)\w|\b(?:until|surrender\w*|abolished|fell)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have|do|does)\b")
_PAST = re.compile(r"\b(?:was|were|had|in \d{4})\b", re.IGNORECASE)


def is_apt(topic: Topic, clue: Clue) -> bool:
    question, missing = topic.question, topic.missing(clue.words)
    return not (
        any(map(_QUALIFIER.fullmatch, missing))
        or (topic.names and topic.names <= set(missing))
        or any(word not in question.text for word in _DENIED.findall(clue.sentence))
        or _is_anybody(topic, clue)
        or _tells_no_end(question, missing, clue.sentence)
        or _is_other_figure(question, clue.sentence)
        or _is_other_contest(question, clue)
    )


def wins_contest(question: Question, clue: Clue) -> bool:
    """Whether the sentence names the whole of the contest that was asked about, if one was."""
    if not (contest := _CONTEST.search(question.text.lower())):
        return True
    field = set(terms.words_of(contest[3])) - terms.FUNCTION_WORDS - _EVERYWHERE - {"called"}
    known = clue.title_words if clue.link else frozenset()
    return any(
        all(terms.alike(word) & (terms.meanings(title[0]) | known) for word in (contest[2], *field))
        for title in _titles(contest[1], clue.sentence)
    )


def _is_anybody(topic: Topic, clue: Clue) -> bool:
    """Whether the question's one name may be anybody's, as in "When did Edward return?"."""
    is_circumstance = topic.question.wanted not in (Wanted.PERSON, Wanted.THING)
    return is_circumstance and not clue.link and len(topic.names) == 1 and len(topic.weights) <= 2


def _tells_no_end(question: Question, missing: list[str], sentence: str) -> bool:
    """Whether the question asks when a thing ended, and the sentence gives only one date.

    A lone date is more often when it began.
    """
    wants_end = question.wanted is Wanted.TIME and "end" in missing
    return wants_end and not _PERIOD.search(sentence)


def _is_other_figure(question: Question, sentence: str) -> bool:
    """Whether the sentence measures something else, or tells only how things once were."""
    if question.wanted not in (Wanted.COUNT, Wanted.MEASURE) or not _PRESENT.search(question.text):
        return False
    is_past = bool(_PAST.search(sentence)) and not _PRESENT.search(sentence)
    is_journey = question.auxiliary == "is" and "It takes" in sentence
    return is_past or is_journey or not terms.names_dimension(question, sentence)


def _is_other_contest(question: Question, clue: Clue) -> bool:
    asked = question.text.lower()
    if not (contest := _CONTEST.search(asked)):
        return False
    titles = _titles(contest[1], clue.sentence)
    return bool(titles) and not any(_is_title_asked_for(each, contest, clue) for each in titles)


def _titles(rank: str, sentence: str) -> list[re.Match[str]]:
    """Each use of a superlative, as in "second largest lake in Africa".

    The groups are any "second" before it, any possessor, and the words after it.
    """
    ranks = "|".join(map(re.escape, terms.alike(rank)))
    pattern = rf"(?:({_RUNNER_UP})|(\w+)'s )?\b(?:{ranks})\b,?[ -]?(?:and \w+ )?([^,;.(]*)"
    return list(re.finditer(pattern, sentence, re.IGNORECASE))


def _is_title_asked_for(title: re.Match[str], contest: re.Match[str], clue: Clue) -> bool:
    runner_up, holder, rest = title.groups("")
    # "The longest river in France" is not the longest river.
    limits = {name_key(word) for word in (holder, *_REGION.findall(rest)[:1]) if word} - _EVERYWHERE
    is_open = not set(terms.words_of(contest[3])) - terms.FUNCTION_WORDS - _EVERYWHERE
    if runner_up or (limits and is_open and not limits <= set(terms.words_of(contest.string))):
        return False
    # Nor is "the largest fish family" a fish, or "a second term" a president.
    nouns = "|".join(map(re.escape, terms.alike(contest[2])))
    if not can_be(contest[2], "NN") or not re.search(rf"(?i)\b(?:{nouns})\b", clue.sentence):
        return True
    noun = re.match(rf"(?i)(?:[\w-]+ ){{0,3}}?(?:{nouns})s?\b", rest)
    return bool(noun and not answers.is_modifier(rest[noun.end() :]))
