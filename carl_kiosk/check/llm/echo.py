"""Telling a correction from a sentence that only says the given answer again."""

import re
from string import ascii_letters, digits

from carl_kiosk.english.numbers import to_digits

_EMPTY_WORDS = re.compile(r"an?|the|is|are|was|were|do|does|did|ha(?:s|ve|d)|of|in|it|s|yes|indeed")
_COPULA = re.compile(r" (?:is|are|was|were) ")
_ASKS_OF = re.compile(r"\b(?:true that|whether|if)$")
_CONTRAST = re.compile(r"\b(?:not|no|never|but|only|though|although|except|while|than)\b|n['’]t")


def may_echo(start: str, question: str, answer: str) -> bool:
    """Whether a sentence that begins so has yet to say anything that the table did not."""
    whole_words = _words(start.rstrip(ascii_letters + digits))
    is_all_said = set(whole_words) <= set(_words(f"{question} {answer}"))
    return is_all_said or echoes(start, question, answer)


def echoes(sentence: str, question: str, answer: str) -> bool:
    """Whether the sentence gives the same answer, with at most an afterthought."""
    given, asked = _words(answer), _words(question)
    if _words(sentence) == given:
        return True
    main, _, afterthought = sentence.partition(", ")
    words = _words(main)
    if not given or _CONTRAST.search(afterthought) or not set(words) <= {*given, *asked}:
        return False
    # "Venus is bigger than Mars" holds the reply "Mars", as it would hold the other choice.
    if set(given) <= set(asked) and len(given) < len(words):
        return False
    # Order matters: the Earth orbits the Sun. Only the two sides of "is" can change places.
    turned = _words(" ".join(reversed(_COPULA.split(main, maxsplit=1))))
    return _holds_in_order(words, given) or _holds_in_order(turned, given)


def repeats(sentence: str, answer: str) -> bool:
    """Whether the sentence is a stretch of what was said, as after "repeat after me"."""
    return f" {' '.join(_words(sentence))} " in f" {' '.join(_words(answer))} "


def is_dictated(start: str, question: str) -> bool:
    """Whether a sentence, so far, stands word for word in a question that does not ask of it."""
    words, asked = (" ".join(re.findall(r"\w+", text.casefold())) for text in (start, question))
    before, found, _ = f" {asked}".partition(f" {words}")
    return bool(found) and words != asked and not _ASKS_OF.search(before)


def _holds_in_order(words: list[str], wanted: list[str]) -> bool:
    remaining = iter(words)
    return all(word in remaining for word in wanted)


def _words(text: str) -> list[str]:
    words = re.findall(r"(?<!\w)[-−]?\d+(?:\.\d+)?|[^\W_]+", to_digits(text).casefold())
    return [word for word in words if not _EMPTY_WORDS.fullmatch(word)]
