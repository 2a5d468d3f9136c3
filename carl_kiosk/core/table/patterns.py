"""The notation in which the guards list their words."""

import re


def any_of(forms: str) -> re.Pattern[str]:
    """Alternatives with spaces between. `_` stands for a space, and `*` for any ending."""
    words = "|".join(forms.split()).replace("_", r"[\s-]?").replace("*", r"\w*")
    return re.compile(rf"(?<!\w)(?:{words})(?!\w)", re.IGNORECASE)
