"""The wording of a banner's source line."""

import re
from collections.abc import Iterable

from carl_kiosk.core.facts import Source
from carl_kiosk.core.wording import Phrase, changed, counted, glossary, joined
from carl_kiosk.screen.breaks import clusters
from carl_kiosk.screen.direction import bare, isolated
from carl_kiosk.screen.fit import ELLIPSIS

#: A page's title can run on, and must not push its date off the screen.
_MAX_NAME_CHARS = 48
#: Sources after the first are named only while the whole stays this short.
_MAX_CREDIT_CHARS = 64

_MONTHS = (
    *(Phrase("Jan"), Phrase("Feb"), Phrase("Mar"), Phrase("Apr"), Phrase("May"), Phrase("Jun")),
    *(Phrase("Jul"), Phrase("Aug"), Phrase("Sep"), Phrase("Oct"), Phrase("Nov"), Phrase("Dec")),
)
#: The sources that Carl itself names. They come out of its store as plain text.
_own = glossary(
    Phrase("Calculated"),
    Phrase("Carl's clock"),
    Phrase("Carl's dictionary"),
    Phrase("Carl's own tables (model-written)"),
    Phrase("The periodic table"),
)


def credit(sources: Iterable[Source]) -> str:
    """Such as "Wikipedia, Nov 2022 · WordNet"."""
    named = list(dict.fromkeys(map(_dated, sources)))
    shown = named[:1]
    for name in named[1:]:
        if len(bare(" · ".join([*shown, name]))) > _MAX_CREDIT_CHARS:
            shown.append(counted("{n} more", "{n} more", len(named) - len(shown)))
            break
        shown.append(name)
    return joined(*shown, by=" · ")


def quoted(texts: Iterable[str]) -> str:
    quotations = (Phrase("“{words}”", words=isolated(text)) for text in dict.fromkeys(texts))
    return joined(*quotations, by=", ")


def _dated(source: Source) -> str:
    name = changed(_own(source.name), _shortened)
    return joined(name, _date(source.as_of or ""), by=", ")


def _shortened(name: str) -> str:
    if len(name) > _MAX_NAME_CHARS:
        name = "".join(clusters(name[:_MAX_NAME_CHARS])[:-1]).rstrip() + ELLIPSIS
    # Isolated, or a right-to-left name would pull the day of the date to its other side.
    return isolated(name)


def _date(as_of: str) -> str:
    match = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?", as_of)
    if not match:
        return as_of
    year, month, day = match.groups()
    date = joined(_MONTHS[int(month) - 1], year)
    if day:
        date = Phrase("{day} {month_and_year}", day=int(day), month_and_year=date)
    return changed(date, lambda words: words.replace(" ", "\N{NO-BREAK SPACE}"))
