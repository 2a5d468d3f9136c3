"""The wording of a banner's source line."""

import re
from collections.abc import Iterable

from carl_kiosk.core.facts import Source
from carl_kiosk.screen.breaks import clusters
from carl_kiosk.screen.direction import bare, isolated
from carl_kiosk.screen.fit import ELLIPSIS

#: A page's title can run on, and must not push its date off the screen.
_MAX_NAME_CHARS = 48
#: Sources after the first are named only while the whole stays this short.
_MAX_CREDIT_CHARS = 64

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def credit(sources: Iterable[Source]) -> str:
    """Such as "Wikipedia, Nov 2022 · WordNet"."""
    named = list(dict.fromkeys(map(_dated, sources)))
    shown = named[:1]
    for name in named[1:]:
        if len(bare(" · ".join([*shown, name]))) > _MAX_CREDIT_CHARS:
            return f"{' · '.join(shown)} · {len(named) - len(shown)} more"
        shown.append(name)
    return " · ".join(shown)


def quoted(texts: Iterable[str]) -> str:
    return ", ".join(f"“{isolated(text)}”" for text in dict.fromkeys(texts))


def _dated(source: Source) -> str:
    name = source.name
    if len(name) > _MAX_NAME_CHARS:
        name = "".join(clusters(name[:_MAX_NAME_CHARS])[:-1]).rstrip() + ELLIPSIS
    # Isolated, or a right-to-left name would pull the day of the date to its other side.
    name = isolated(name)
    return f"{name}, {_date(source.as_of)}" if source.as_of else name


def _date(as_of: str) -> str:
    match = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?", as_of)
    if not match:
        return as_of
    year, month, day = match.groups()
    month_and_year = f"{_MONTHS[int(month) - 1]}\N{NO-BREAK SPACE}{year}"
    return f"{int(day)}\N{NO-BREAK SPACE}{month_and_year}" if day else month_and_year
