"""The words that say what a text is about, and how far another text has them."""

from carl_kiosk.core.caches import talk_cache
from carl_kiosk.english.inflection import can_be, is_in_dictionary, root
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import FUNCTION_WORDS, WORD, unaccented

#: Enough for "painted" to meet "painter".
_STEM_LETTERS = 5


def keywords(text: str) -> list[str]:
    """In lower case and in their order, each once."""
    words = WORD.findall(unaccented(text).casefold())
    return list(dict.fromkeys(word for word in words if word not in FUNCTION_WORDS))


@talk_cache(2_000)
def stems(text: str) -> frozenset[str]:
    """What stays of its keywords in any of their forms. Names and numbers stay whole."""
    return frozenset(map(_stem, keywords(to_digits(text))))


def overlap(text: str, within: str) -> float:
    """From 0 to 1, how many of the text's keywords the other has."""
    wanted = stems(text)
    return len(wanted & stems(within)) / max(len(wanted), 1)


def names_and_figures(text: str) -> frozenset[str]:
    """The stems that no other wording could do without."""
    first, *rest = WORD.findall(to_digits(text)) or [""]
    fixed = (word for word in rest if not (word.islower() and is_in_dictionary(word)))
    # An ordinary word has a capital when it opens the sentence.
    is_ordinary = can_be(first.lower(), "NNS", "JJ", "RB", "VBG", "VB")
    return stems(" ".join([*fixed, "" if is_ordinary else first]))


@talk_cache(20_000)
def _stem(word: str) -> str:
    return root(word)[:_STEM_LETTERS] if is_in_dictionary(word) else root(word)
