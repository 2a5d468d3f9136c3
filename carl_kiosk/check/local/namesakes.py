"""Guards against correcting a year that is right for a namesake whom the sources lack."""

import re

#: In years.
_LONGEST_SLIP = 15


def is_of_a_life(text: str) -> bool:
    """Whether the text is about a birth or a death, whose year is never corrected.

    Two Winston Churchills were born three years apart.
    """
    return bool(re.search(r"\b(?:born|died?)\b", text))


def is_far_off(said: float, known: float) -> bool:
    """Whether a year is likelier to be a namesake's than a slip."""
    return abs(said - known) > _LONGEST_SLIP
