"""Plain text, and the CSV that spreadsheets save."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby, islice
from pathlib import Path

from carl_kiosk.config.textfile import lines_of
from carl_kiosk.knowledge.formats import limits, wrapping
from carl_kiosk.knowledge.formats.blocks import (
    MARKER,
    Block,
    Cell,
    Document,
    Heading,
    Paragraph,
    Table,
)

#: A shorter line was ended by its writer, not by the margin.
_FULL_LINE = 45
_LABEL = re.compile(r"[A-Z][\w ]{0,25}: ")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
#: Of two that fit as well, the first is meant: "1,5;2,5" is two numbers.
_SEPARATORS = "\t;,|"
#: No file holds this, so it comes back as a row of its own unless a quotation is left open.
_LAST_ROW = "\x01"


def lines(path: Path, declared: str | None = None) -> Iterator[str]:
    length = 0
    with path.open("rb") as file:
        for line in lines_of(file, str(path), limits.MOST_CHARACTERS, declared):
            length += len(line) + 1
            limits.check_length(length)
            yield line


def read_text(path: Path) -> Document:
    found = list(lines(path))
    known = wrapping.spellings(found)
    blocks: list[Block] = []
    cells = 0
    for has_tabs, group in groupby(found, key=lambda line: "\t" in _unmarked(line)):
        run = list(group)
        if has_tabs and len(run) > 1:
            limits.check_cells(cells := cells + sum(line.count("\t") + 1 for line in run))
            blocks.append(Table([[Cell(text) for text in line.split("\t")] for line in run]))
        else:
            blocks += _paragraphs(run, known)
    return Document(blocks)


def _unmarked(line: str) -> str:
    marker = MARKER.match(line := line.strip())
    return line[marker.end() :] if marker else line


def _paragraphs(run: list[str], known: set[str]) -> Iterator[Block]:
    held: list[str] = []
    depth, indent, margin = 0, 0, None
    for whole in [*run, ""]:
        line = whole.strip()
        if _UNDERLINE.fullmatch(line):
            if len(held) == 1:
                yield Heading(held.pop(), 1 if line[0] == "=" else 2)
            line = ""
        if held and not _runs_on(held[-1], line):
            yield Paragraph(wrapping.joined(held, known), depth, indent=2 * indent)
            held = []
        if hashes := re.match(r"(#{1,6}) ", line):
            yield Heading(line[hashes.end() :], len(hashes[1]))
        elif line:
            if not held:
                indent = len(whole.expandtabs()) - len(whole.expandtabs().lstrip())
                # Under a colon, an indent alone makes an item.
                margin = margin if margin is not None and indent > margin else None
                depth = 1 + 2 * indent if margin is not None or MARKER.match(line) else 0
            if margin is None and line.endswith(":"):
                margin = indent
            held.append(line)


def _runs_on(before: str, line: str) -> bool:
    if not line or line[0] == "#" or MARKER.match(line) or _LABEL.match(line) or before[-1] == ":":
        return False
    if len(before) >= _FULL_LINE or wrapping.UNFINISHED.search(before):
        return True
    # Two short lines in lower case are a list.
    is_list = before[0].islower() and len(before.split()) < 6 and not line.endswith(".")
    return line[0].islower() and not is_list and not before.endswith((".", "!", "?"))


def read_csv(path: Path) -> Document:
    # What is copied from a chat comes in a fence. Its lines still count, for a refusal's sake.
    found = ["\n" if line.startswith("```") else f"{line}\n" for line in lines(path)]
    # Excel's own way to name the separator.
    named = re.fullmatch(r'(?i)"?sep=(.)"?\s*', found[0]) if found else None
    separator = named[1] if named else max(_SEPARATORS, key=lambda each: _fit(found, each))
    rows, cells = [], 0
    for row in _rows(found[bool(named) :], separator):
        # An empty line costs a row too.
        limits.check_cells(cells := cells + (len(row) or 1))
        rows.append([Cell(text) for text in row])
    return Document([Table(rows, is_usually_headed=True)])


def _rows(found: list[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(chain(found, [_LAST_ROW]), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for row in reader:
            if row == [_LAST_ROW]:
                return
            if row and row[-1].endswith(_LAST_ROW):
                break
            yield row
            start = reader.line_num + 1
    except csv.Error:
        limit = f"{csv.field_size_limit():,}"
        raise limits.Refusal(f"has a cell of over {limit} characters at line {start}") from None
    raise limits.Refusal(f"has a quotation mark at line {start} that is never closed")


def _fit(found: list[str], separator: str) -> int:
    """How many of the first rows it splits into the same number of cells."""
    start = (line[:1_000] for line in islice(found, 100))
    widths = Counter(len(row) for row in csv.reader(start, delimiter=separator) if len(row) > 1)
    return max(widths.values(), default=0)
