"""The longest rivers and the largest islands and lakes, from the World Factbook's lists."""

import re
from collections.abc import Iterator

from carl_kiosk.knowledge.almanac import Kind, Thing
from carl_kiosk.knowledge.starter import factbook

_RIVERS = "Major rivers (by length in km)"
_NAME = r"[A-Z][A-Za-z /-]+?"
#: "Nile (Africa) 6,650 km"
_RANKED = re.compile(rf"({_NAME})(?: \(([^)]*)\))? ([\d,]+) (?:sq )?km")
#: "Donau (Danube) river source (shared with Austria) - 2,888 km", where English is in brackets.
_OF_A_COUNTRY = re.compile(
    rf"(?:^|; )(?:[^;(]+ \()?({_NAME})(?:\)| river| \([a-z]|(?= -))[^;]*?- ([\d,]+) km"
)


def things() -> Iterator[Thing]:
    yield from _rivers()
    for kind, field in ((Kind.ISLAND, "Area - rankings"), (Kind.LAKE, "Major lakes (area sq km)")):
        for name, _, area in _top_ten(kind, field):
            title = f"the {name}" if name.endswith(" Sea") else name
            yield Thing(kind, title, factbook.SOURCE, facts={"area_km2": [_figure(area)]})


def _rivers() -> Iterator[Thing]:
    rivers = {
        name: {"length_km": [_figure(length)], "continent": [continent]}
        for name, continent, length in _top_ten(Kind.RIVER, _RIVERS)
    }
    for text in factbook.geography(_RIVERS).values():
        for name, length in _OF_A_COUNTRY.findall(text):
            if not any(name in ranked.split("/") for ranked in rivers):
                rivers[name] = {"length_km": [_figure(length)]}
    for names, facts in rivers.items():
        name, *others = re.sub(r"^River | River$", "", names).split("/")
        aliases = (
            *others,
            *(form for n in (name, *others) for form in (f"{n} River", f"River {n}")),
        )
        yield Thing(Kind.RIVER, f"the {name}", factbook.SOURCE, aliases, facts)


def _top_ten(kind: Kind, field: str) -> list[tuple[str, str, str]]:
    text = factbook.geography(field)[factbook.WORLD]
    row = re.search(rf"top ten [a-z ]+ {kind}s: *(.+)", text)
    return _RANKED.findall(row[1]) if row else []


def _figure(text: str) -> str:
    return text.replace(",", "")
