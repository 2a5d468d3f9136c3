"""Holding a language model's sentence to the words that it was given."""

import re

from rapidfuzz import fuzz, process

from carl_kiosk.english.faithful import DENIAL
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import WORD, is_english, sentences, unaccented

_FIGURE = re.compile(r"\d+(?:\.\d+)?")
#: How alike two spellings of a name are. "Austria" and "Australia" score 88.
_SAME_NAME = 89
#: What is denied ends where the next clause begins.
_NEXT_CLAUSE = re.compile(r" (?:and|but|because|which|while|although|so)\b.*")
#: How the prompts refer to their evidence, and the brackets of their JSON.
_PROMPTS_OWN = re.compile(r"(?i:\bpassage(?=s?\b))|\bE\d+\b|[{}]")


def speaks_of_prompt(text: str, given: str) -> bool:
    """As in "the passage says", unless what was `given` is itself about a passage."""
    return any(word.lower() not in given.lower() for word in _PROMPTS_OWN.findall(text))


def added_names(text: str, given: str) -> set[str]:
    """The text's names that `given` lacks, in any spelling."""
    known, known_stems = set(WORD.findall(unaccented(given).casefold())), stems(given)
    names = []
    for sentence in sentences(unaccented(text)):
        first, *rest = WORD.findall(sentence) or [""]
        # Any word has a capital when it opens a sentence, and only English ones can be looked up.
        opens_with_name = is_mostly_english(sentence) and not is_english(first)
        names += [word for word in (first * opens_with_name, *rest) if word[:1].isupper()]
    return {
        name
        for name in names
        if not stems(name) <= known_stems
        and not process.extractOne(name.lower(), known, scorer=fuzz.ratio, score_cutoff=_SAME_NAME)
    }


def added_figures(text: str, given: str) -> set[float]:
    """The text's figures that `given` lacks, whether in words or in digits."""
    return _figures(to_digits(text)) - _figures(f"{given} {to_digits(given)}")


def is_mostly_english(text: str) -> bool:
    """By its words in lower case, which are not names. The dictionary has no numbers."""
    words = [word for word in WORD.findall(to_digits(text)) if word.islower()]
    return 3 * sum(map(is_english, words)) >= 2 * len(words)


def denies_alike(text: str, source: str) -> bool:
    """Whether the two deny the same thing, or neither denies anything that the text says."""
    ours, theirs = _denied(text), _denied(source)
    return bool(ours & theirs) if ours else stems(text).isdisjoint(theirs)


def _figures(text: str) -> set[float]:
    return set(map(float, _FIGURE.findall(re.sub(r"(?<=\d),(?=\d{3})", "", text))))


def _denied(text: str) -> frozenset[str]:
    return stems(" ".join(_NEXT_CLAUSE.sub("", each) for each in DENIAL.findall(text)))
