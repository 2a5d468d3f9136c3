"""Short answers: where one stands in its sentence, and whether it is of the type asked for."""

import re

from carl_kiosk.check.local.reading import terms
from carl_kiosk.english.inflection import can_be, lemmas
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.questions import BE, PREPOSITIONS, Question, Wanted, word_set
from carl_kiosk.models.reader import Span

_MAX_ANSWER_WORDS = 14
_REACH_WORDS = 6
_DATE = re.compile(
    r"\b\d{3,4}s?\b|\b\d+ (?:BCE?|AD|CE)\b|\bcentury\b|years ago\b|\b(?:January|February|March|"
    r"April|May|June|July|August|September|October|November|December)\b"
)
_LENGTH = r"(?:kilo|centi|milli)?met(?:er|re)s?|[kcm]?m|miles?|mi|f[eo]+t|ft|inch(?:es)?|yards?"
_DURATION = r"(?:second|minute|hour|day|week|month|year|decade)s?|centuries"
_UNITS = {
    **dict.fromkeys(("high", "tall", "deep", "wide", "thick"), _LENGTH),
    "far": f"{_LENGTH}|light.years?",
    "long": f"{_LENGTH}|{_DURATION}",
    "heavy": r"(?:kilo)?grams?|k?g|pounds?|lbs?|tons?|tonnes?|ounces?",
    "fast": r"per|mph|km/h|k?m/s|knots",
    "hot": r"degrees|[CFK]",
    "cold": r"degrees|[CFK]",
    "old": r"years?|months?|^\d\d?$",
}
_COLOURS = word_set(
    "red orange yellow green blue purple violet indigo pink brown black white grey gray gold "
    "golden silver crimson scarlet maroon turquoise cream tan amber colourless colorless"
)
_HEDGE = r"(?:(?:about|around|approximately|over|nearly|roughly|up to|more than|at least) )?"
_NUMBER = (
    r"(?:\d(?:[\d,.]*\d)?|(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:thir|four|fif|six|seven"
    r"|eigh|nine)teen|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
)
_TO = r"(?: or | to |\s?[-–]\s?)"
_RANGE_AFTER = re.compile(rf"{_TO}{_NUMBER}")
_RANGE_BEFORE = re.compile(rf"\b(?:{_NUMBER}{_TO}|between {_NUMBER} and )$")
_COUNT = re.compile(
    rf"{_HEDGE}(?:between {_NUMBER} and )?{_NUMBER}(?:{_TO}{_NUMBER})?"
    r"(?: (?:hundred|thousand|[mbt]r?illion))*(?: pairs of)?",
    re.IGNORECASE,
)
_YEARS = re.compile(r"\b(\d{4})(?: to | and |\s?[-–]\s?)(\d{4})\b")
_EDGE = re.compile(r"\b(?:(?P<start>start|begin|break out)|end|finish)\?")
#: "The second highest, after Everest" does not answer with Everest.
_COMPARED = re.compile(r"\b(?:after|behind|than|unlike|except|not) (?:the )?(?:[A-Z]\w+ )*$")
_YEAR = re.compile(r"\b\d{1,4} (?:BCE?|AD|CE)\b|\b\d{3,4}\b")


def may_hold_answer(question: Question, sentence: str) -> bool:
    """A cheap look for a date or a figure, where the question wants one."""
    if question.wanted is Wanted.TIME:
        return bool(_DATE.search(sentence))
    if question.wanted in (Wanted.COUNT, Wanted.MEASURE):
        return bool(re.search(r"\d", to_digits(sentence)))
    return True


def phrase(question: Question, span: Span, text: str) -> str | None:
    """The span as it should be said, or None if it is no whole answer of the type asked for."""
    before, after = text[: span.start], text[span.end :]
    if before[-1:].isalnum() or re.match(r"\w|[.,]\d", after) or re.search(r"\d[.,]$", before):
        return None
    answer = span.text.strip(" ,.;:")
    if question.wanted in (Wanted.COUNT, Wanted.MEASURE):
        answer = _quantity(question, answer, before, after)
        if question.wanted is Wanted.COUNT and not _counts(question, span, text):
            return None
    elif question.wanted is Wanted.TIME:
        answer = _date(question, answer, before, after)
    else:
        answer = _thing(question, answer, before, after)
    if answer.count("(") != answer.count(")"):
        answer = answer.partition("(")[0].partition(")")[0].strip()
    if answer.count('"') % 2:
        answer = answer.replace('"', "")
    return answer if answer and ":" not in answer and _fits(question, answer) else None


def _quantity(question: Question, answer: str, before: str, after: str) -> str:
    """The answer widened to take in its whole range, its "about" and its unit."""
    if start := _RANGE_BEFORE.search(before):
        answer, before = start[0] + answer, before[: start.start()]
    if end := _RANGE_AFTER.match(after):
        answer, after = answer + end[0], after[end.end() :]
    if hedge := re.search(rf"\b{_HEDGE}$", before, re.IGNORECASE):
        answer = hedge[0].lower() + answer
    if question.wanted is Wanted.COUNT:
        scale = re.match(r" (?:hundred|thousand|[mb]illion)\b", after)
        figure = _COUNT.match(answer + (scale[0] if scale else ""))
        return figure[0] if figure else ""
    unit = re.match(rf" (?:{_UNITS.get(question.dimension, _LENGTH)})\b", after)
    return answer + unit[0] if unit and answer[-1:].isdigit() else answer


def _date(question: Question, answer: str, before: str, after: str) -> str:
    if era := re.match(r",? \d{4}\b| (?:BCE?|AD|CE|years ago|ago)\b", after):
        answer += era[0]
    if (span := _YEARS.search(answer)) and (edge := _EDGE.search(question.text)):
        return span[1] if edge["start"] else span[2]
    if question.head == "year" and len(years := _YEAR.findall(answer)) == 1:
        return str(years[0])
    if start := re.search(r"\b(?:(?:between|from) \d+ (?:and|to)|around|about|the) $", before):
        answer = start[0] + answer
    return answer


def _thing(question: Question, answer: str, before: str, after: str) -> str:
    """The answer widened to take in the rest of its name or list, and its article."""
    if _COMPARED.search(before):
        return ""
    if question.head and (head := re.search(rf"(?i)\b{re.escape(question.head)} $", before)):
        answer, before = head[0] + answer, before[: head.start()]
    if answer[:1].isupper() and (rest := re.match(r"(?: [A-Z]\w+)+", after)):
        answer, after = answer + rest[0], after[rest.end() :]
    if question.wanted is Wanted.THING:
        more = re.match(r"(?:, [\w-]+)*,? (?:and|or) [\w-]+(?=[.,;)]|$)", after)
        answer += more[0] if more and not question.kind else ""
    if question.auxiliary in BE and "of" in question.clause and before.endswith(" by "):
        # "Raises the boiling point by 1 °C" does not give the boiling point.
        return answer if question.clause[-1] == "by" or question.wanted is Wanted.PERSON else ""
    article = re.search(r"\b(?:the|an?) $", before, re.IGNORECASE)
    return article[0].lower() + answer if article and not is_modifier(after) else answer


def is_modifier(after: str) -> bool:
    """Whether the words before this text only describe, like "Danish" in "a Danish author"."""
    following = re.match(r"'s|(?:-| )([a-z]+)", after)
    if following is None or not following[1]:
        return following is not None
    is_verb = following[1] in terms.FUNCTION_WORDS or can_be(following[1], "VBD", "VBZ", "VBN")
    return not is_verb and can_be(following[1], "NN", "NNS", "JJ")


def _counts(question: Question, span: Span, text: str) -> bool:
    """Whether it counts what was asked: "five types of bone" does not count bones."""
    before = text[: span.start]
    if re.search(rf"\bnumber of {re.escape(question.head)} (?:\w+ ){{0,4}}is $", before):
        return True
    figure = _COUNT.match(text, span.start)
    for word in text[figure.end() if figure else span.end :].split()[:_REACH_WORDS]:
        if terms.meanings(word) & terms.meanings(" ".join(question.kind)) - PREPOSITIONS:
            return True
        if word in PREPOSITIONS or to_digits(word)[0].isdigit():
            break
    return False


def _fits(question: Question, answer: str) -> bool:
    """Whether the answer is of the type asked for, and more than an echo of the question."""
    news = set(terms.words_of(answer)) - terms.FUNCTION_WORDS
    asked = terms.meanings(question.text)
    if all(lemmas(word) & asked for word in news) or len(answer.split()) > _MAX_ANSWER_WORDS:
        return False
    figures = to_digits(answer)
    has_figure = bool(re.search(r"\d", figures))
    match question.wanted:
        case Wanted.PERSON:
            return answer.split()[-1][0].isupper() and not has_figure
        case Wanted.TIME if question.opening == "when" and question.auxiliary in ("is", "does"):
            # What happens every year does not happen in 1789.
            return bool(_DATE.search(figures)) and not re.search(r"\d{3}", figures)
        case Wanted.TIME:
            return bool(_DATE.search(figures))
        case Wanted.PLACE:
            return not has_figure
        case Wanted.COUNT:
            return has_figure
        case Wanted.MEASURE:
            units = _UNITS.get(question.dimension, "[a-z]{2,}")
            return has_figure and bool(re.search(rf"(?<![a-zA-Z])(?:{units})\b", figures))
        case Wanted.THING if question.head in ("colour", "color"):
            return not _COLOURS.isdisjoint(news)
        case Wanted.THING:
            return answer.lower() not in ("he", "she", "they", "this")
