"""From a sentence, however it was written down, to the plain words that code reads."""

import re
from collections.abc import Iterator
from functools import cache

from carl_kiosk.english.grammar import Parser
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.phrasings import Grammar, read_grammar
from carl_kiosk.english.words import tokens

#: Beyond these, it is no sum and no look-up.
_MOST_CHARACTERS, _MOST_WORDS = 300, 40
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_CLITICS = (
    (r"’|′", "'"),
    (r"\b(what|where|who|when|it|that|there)'?s\b(?! got)", r"\1 is"),
    (r"'s got\b|\b(?:has|have) got\b", " has"),
    (r"\b(is|are|was|does|do|did|has|have)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"'d\b|'ll\b", " will"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"(?<=\d)'s\b", "s"),
    (r"'s\b|(?<=s)'(?= )", " 's"),
)
_SIGNS = (
    (r"[“”″]", '"'),
    (r"(\d) ?' ?(\d+)(?:\"|'')?", r"\1 feet \2 inches"),
    (r"'(?!s\b)|‘|(?<=\b[a-z])\.(?=[a-z]\b)", ""),
    (r"\bper cent\b|%", " percent "),
    (r"(?<=[a-z])/(?=[a-z])", " per "),
    (r"(?<=\d) ?– ?(?=\d)", "-"),
    (r"(?<=[a-z])-(?=\w)|(?<=\d)-(?=[a-z])", " "),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<!\w)-(?= ?[\d£$€(])|−", " minus "),
    (r"°", " degrees "),
    (r"\b(k?m)2\b", r"\1²"),
)
_YES_OR_NO = re.compile(r"\b(?:no|nope|nah|yes|yeah|yep)[,.!] (?=\w)", re.IGNORECASE)


def plain_words(text: str) -> tuple[str, ...]:
    """In lower case, with numbers in digits and one spelling of each sign."""
    # Only its case tells a gigabit from a gigabyte.
    text = re.sub(r"(?<![a-zA-Z])([KMGT])b\b", r"\1bit", text).lower()
    text = re.sub(r"([£$€][\d.,]+) ?(k|m|bn)\b", lambda m: f"{m[1]} {_SCALES[m[2]]}", text)
    return tokens(_respelt(to_digits(_respelt(text, _CLITICS)), _SIGNS))


def essential_words(sentence: str) -> tuple[str, ...]:
    """The plain words, without the asides that change no meaning. Empty if it is too long."""
    if len(sentence) > _MOST_CHARACTERS:
        return ()
    words = plain_words(_YES_OR_NO.sub("", sentence))
    words = tuple(word for word in words if not Parser(_asides(), [word]).whole("padding"))
    parser, end = Parser(_asides(), words), len(words)
    start = max(parser.starting("opening", 0), default=0)
    closings = (at for at in range(start + 1, end) if end in parser.starting("closing", at))
    return words[start : next(closings, end)] if end <= _MOST_WORDS else ()


def as_statements(question: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """What "Is a mile two kilometres?" may assert: its verb is tried after each word in turn."""
    verb, words = question[:1], question[2:] if question[1:2] == ("not",) else question[1:]
    if verb in (("do",), ("does",)):
        yield words
    elif verb in (("is",), ("are",), ("was",), ("has",)):
        yield from (words[:at] + verb + words[at:] for at in range(1, len(words)))


@cache
def _asides() -> Grammar:
    return read_grammar({"asides": {}})


def _respelt(text: str, respellings: tuple[tuple[str, str], ...]) -> str:
    for pattern, spelling in respellings:
        text = re.sub(pattern, spelling, text)
    return text
