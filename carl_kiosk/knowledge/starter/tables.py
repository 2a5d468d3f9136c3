"""Carl's own tables: small closed sets, in which each fact cites an article of Wikipedia.

assets/knowledge/README.md explains their format.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import quote

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.facts import Source
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.almanac import Kind, Thing, bare
from carl_kiosk.knowledge.passage import Article

_FOLDER = ASSETS / "knowledge"
#: These only recognise a name or keep Carl from correcting, so no banner rests on them.
_NEEDS_NO_SOURCE = re.compile(r"demonym|perhaps|near|\w+_(alias|text)")
_OWN = Source("Carl's own tables (model-written)")


def things() -> Iterator[Thing]:
    for thing, _, _ in _rows():
        yield thing
    for name in _read("names")["given"]:
        yield Thing(Kind.WORD, name, _OWN, facts={"given_name": []})


def articles() -> Iterator[Article]:
    for thing, row, templates in _rows():
        # An article has one source, so it leaves the facts from others to the look-ups.
        title, values = next(iter(row["from"].items()))
        sentences = []
        for template in templates:
            with suppress(KeyError):  # A row gets the sentences for which it has the facts.
                sentences.append(capitalised(template.format(name=thing.name, **values)))
        yield Article(bare(thing.name), " ".join(sentences), _sources()[title], thing.aliases, 0.7)


def amended(countries: list[Thing]) -> list[Thing]:
    """The countries, with the names and facts of countries.toml laid over them."""
    rows = _read("countries")["rows"]
    return [_with(country, rows.get(country.code, {})) for country in countries]


def _rows() -> Iterator[tuple[Thing, Mapping[str, Any], list[str]]]:
    for file in ("earth", "solar_system", "states"):
        for table in _read(file)["table"]:
            for name, row in table["rows"].items():
                thing = Thing(Kind(table["kind"]), name, _sources()[table["article"]])
                yield _with(_with(thing, table.get("shared", {})), row), row, table["sentences"]


def _with(thing: Thing, row: Mapping[str, Any]) -> Thing:
    fields = {key: row[key] for key in ("name", "code", "fame") if key in row}
    facts = {key: value for key, value in row.items() if key not in (*fields, "aliases", "from")}
    for relation, value in facts.items():
        if value != [] and not _NEEDS_NO_SOURCE.fullmatch(relation):
            raise ValueError(f"The {relation} of {thing.name} cites no article.")
    credited = dict(thing.credits)
    for title, cited in row.get("from", {}).items():
        facts |= cited
        credited |= dict.fromkeys(cited, _sources()[title])
    lists = {
        key: value if isinstance(value, list) else [str(value)] for key, value in facts.items()
    }
    former_name = [thing.name] if "name" in row else []
    return replace(
        thing,
        aliases=(*row.get("aliases", ()), *former_name, *thing.aliases),
        facts={**thing.facts, **lists},
        credits=credited,
        **fields,
    )


@cache
def _sources() -> dict[str, Source]:
    """By the title of their article."""
    return {
        title: Source(
            f"Wikipedia: {title}",
            f"https://{edition}.wikipedia.org/wiki/{quote(title.replace(' ', '_'))}",
            date,
        )
        for edition, copies in _read("articles").items()
        for date, titles in copies.items()
        for title in titles
    }


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
