"""The little grammar that turns facts into sentences."""

import re
from collections.abc import Sequence


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def with_article(noun: str) -> str:
    """By sound, not by letter: "an owl", "a ewe", "an heir"."""
    vowel = re.match(
        r"(?!eu|ew|uni|us[eu]|ut[aei]|ur[aiu]|uk|one\b)[aeiou]|h(our|eir|on[eo])", noun.lower()
    )
    return f"{'an' if vowel else 'a'} {noun}"


def listed(items: Sequence[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last
