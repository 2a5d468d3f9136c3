"""An infobox's rows as sentences.

Only rows whose meaning is certain are put into words: any other would be a guess with a source.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from carl_kiosk.english.dates import MONTHS
from carl_kiosk.english.prose import capitalised, listed
from carl_kiosk.knowledge.zim import markup
from carl_kiosk.knowledge.zim.markup import Element

_MOST_VALUES = 4
_LONGEST_SENTENCE = 200
_MONTH = f"(?:{'|'.join(MONTHS)})"
_DATE = re.compile(
    rf"(?P<day>\d\d? {_MONTH},? |{_MONTH} \d\d?, )?(?:{_MONTH} )?\d{{1,4}}(?: BCE?)?"
)

#: Labels that read as "The <label> of <subject> is <value>."
_NOUNS = {
    label: label
    for label in (
        "atomic number",
        "birth name",
        "boiling point",
        "calling code",
        "capital",
        "chemical formula",
        "currency",
        "demonym",
        "diameter",
        "elevation",
        "height",
        "largest city",
        "length",
        "mass",
        "mean radius",
        "melting point",
        "national language",
        "official language",
        "running time",
        "surface area",
        "total length",
    )
} | {
    "area: total": "area",
    "height: architectural": "height",
    "max. depth": "greatest depth",
    "official language and national language": "official language",
    "population: total": "population",
}
#: Labels that read as "<Subject> was <verb> by <value>."
_MAKERS = {
    "architect": "designed",
    "author": "written",
    "composer": "composed",
    "created by": "created",
    "designed by": "designed",
    "developer": "developed",
    "directed by": "directed",
    "discovered by": "discovered",
    "founder": "founded",
    "illustrator": "illustrated",
    "inventor": "invented",
    "produced by": "produced",
    "songwriter": "written",
    "written by": "written",
}
#: Labels that read as "<Subject> <verb> on <date>."
_EVENTS = {
    "born": "was born",
    "completed": "was completed",
    "died": "died",
    "discovery date": "was discovered",
    "established": "was established",
    "founded": "was founded",
    "opened": "opened",
    "publication date": "was published",
    "release date": "was released",
    "released": "was released",
}


class _Subject(NamedTuple):
    #: As it reads inside a sentence: "the Nile".
    name: str
    is_past: bool


def facts(box: Element, title: str, opening: str) -> list[str]:
    """`opening` is the article's first paragraph, which shows how its subject is spoken of."""
    name = title.partition(" (")[0]
    has_article = re.match(rf"The (?:River )?{re.escape(name)}\b", opening, re.IGNORECASE)
    verb = re.search(r"\b(?:is|are|(was|were))\b", opening)
    subject = _Subject(f"the {name}" if has_article else name, bool(verb and verb[1]))
    if opening.startswith(f'"{name}"'):
        subject = subject._replace(name=f'"{name}"')
    markup.strip(box)
    rows = list(_rows(box))
    # A label that comes twice is about two things, and a song's box is about one recording of it.
    unsure = {label for label, count in Counter(label for label, _ in rows).items() if count > 1}
    if re.search(r"\b(?:Single|Song)\s+by\b", markup.raw_text(box)):
        unsure |= {"released", "length"}
    return [
        capitalised(sentence).removesuffix(".") + "."
        for label, values in rows
        if label not in unsure
        for sentence in _sentences(subject, label, values)
        if len(sentence) < _LONGEST_SENTENCE
    ]


def _rows(box: Element) -> Iterator[tuple[str, list[str]]]:
    """Each label and its lines. One under a heading, "• Total" under "Area", is "area: total"."""
    heading, is_in_heights = "", False
    for row in box.iter("tr"):
        cells = [markup.lines(cell) for cell in row if cell.tag in ("th", "td")]
        if not cells or row[0].tag != "th":
            continue
        label = re.sub(r" ?\([^)]*\)", "", " ".join(cells[0])).lower()
        if len(cells) != 2 or not cells[1]:
            # A building's heights are the one group whose rows have no bullets.
            heading, is_in_heights = label, label == "height"
        elif label.startswith("•") or is_in_heights:
            yield f"{heading}: {label.lstrip('• ')}", cells[1]
        else:
            heading = label
            yield label, cells[1]


def _sentences(subject: _Subject, label: str, values: list[str]) -> Iterator[str]:
    if label in ("capital and largest city", "capital city"):
        for noun in ("capital", "largest city") if "largest" in label else ("capital",):
            yield from _sentences(subject, noun, values)
    elif label in _EVENTS:
        yield from _event(subject.name, label, values)
    elif not (value := _listed(values)):
        return
    elif maker := _MAKERS.get(label) or _MAKERS.get(label.removesuffix("s")):
        names = value if " and " in value else re.sub(r", (?=[^,]+ [^,]+$)", " and ", value)
        yield f"{subject.name} was {maker} by {names}"
    elif counted := re.fullmatch(r"population: (\d{4}) (?:estimate|census)", label):
        yield f"the population of {subject.name} was {value.partition(' (')[0]} in {counted[1]}"
    elif noun := _NOUNS.get(label) or _NOUNS.get(label.removesuffix("s"), ""):
        if len(values) == 1 and not (noun.endswith("language") and re.search(",| and ", value)):
            # "(42nd)" is a rank among countries.
            value = re.sub(r" \(\d+(?:st|nd|rd|th)\)", "", value)
            yield f"the {noun} of {subject.name} {'was' if subject.is_past else 'is'} {value}"
        elif noun.endswith(("language", "capital")):
            yield f"the {noun}s of {subject.name} {'were' if subject.is_past else 'are'} {value}"


def _event(name: str, label: str, values: list[str]) -> Iterator[str]:
    """A birth has lines for a name, a date and a place, of which any may be missing."""
    bare = [re.sub(r" ?\(aged? [^)]*\)|;.* ago$", "", value) for value in values]
    dates = [(place, date) for place, line in enumerate(bare) if (date := _DATE.fullmatch(line))]
    if len(dates) != 1:
        return
    ((place, date),) = dates
    yield f"{name} {_EVENTS[label]} {'on' if date['day'] else 'in'} {date[0]}"
    where = ", ".join(line.rstrip(",") for line in bare[place + 1 :]).replace(", (", " (")
    if label in ("born", "died") and where[:1].isupper() and not re.search(r"\d", where):
        yield f"{name} {_EVENTS[label]} in {where}"


def _listed(values: list[str]) -> str | None:
    """The values as one phrase, unless they are too many, or notes and not plain values."""
    is_plain = not any(
        re.search(r"(?i)^(?:\(|(?:see|none|unknown|various|list|\d+ languages)\b)|:|,$", value)
        for value in values
    )
    return listed(values) if is_plain and len(values) <= _MOST_VALUES else None
