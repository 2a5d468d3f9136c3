"""No source lists everything of a name, so a year may be right for a namesake that it lacks."""

import re

#: In years.
_LONGEST_SLIP = 15


def is_of_a_life(text: str) -> bool:
    """Such a year is never corrected: two Winston Churchills were born three years apart."""
    return bool(re.search(r"\b(?:born|died?)\b", text))


def is_far_off(said: float, known: float) -> bool:
    """Whether a year is likelier to be a namesake's than a slip."""
    return abs(said - known) > _LONGEST_SLIP
