"""The almanac: named things and their structured facts, in an SQLite file."""

import json
import re
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from carl_kiosk.core.facts import Source
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.passage import name_key
from carl_kiosk.knowledge.store import reading

_SCHEMA = (
    "CREATE TABLE sources (number INTEGER PRIMARY KEY, name TEXT, url TEXT, as_of TEXT)",
    """CREATE TABLE things (
        number INTEGER PRIMARY KEY, code TEXT, kind TEXT, name TEXT, fame INTEGER,
        source INTEGER, details TEXT)""",
    "CREATE INDEX things_by_code ON things (code) WHERE code IS NOT NULL",
    "CREATE INDEX things_by_kind ON things (kind, fame)",
    "CREATE TABLE thing_names (key TEXT, thing INTEGER, PRIMARY KEY (key, thing)) WITHOUT ROWID",
)
_SHORT_FORMS = {"saint": "st", "mount": "mt", "and": ""}

#: The last word of a relation's name may be its unit.
_UNITS = {"km": "km", "km2": "km²", "m": "m", "days": "days", "hours": "hours", "kelvin": "K"}


class Kind(StrEnum):
    CONTINENT = "continent"
    OCEAN = "ocean"
    COUNTRY = "country"
    #: Also a province, or a nation of the United Kingdom.
    STATE = "state"
    CITY = "city"
    #: A named place that stands in one spot, such as a tower, a ruin or a volcano.
    LANDMARK = "landmark"
    #: One that may cross borders, such as a river, a range or a desert.
    EXPANSE = "expanse"
    #: The highest point of a country.
    SUMMIT = "summit"
    #: These three hold only sizes. Where they are is a fact of the expanse of the same name.
    RIVER = "river"
    LAKE = "lake"
    ISLAND = "island"
    ELEMENT = "element"
    PLANET = "planet"
    DWARF_PLANET = "dwarf planet"
    PERSON = "person"
    WORD = "word"


@dataclass(frozen=True, slots=True)
class Row:
    """What a look-up read, for whoever wants to check it: "Mars (planet). Moons: 2."."""

    source: Source
    text: str
    #: The name of the thing that it is about.
    title: str | None = None

    def __add__(self, other: "Row") -> "Row":
        """Both rows, under the source of the first. Any other source is named."""
        credit = "" if other.source == self.source else f" From {other.source.name}."
        return Row(self.source, f"{self.text} {other.text}{credit}", self.title)


@dataclass(frozen=True, slots=True)
class Thing:
    kind: Kind
    #: As it stands in the middle of a sentence: "the Netherlands", "gold".
    name: str
    source: Source
    aliases: tuple[str, ...] = ()
    #: The values of each relation, such as {"capital": ["Amsterdam"]}.
    facts: Mapping[str, list[str]] = field(default_factory=dict)
    #: The relations that come from another source than the thing itself.
    credits: Mapping[str, Source] = field(default_factory=dict)
    #: How the facts of other things refer to it: "Europe", "NL", "US.TX".
    code: str | None = None
    #: Ranks namesakes. For places it is on the scale of a population.
    fame: int = 0

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    def all(self, relation: str) -> list[str]:
        return self.facts.get(relation, [])

    def one(self, relation: str) -> str | None:
        return next(iter(self.all(relation)), None)

    def source_of(self, relation: str) -> Source:
        return self.credits.get(relation, self.source)

    def row(self, *relations: str) -> Row:
        """Its name, its kind and its values for these relations, credited as the first is."""
        cells = [
            _cell(relation, values) for relation in relations if (values := self.all(relation))
        ]
        parts = (f"{bare(self.name)} ({self.kind})", *cells)
        text = " ".join(f"{capitalised(part).removesuffix('.')}." for part in parts)
        source = self.source_of(relations[0]) if relations else self.source
        return Row(source, text, bare(self.name))


def _cell(relation: str, values: list[str]) -> str:
    name, _, ending = relation.rpartition("_")
    if ending in _UNITS:
        relation, values = name, [f"{float(value):,.12g} {_UNITS[ending]}" for value in values]
    elif relation == "population":
        values = [f"{int(value):,}" for value in values]
    return f"{relation.replace('_', ' ')}: {', '.join(values)}"


def spelling(name: str) -> str:
    """What the ways to write a name share: "St. John's" and "saint johns" are both "stjohns"."""
    return "".join(_SHORT_FORMS.get(word, word) for word in name_key(name).split())


def bare(name: str) -> str:
    """A name without its article."""
    return re.sub(r"^[Tt]he ", "", name)


def write_things(connection: sqlite3.Connection, things: Iterable[Thing]) -> None:
    """Make the almanac in a database that has none. The caller commits."""
    for statement in _SCHEMA:
        connection.execute(statement)
    sources: dict[Source, int] = {}

    def cite(source: Source) -> int:
        return sources.setdefault(source, len(sources))

    for number, thing in enumerate(things):
        cited = {relation: cite(source) for relation, source in thing.credits.items()}
        details = json.dumps([thing.aliases, thing.facts, cited], separators=(",", ":"))
        connection.execute(
            "INSERT INTO things VALUES (?, ?, ?, ?, ?, ?, ?)",
            (number, thing.code, thing.kind, thing.name, thing.fame, cite(thing.source), details),
        )
        connection.executemany(
            "INSERT OR IGNORE INTO thing_names VALUES (?, ?)",
            [(key, number) for name in thing.names if (key := spelling(name))],
        )
    connection.executemany(
        "INSERT INTO sources VALUES (?, ?, ?, ?)",
        [(number, *astuple(source)) for source, number in sources.items()],
    )


class Almanac:
    """Reads what `write_things` wrote, from any thread. Lists have the most famous thing first.

    Raises Fault if the file cannot be read.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._sources = {row[0]: Source(*row[1:]) for row in self._rows("SELECT * FROM sources")}
        self._lists: dict[tuple[Kind, int], list[Thing]] = {}

    def named(self, name: str, *kinds: Kind) -> list[Thing]:
        """The things with this name or alias: of the given kinds, or else of any."""
        where = "number IN (SELECT thing FROM thing_names WHERE key = ?)"
        found = self._things(where, spelling(name))
        return [thing for thing in found if not kinds or thing.kind in kinds]

    def words_from(self, initial: str) -> list[str]:
        """The dictionary's words that begin with this letter."""
        ask = "SELECT name FROM thing_names JOIN things ON number = thing WHERE key BETWEEN ? AND ?"
        rows = self._rows(f"{ask} AND kind = ?", initial, f"{initial}~", Kind.WORD)
        return [name for (name,) in rows]

    def coded(self, code: str) -> Thing:
        (thing,) = self._things("code = ?", code)
        return thing

    def every(self, kind: Kind, least_fame: int = 0) -> list[Thing]:
        """The list stays in memory, so ask only for short ones."""
        if (kind, least_fame) not in self._lists:
            self._lists[kind, least_fame] = self._things("kind = ? AND fame >= ?", kind, least_fame)
        return self._lists[kind, least_fame]

    def _things(self, where: str, *values: str | int) -> list[Thing]:
        rows = self._rows(f"SELECT * FROM things WHERE {where} ORDER BY fame DESC, number", *values)
        things = []
        for _, code, kind, name, fame, cited, details in rows:
            aliases, facts, also_cited = json.loads(details)
            source = self._sources[cited]
            others = {relation: self._sources[n] for relation, n in also_cited.items()}
            things.append(
                Thing(Kind(kind), name, source, tuple(aliases), facts, others, code, fame)
            )
        return things

    def _rows(self, query: str, *values: str | int) -> list[Any]:
        with reading(self._path) as db:
            return db.execute(query, values).fetchall()
