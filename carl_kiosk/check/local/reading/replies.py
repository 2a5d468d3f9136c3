"""Whether two answers to one question say the same, and whether both can be right."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from carl_kiosk.check.local.namesakes import is_of_a_life
from carl_kiosk.check.local.reading import kinds, terms
from carl_kiosk.english.inflection import lemmas
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.precision import Hedge, hedge_in, is_right_as_spoken
from carl_kiosk.english.questions import Question, Wanted, word_set
from carl_kiosk.knowledge.likeness import sound
from carl_kiosk.knowledge.passage import Passage

_NUMERIC = (Wanted.TIME, Wanted.COUNT, Wanted.MEASURE)
#: Within the first, two figures are the same answer. Beyond the second, one of them is wrong.
_ROUNDING, _FAR_OFF = 0.1, 0.2
_COUNTABLE = 100
#: Out of 100. A name this much like another was probably misheard.
_LIKENESS = 75
#: Many people star in a film, but a second name for one of these is a rival.
_SOLE_DEEDS = word_set("write direct paint compose sculpt shoot assassinate discover first")
#: One thing is in only one of these, or is the only one to be the largest or the first.
_SOLE_KINDS = word_set("planet continent ocean organ")
_SOLE = re.compile(r"\b(?:\w{3,}est|first|born|die|capital)\b")
_UNSURE = re.compile(
    r"\b(?:not|no|or|before|after|than|between|over|under|least)\b|n't", re.IGNORECASE
)
_HEDGES = re.compile(
    r"\b(?:I (?:think|reckon|believe)|(?:it|that)(?:'s| is| was)|(?:is|was)n't it|maybe|probably"
    r"|surely)\b",
    re.IGNORECASE,
)
_FIGURE = r"\d+(?:\.\d+)?"
_QUANTITY = re.compile(rf"({_FIGURE})(?:(?: to | or | and |[-–])({_FIGURE}))?[ -]?([a-zA-Z/]*)")
_SIZES: dict[str, dict[str, float]] = {
    "length": {
        "m metre meter": 1,
        "km kilometre kilometer": 1000,
        "cm centimetre centimeter": 0.01,
        "mi mile": 1609.344,
        "ft foot feet": 0.3048,
        "yd yard": 0.9144,
    },
    "mass": {"kg kilo kilogram": 1, "lb pound": 0.4536, "ton tonne": 1000},
    "time": {"minute": 1, "hour": 60, "day": 1440, "week": 10080, "month": 43830, "year": 525960},
}
#: What each unit measures, and its size in the first unit of that sort.
_UNITS = {
    name: (sort, size)
    for sort, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}


def bare(reply: str) -> str:
    """The "Austen" of "It was Austen, I think"."""
    return _HEDGES.sub("", reply).strip(" ,.!?")


def is_unsure(said: str) -> bool:
    """Whether a reply denies, bounds or offers a choice, and so commits to no one answer."""
    return bool(_UNSURE.search(said))


def is_mentioned(said: str, text: str) -> bool:
    words = terms.words_of(to_digits(said))
    figures = [word for word in words if word.isdigit()]
    return not set(figures or words[-1:]).isdisjoint(terms.words_of(to_digits(text)))


def agree(question: Question, said: str, read: str) -> bool:
    if question.wanted in _NUMERIC:
        return said == read or _same_number(question, said, read) is True
    asked = terms.meanings(question.text) | terms.FUNCTION_WORDS
    ours, theirs = (
        [word for word in terms.words_of(text) if word not in asked] for text in (said, read)
    )
    fewer, more = sorted((ours, theirs), key=len)
    return bool(fewer) and all(any(_alike(word, other) for other in more) for word in fewer)


def is_right(question: Question, said: str, read: str, sentence: str) -> bool:
    """Whether a reply that agrees with what was `read` in the sentence is right in every part."""
    if question.wanted in (Wanted.COUNT, Wanted.MEASURE) and said != read:
        figures = _figures(question, said, read)
        if not figures:
            return False
        values, truth = figures
        is_count = question.wanted is Wanted.COUNT and truth <= _COUNTABLE
        return min(values) <= truth <= max(values) or any(
            is_right_as_spoken(value, truth, hedge_in(said), is_count=is_count) for value in values
        )
    known = {*_words(sentence), *_words(read), *_words(question.text), *terms.FUNCTION_WORDS}
    # A name may be spelt another way, as long as it sounds the same.
    sounds = set(filter(None, map(sound, filter(str.isalpha, _words(read)))))
    return all(
        lemmas(word) & known or hedge_in(word) is Hedge.ABOUT or sound(word) in sounds
        for word in _words(said)
    )


def is_near(question: Question, said: str, read: str) -> bool:
    """Whether two figures measure the same, and are too close for either to be wrong."""
    is_figure = question.wanted is not Wanted.TIME and _figures(question, said, read)
    return bool(is_figure) and not differ(question, said, read)


def differ(question: Question, said: str, read: str) -> bool:
    """Whether two dates or figures cannot both be right."""
    return _same_number(question, said, read) is False


def are_rivals(
    question: Question,
    said: str,
    about_said: Sequence[Passage],
    read: str,
    about_read: Sequence[Passage],
) -> bool:
    """Whether two names cannot both be right, given the openings of the articles on each.

    "In Africa" and "in Mali" differ, and are no rivals. Nor are Mark Twain and Samuel Clemens.
    """
    kind = kinds.sought(question)
    if kind == "person":
        is_sole = not _SOLE_DEEDS.isdisjoint(terms.meanings(question.text))
    else:
        is_sole = kind in _SOLE_KINDS or bool(kind != "place" and _SOLE.search(question.text))
    if not (kind and is_sole and about_said and kinds.is_of_kind(kind, said, about_said)):
        return False
    if kind != "person" and not kinds.is_of_kind(kind, read, about_read):
        return False
    return not (is_mentioned(read, _all_of(about_said)) or is_mentioned(said, _all_of(about_read)))


def _words(text: str) -> list[str]:
    return terms.words_of(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", to_digits(text)))


def _all_of(openings: Sequence[Passage]) -> str:
    return " ".join(" ".join((each.title, *each.aliases, each.text)) for each in openings)


def _alike(word: str, other: str) -> bool:
    return bool(lemmas(word) & lemmas(other)) or fuzz.ratio(word, other) >= _LIKENESS


def _same_number(question: Question, said: str, read: str) -> bool | None:
    """Whether two figures agree. None if they cannot be compared, or are only a little apart."""
    if question.wanted is Wanted.TIME:
        return _same_year(question, to_digits(said), to_digits(read))
    if not (figures := _figures(question, said, read)):
        return None
    values, nearest = figures
    gap = abs(values[0] - nearest)
    if question.wanted is Wanted.COUNT and nearest <= _COUNTABLE and read[:1].isalnum():
        is_rough = re.match(r"(?i)about|around|approx|over|near|rough|up to|more|at least", read)
        return gap == 0 or (None if is_rough else False)
    return gap <= _ROUNDING * nearest or (None if gap <= _FAR_OFF * nearest else False)


def _figures(question: Question, said: str, read: str) -> tuple[list[float], float] | None:
    """The figure or the range that was said, and the nearest that was read, in the same unit."""
    ours, theirs = (_QUANTITY.findall(to_digits(text)) for text in (said, read))
    if not (ours and theirs) or (len(ours) > 1 and "(" not in said) or "pairs" in said + read:
        return None
    (*spoken, our_unit), (low, high, unit) = ours[0], theirs[0]
    factor = _factor(our_unit, unit) if question.wanted is Wanted.MEASURE else 1
    if factor is None:
        return None
    values = [float(each) for each in spoken if each]
    return values, min(max(values[0], float(low) / factor), float(high or low) / factor)


def _same_year(question: Question, said: str, read: str) -> bool | None:
    ours, theirs = (set(re.findall(r"\b\d{4}\b", text)) for text in (said, read))
    if ours & theirs:
        return True
    is_rough = re.search(r"(?i)\b(?:about|around|circa|c|ago|ish)\b", f"{said} {read}")
    if is_rough or is_of_a_life(question.text):
        return None
    return False if len(ours) == len(theirs) == 1 else None


def _factor(unit: str, other: str) -> float | None:
    """How many of the other unit make one of this."""
    ours, theirs = (_UNITS.get(each.lower().removesuffix("s")) for each in (unit, other))
    return ours[1] / theirs[1] if ours and theirs and ours[0] == theirs[0] else None
