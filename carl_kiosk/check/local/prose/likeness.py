"""Whether two answers say the same, and the words that narrow what a sentence is about."""

import re

from rapidfuzz import fuzz

from carl_kiosk.english.figures import Closeness, compare
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.numbers import to_digits

#: Out of 100. A word this much like another was probably misheard, or is its adjective.
_ALIKE = 80
#: A sentence that has one of these, where the question has none, may be about something else.
_QUALIFIER = re.compile(
    r"\b(?:first|second|third|fourth|the last|only|most|once|former|formerly|previously|until|some"
    r"|one of|not|never|except|believed|claimed|thought|alleged)\b"
)
#: With one of these it is: what holds of a baby or in a myth does not hold outright.
_NARROWING = re.compile(
    r"\b(?:bab(?:y|ies)|newborns?|infants?|juveniles?|at birth|females?|males?|myths?"
    r"|misconception|hoax|(?:once|formerly) (?:believed|thought)|replica|remake|parody)\b"
)


def agree(question: str, one: str, other: str) -> bool:
    """Whether either answer has all that the other adds to the question."""
    if closeness := compared(question, one, other):
        return closeness is not Closeness.WRONG
    fewer, more = sorted((stems(each) - stems(question) for each in (one, other)), key=len)
    return bool(fewer) and all(any(fuzz.ratio(a, b) >= _ALIKE for b in more) for a in fewer)


def counted(question: str) -> str:
    return " ".join(re.findall(r"(?i)\bhow many (\w+)", question)[:1])


def compared(question: str, said: str, found: str) -> Closeness | None:
    """To "How many miles?", a bare figure is so many miles, and so may be rounded."""
    unit = counted(question)
    return compare(*(f"{x} {unit}" if to_digits(x)[-1:].isdigit() else x for x in (said, found)))


def written_like(source: str, claim: str) -> str:
    """The verifier takes "twenty-eight" for 26, but not 28."""
    return to_digits(claim) if any(map(str.isdigit, source)) else claim


def qualifiers(text: str) -> set[str]:
    text = text.lower()
    superlatives = (word for word in re.findall(r"\w+est\b", text) if can_be(word, "JJS"))
    return {*superlatives, *_QUALIFIER.findall(text), *_NARROWING.findall(text)}


def is_narrower(sentence: str, question: str) -> bool:
    return bool(_NARROWING.search(sentence.lower()) and not _NARROWING.search(question.lower()))
