"""What each element of a page is to its reader."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from carl_kiosk.knowledge.formats import css
from carl_kiosk.knowledge.formats.blocks import LEAST_HEADING, Block, Cell, Table

_UNSEEN = set(
    str.split(
        "script style title nav footer noscript template svg del s strike select datalist "
        "textarea iframe object video audio canvas rt rp annotation annotation-xml"
    )
)
REGIONS = {"aside", "section", "article", "details"}
_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"summary": LEAST_HEADING}
_BLOCKS = {*REGIONS, *_LEVELS} | set(
    str.split(
        "p div ul ol li dl dt dd table tr td th caption pre blockquote figure figcaption header "
        "main address center form fieldset legend hr body"
    )
)
_SHIFTS = {"sup": 1, "sub": -1}
_NOT_TEXT = re.compile(r"noteref|backlink|page-?break|\btoc\b")
_NOTE_LINK = re.compile(r"(?i)note|fn|ftn|edn|cite")
_NOTE_MARK = re.compile(r"\[?(?:\d{1,3}|[ivx]{1,5}|[a-z]|[*†‡↩↑^\ufe0e]+)\]?")


@dataclass(slots=True)
class Grid:
    table: Table
    #: By column, each cell that reaches down into later rows, and the last row that it covers.
    hanging: dict[int, tuple[Cell, int]] = field(default_factory=dict)

    def add(self, cell: Cell, columns: int, rows: int) -> None:
        self.fill()
        row, number = self.table.rows[-1], len(self.table.rows)
        for _ in range(columns):
            if rows > 1:
                self.hanging[len(row)] = cell, number + rows - 1
            row.append(cell)

    def fill(self) -> None:
        row = self.table.rows[-1]
        while (above := self.hanging.get(len(row))) and above[1] >= len(self.table.rows):
            row.append(above[0])


@dataclass(slots=True)
class Open:
    """An element that has not ended yet."""

    tag: str
    attributes: Mapping[str, str]
    #: Where its paragraphs go.
    blocks: list[Block]
    place: css.Place = None
    last_child: css.Place = None
    grid: Grid | None = None
    veils: frozenset[str] = frozenset()
    depth: int = 0
    indent: int = 0
    size: float = 0
    level: int = 0
    shift: int = 0
    is_bold: bool = False
    has_ground: bool = False
    keeps_lines: bool = False
    is_block: bool = False
    is_spaced: bool = False
    #: How many pieces of text, or how many blocks if it is one, came before it.
    start: int = 0
    children: int = 0


def inside(outer: Open, tag: str, attributes: Mapping[str, str], style: css.Style) -> Open:
    new = Open(tag, attributes, outer.blocks, grid=outer.grid, veils=outer.veils)
    new.depth = outer.depth + (tag in ("ul", "ol", "dd") or (tag == "li" and not outer.depth))
    new.size, new.level = outer.size, _LEVELS.get(tag, outer.level)
    new.is_bold = outer.is_bold or tag in ("b", "strong")
    new.keeps_lines = outer.keeps_lines or tag == "pre"
    new.is_block, new.is_spaced = tag in _BLOCKS, tag == "button"
    new.shift = _SHIFTS.get(tag, 0)
    if tag == "font" and "color" in attributes:
        style = {"color": attributes["color"].lower()} | style
    new.has_ground = outer.has_ground or "bgcolor" in attributes
    if style:
        # Word processors export a list flat, or as paragraphs whose first lines hang.
        if tag == "li" or (tag == "p" and style.get("text-indent", "").startswith("-")):
            new.depth += css.indent(style)
        elif tag == "p":
            new.indent = css.indent(style)
        new.size = css.points(style.get("font-size", "")) or new.size
        new.has_ground |= css.has_ground(style)
        if tag not in ("html", "body"):
            new.veils = css.veils(style, outer.veils, has_ground=new.has_ground)
        if weight := style.get("font-weight"):
            new.is_bold = bool(re.match("bold|[6-9]00", weight))
        new.keeps_lines |= style.get("white-space", "").startswith("pre")
        new.shift = new.shift or css.shift(style)
        new.is_block |= style.get("display") in ("block", "list-item", "table-row")
        new.is_spaced = style.get("display") in ("inline-block", "table-cell") and not new.shift
    return new


def is_gone(tag: str, attributes: Mapping[str, str], style: css.Style) -> bool:
    if tag in _UNSEEN or (tag == "dialog" and "open" not in attributes):
        return True
    if not attributes:
        return bool(style) and css.is_gone(style)
    role = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}"
    # LibreOffice writes a page's running head and foot so.
    is_margin = tag == "div" and attributes.get("title") in ("header", "footer")
    return "hidden" in attributes or is_margin or bool(_NOT_TEXT.search(role)) or css.is_gone(style)


def is_note_link(attributes: Mapping[str, str], before: str, text: str) -> bool:
    """A footnote's mark, or its way back. In "see rule 3", the link is a word of the sentence."""
    address = attributes.get("href", "")
    if "#" not in address or not _NOTE_MARK.fullmatch(re.sub("[\ufdd0\ufdd1]", "", text).strip()):
        return False
    is_named = _NOTE_LINK.search(f"{address.partition('#')[2]} {attributes.get('class', '')}")
    return bool(is_named or "\ufdd0" in text or re.search(r"[\w.,;]$", before[-1:]))


def span(given: str | None) -> int:
    return min(max(int(given), 1), 1_000) if given and given.strip().isdecimal() else 1
