"""HTML as a browser shows it. It is read as it comes, since a tree takes 100 times its size."""

import re
from collections.abc import Callable, Mapping
from html import unescape
from typing import Any, cast

from lxml import etree

from carl_kiosk.knowledge.formats import css, limits, outline
from carl_kiosk.knowledge.formats.blocks import (
    Block,
    Document,
    Heading,
    Paragraph,
    Table,
    cell_of,
)
from carl_kiosk.knowledge.formats.elements import (
    REGIONS,
    Grid,
    Open,
    inside,
    is_gone,
    is_note_link,
    span,
)
from carl_kiosk.knowledge.formats.superscripts import lowered, raised

#: What MathML leaves unwritten between the parts of a formula.
_OPERATORS = {"msup": "^", "mfrac": "/"}
#: How Google Docs and Word link a comment back to its place.
_COMMENT_LINKS = ("#cmnt_ref", "#_msoanchor")
_SHEET = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<style\b([^<>]*)>(.*?)(?:</style|\Z)|<link\b([^<>]*)>")
_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:]*+)((?:\s[^<>]*)?)/>")


def read(markup: str, linked: Callable[[str], str] = lambda _: "") -> Document:
    """`linked` gives the text of the style sheet at an address."""
    if "http://www.w3.org/1999/xhtml" in markup[:2_000] or markup.lstrip()[:5] == "<?xml":
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    sheets = []
    for found in _SHEET.finditer(markup):
        pairs = re.findall(r"""\b(\w+) *= *("[^"]*"|'[^']*'|\S+)""", found[1] or found[3] or "")
        about = {name.lower(): unescape(value.strip("\"'")) for name, value in pairs}
        if css.is_for_screen(about.get("media", "")):
            is_linked = about.get("rel", "").lower() == "stylesheet"
            sheet = linked(about.get("href", "")) if is_linked else found[2] or ""
            sheets.append(re.sub(r"<!\[CDATA\[|\]\]>", "", sheet))
    page = _Page(css.Sheets(sheets))
    parser = etree.HTMLParser(target=cast(Any, page), encoding="utf-8", huge_tree=True)
    etree.fromstring(f"{markup}<p></p>".encode(errors="replace"), parser)
    return Document(page.blocks, page.title)


class _Page:
    """The parser's target."""

    def __init__(self, sheets: css.Sheets) -> None:
        self.blocks: list[Block] = []
        self.title = ""
        self._sheets = sheets
        self._open = [Open("", {}, self.blocks)]
        #: The tags that are open inside something that is not seen.
        self._unseen: list[str] = []
        self._pieces: list[str] = []
        self._is_bold, self._size = True, 0.0
        self._cells = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._unseen:
            self._unseen.append(tag)
            return
        outer = self._open[-1]
        place = outer.last_child = self._sheets.place(
            tag, attributes, outer.place, outer.last_child
        )
        style = self._sheets.style(place, attributes.get("style", ""))
        if attributes.get("href", "").startswith(_COMMENT_LINKS):
            outer.veils |= {"comment"}
        is_out = tag not in ("html", "body") and is_gone(tag, attributes, style)
        # A cell that is struck out still has its place in the row.
        if is_out and not (tag in ("td", "th") and style.get("display") != "none"):
            self._unseen.append(tag)
            return
        new = inside(outer, tag, attributes, style)
        new.place, new.veils = place, new.veils | {"gone"} if is_out else new.veils
        if new.is_block:
            self._end_paragraph()
        if outer.children and outer.tag in _OPERATORS:
            self._pieces.append(_OPERATORS[outer.tag])
        outer.children += 1
        if tag == "br" or new.is_spaced or tag == "mfrac":
            self._pieces.append("\n" if tag == "br" else " ")
        if tag == "table":
            new.grid = Grid(Table([]))
        elif new.grid and tag in ("td", "th", "caption"):
            new.blocks, new.depth, new.level = [], 0, 0
        if new.grid and (tag == "tr" or (tag in ("td", "th") and not new.grid.table.rows)):
            new.grid.table.rows.append([])
        new.start = len(new.blocks if new.is_block else self._pieces)
        self._open.append(new)

    def data(self, text: str) -> None:
        within = self._open[-1]
        if self._unseen == ["title"]:
            self.title += text
        elif not (self._unseen or within.veils):
            self._pieces.append(text if within.keeps_lines else text.replace("\n", " "))
            self._is_bold &= within.is_bold or text.isspace()
            self._size = self._size or within.size

    def end(self, _: str) -> None:
        if self._unseen:
            self._unseen.pop()
            return
        if self._open[-1].is_block:
            self._end_paragraph()
            self._end_block(self._open.pop())
            return
        ended = self._open.pop()
        if ended.shift or ended.tag == "a":
            text = "".join(self._pieces[ended.start :])
            before = "".join(self._pieces[max(ended.start - 2, 0) : ended.start])
            if ended.tag == "a" and is_note_link(ended.attributes, before, text):
                self._pieces[ended.start :] = [raised(f"[{text.strip()}]")]
            elif ended.shift:
                self._pieces[ended.start :] = [raised(text) if ended.shift > 0 else lowered(text)]
        if ended.is_spaced:
            self._pieces.append(" ")

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        within = self._open[-1]
        if text := "".join(self._pieces).strip():
            if within.tag == "dt":
                text = f"{text.rstrip(':')}:"
            paragraph = Paragraph(text, within.depth, self._is_bold, 0, within.indent, self._size)
            item = self._open[-2] if within.tag == "p" else within
            if item.tag == "li" and item.start < len(item.blocks):
                paragraph.depth, paragraph.indent = 0, within.depth
            within.blocks.append(Heading(text, within.level) if within.level else paragraph)
        self._pieces, self._is_bold, self._size = [], True, 0.0

    def _end_block(self, ended: Open) -> None:
        tag, grid = ended.tag, ended.grid
        if tag in REGIONS:
            inner = ended.blocks[ended.start :]
            # A box's heading is often only typed to look like one.
            inner = outline.tidied(inner) if tag == "aside" else inner
            levels = [x.level for x in inner if isinstance(x, Heading)]
            ended.blocks += [Heading("", min(levels))] if levels else []
        elif grid and tag in ("td", "th"):
            is_heading = tag == "th" or any(each.tag == "thead" for each in self._open[-2:])
            columns, rows = (span(ended.attributes.get(name)) for name in ("colspan", "rowspan"))
            self._cells += columns * rows
            limits.check_cells(self._cells)
            grid.add(cell_of(ended.blocks, is_heading=is_heading), columns, rows)
        elif grid and tag == "tr":
            grid.fill()
        elif grid and tag == "caption":
            grid.table.caption = " ".join(cell_of(ended.blocks).text.split())
        elif grid and tag == "table":
            ended.blocks.append(grid.table)
