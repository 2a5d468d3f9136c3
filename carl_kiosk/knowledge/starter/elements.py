"""The chemical elements, from the periodictable package."""

from collections.abc import Iterator

import periodictable

from carl_kiosk.core.facts import Source
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.almanac import Kind, Thing
from carl_kiosk.knowledge.passage import Article

# The table last changed when elements 113 to 118 were named.
_SOURCE = Source("The periodic table", as_of="2016")
_SPELLINGS = {
    "Al": ("aluminium", "aluminum"),
    "Cs": ("caesium", "cesium"),
    "S": ("sulfur", "sulphur"),
}


def things() -> Iterator[Thing]:
    for element in periodictable.elements:
        if element.number:  # Number 0 is the package's entry for the neutron.
            name, *aliases = _SPELLINGS.get(element.symbol, (element.name,))
            facts = {"symbol": [element.symbol], "number": [str(element.number)]}
            yield Thing(Kind.ELEMENT, name, _SOURCE, tuple(aliases), facts)


def articles() -> Iterator[Article]:
    for element in things():
        title = capitalised(element.name)
        text = (
            f"{title} is a chemical element. "
            f"The chemical symbol for {element.name} is {element.one('symbol')}. "
            f"The atomic number of {element.name} is {element.one('number')}."
        )
        yield Article(title, text, _SOURCE, element.aliases)
