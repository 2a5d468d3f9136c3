"""From a sentence, however it was written down, to the plain words that code reads."""

import re

from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import tokens

_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_RESPELLINGS = (
    (r"’|′", "'"),
    (r"[“”″]", '"'),
    (r"(\d) ?' ?(\d+)(?:\"|'')?", r"\1 feet \2 inches"),
    (r"'", ""),
    (r"\bu\.([sk])\b\.?", r"u\1"),
    (r"\bb\.c\b\.?(?:e\.)?|\bbce\b", "bc"),
    (r"\bper cent\b|%", " percent "),
    (r"(?<=[a-z])/(?=[a-z])", " per "),
    (r"(?<=\d) ?– ?(?=\d)", "-"),
    (r"(?<=[a-z])-(?=\w)|(?<=\d)-(?=[a-z])", " "),
    (r"(?<![\w.])\.(?=\d)", "0."),
    (r"(?<!\w)[-−]|(?<=\d)−", " minus "),
    (r"°", " degrees "),
    (r"\b(k?m)2\b", r"\1²"),
    (r"(?<=met)er(?=s?\b)|(?<=\blit)er(?=s?\b)|(?<=[il]lit)er(?=s?\b)", "re"),
)


def plain_words(text: str) -> tuple[str, ...]:
    """In lower case, with numbers in digits and one spelling of each sign."""
    text = re.sub(r"([£$€][\d.,]+) ?(k|m|bn)\b", lambda m: f"{m[1]} {_SCALES[m[2]]}", text.lower())
    text = to_digits(text)
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    return tokens(text)
