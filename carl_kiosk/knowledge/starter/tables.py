"""Carl's own tables, in assets/knowledge: small closed sets, written by a language model.

A table gives the `kind` of its rows, the `sentences` to make of each, and `shared` values for all.
A row is keyed by its name. Its `aliases`, `code` and `fame` aside, every value is a fact.
"""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.facts import Source
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.almanac import Kind, Thing, bare
from carl_kiosk.knowledge.passage import Article

_FOLDER = ASSETS / "knowledge"


def things() -> Iterator[Thing]:
    for thing, _ in _rows():
        yield thing
    names = _read("names")
    for name in names["given"]:
        yield Thing(Kind.WORD, name, _source(names), facts={"given_name": []})


def articles() -> Iterator[Article]:
    for thing, templates in _rows():
        values = {relation: thing.one(relation) for relation in thing.facts}
        sentences = []
        for template in templates:
            with suppress(KeyError):  # A row gets the sentences for which it has the facts.
                sentences.append(capitalised(template.format(name=thing.name, **values)))
        yield Article(bare(thing.name), " ".join(sentences), thing.source, thing.aliases, 0.7)


def amended(countries: list[Thing]) -> list[Thing]:
    """The countries, with the names and facts of countries.toml laid over them."""
    table = _read("countries")
    return [
        _with(country, table["rows"].get(country.code, {}), _source(table)) for country in countries
    ]


def _rows() -> Iterator[tuple[Thing, list[str]]]:
    for file in ("earth", "solar_system", "states"):
        contents = _read(file)
        source = _source(contents)
        for table in contents["table"]:
            for name, row in table["rows"].items():
                thing = Thing(Kind(table["kind"]), name, source)
                yield _with(thing, table.get("shared", {}) | row, source), table["sentences"]


def _with(thing: Thing, row: Mapping[str, Any], source: Source) -> Thing:
    fields = {key: row[key] for key in ("name", "code", "fame") if key in row}
    facts = {
        relation: value if isinstance(value, list) else [str(value)]
        for relation, value in row.items()
        if relation not in (*fields, "aliases")
    }
    former_name = [thing.name] if "name" in row else []
    return replace(
        thing,
        aliases=(*row.get("aliases", ()), *former_name, *thing.aliases),
        facts={**thing.facts, **facts},
        credits={**thing.credits, **dict.fromkeys(facts, source)},
        **fields,
    )


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _source(contents: Mapping[str, Any]) -> Source:
    return Source("Carl's own tables (model-written)", as_of=contents["as_of"])
