"""Word's .docx, with its tracked changes accepted, and without hidden or struck text."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from carl_kiosk.knowledge.formats import limits
from carl_kiosk.knowledge.formats.archive import Archive, Element, beside
from carl_kiosk.knowledge.formats.blocks import (
    MARKER,
    Block,
    Cell,
    Document,
    Heading,
    Paragraph,
    Table,
    cell_of,
)
from carl_kiosk.knowledge.formats.superscripts import lowered, raised

#: The value of each property, by its element's name.
_Look = dict[str, str]
_Run = tuple[str, _Look]

_OLE = b"\xd0\xcf\x11\xe0"
#: A fallback repeats its choice for older programs, and `rt` is a guide to pronunciation.
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"}
#: These keep a value for other fields to show.
_UNSHOWN_FIELD = re.compile(r"(?i)\s*(?:SET|ASK)\b")
_CHARACTERS = {"tab": " ", "ptab": " ", "sym": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: Of the Symbol font, whose codes are not Unicode's.
_SYMBOLS = {"2D": "−", "6D": "µ", "A3": "≤", "B0": "°", "B1": "±", "B3": "≥", "B4": "×", "B8": "÷"}
_OFF = ("0", "false", "off", "none")
#: In half points. Less is a nudge to line things up.
_RAISED_BY = 4
_TWIPS_TO_HALF_EM = 100


def read(path: Path) -> Document:
    with path.open("rb") as file:
        if file.read(len(_OLE)) == _OLE:
            raise limits.Refusal("is encrypted or in Word's old format: save it as a plain .docx")
        with zipfile.ZipFile(file) as packed:
            archive = Archive(packed)
            main = _links(archive, "").get("officeDocument", "word/document.xml")
            parts = _links(archive, main)

            def part(name: str) -> Element:
                return archive.xml(parts.get(name, f"word/{name}.xml"))

            reader = _Reader(part("styles"), _indents(part("numbering")))
            (body,) = archive.xml(main).iterfind("{*}body")
            limits.check_length(sum(len(text.text or "") for text in body.iter("{*}t")))
            blocks = reader.blocks(body)
            for kind in ("footnote", "endnote"):
                for note in part(f"{kind}s"):
                    if (f"{kind}Reference", _attribute(note, "id")) in reader.cited:
                        blocks += [Heading("", 0), *reader.blocks(note)]
            return Document(blocks, archive.xml("docProps/core.xml").findtext("{*}title") or "")


def _links(archive: Archive, part: str) -> dict[str, str]:
    links = archive.xml(beside(part, f"_rels/{part.rpartition('/')[2]}.rels"))
    return {x.get("Type", "").rpartition("/")[2]: beside(part, x.get("Target", "")) for x in links}


def _indents(numbering: Element) -> dict[tuple[str, str], str]:
    """By list and level. A list within a list is often another one, only set further in."""
    kinds = {_attribute(x, "abstractNumId"): x for x in numbering.iterfind("{*}abstractNum")}
    return {
        (_attribute(each, "numId"), _attribute(level, "ilvl")): indent
        for each in numbering.iterfind("{*}num")
        for level in kinds.get(_look(each).get("abstractNumId", ""), each).iter("{*}lvl")
        if (indent := _look(level.find("{*}pPr")).get("indent"))
    }


class _Reader:
    def __init__(self, styles: Element, indents: dict[tuple[str, str], str]) -> None:
        self._indents = indents
        self._styles = {_attribute(each, "styleId"): each for each in styles.iterfind("{*}style")}
        self._style = cache(self._inherited)
        #: The notes whose marks can be seen.
        self.cited: set[tuple[str, str]] = set()
        #: For each field that is open, its code so far, or None once its result is showing.
        self._fields: list[str | None] = []
        self._cells = 0

    def blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        boxes: list[Block] = []
        runs: list[_Run] = []
        for element in _within(parent, "p", "tbl"):
            if _name(element) == "tbl":
                found += [*_paragraph(runs, {}), self._table(element)]
                runs = []
                continue
            own = _look(element.find("{*}pPr"))
            style = self._style(own.get("pStyle", "Normal"))
            runs += self._runs(element, style, boxes)
            # A paragraph whose end was deleted runs into the next.
            if not {"del", "moveFrom"} & _look(element.find("{*}pPr/{*}rPr")).keys():
                look = style | own
                listed = self._indents.get((look.get("numId", ""), look.get("ilvl", "0")))
                found += _paragraph(runs, look | {"indent": listed} | own if listed else look)
                runs = []
        # A text box is anchored anywhere, even between a list and its lead-in.
        return [*found, *_paragraph(runs, {}), *boxes]

    def _runs(self, parent: Element, style: _Look, boxes: list[Block]) -> list[_Run]:
        found: list[_Run] = []
        for element in _within(parent, "r", "f", "sup", "rad"):
            if _name(element) != "r":
                found.append((self._formula(element, style), {}))
                continue
            own = _look(element.find("{*}rPr"))
            look = style | self._style(own.get("rStyle", "")) | own
            is_seen = _is_seen(element, look)
            text = "".join(self._pieces(element, style, boxes, is_seen=is_seen))
            height = look.get("position", "")
            if look.get("vertAlign") == "superscript" or (
                height.isdigit() and int(height) >= _RAISED_BY and len(text) < 5
            ):
                text = raised(text)
            elif look.get("vertAlign") == "subscript":
                text = lowered(text)
            found.append((text, look))
        return found

    def _pieces(
        self, run: Element, style: _Look, boxes: list[Block], *, is_seen: bool
    ) -> Iterator[str]:
        is_own_mark = False
        for child in run:
            name = _name(child)
            if name in ("fldChar", "instrText"):
                self._follow_field(_attribute(child, "fldCharType"), child.text or "")
            elif not is_seen or any(code is not None for code in self._fields):
                continue
            elif name in ("footnoteReference", "endnoteReference"):
                self.cited.add((name, _attribute(child, "id")))
                is_own_mark = _attribute(child, "customMarkFollows") not in ("", *_OFF)
            elif name == "t":
                yield "" if is_own_mark else (child.text or "").replace("\n", " ")
            elif name == "ruby":
                yield from (text for text, _ in self._runs(child, style, boxes))
            elif name in _CHARACTERS:
                yield _character(child)
            elif name != "rPr":
                for box in _within(child, "txbxContent"):
                    boxes += [Heading("", 0), *self.blocks(box)]

    def _follow_field(self, step: str, code: str) -> None:
        if step == "begin":
            self._fields.append("")
        elif step == "end":
            del self._fields[-1:]
        elif self._fields and not step:
            self._fields[-1] = (self._fields[-1] or "") + code
        elif self._fields and not _UNSHOWN_FIELD.match(self._fields[-1] or ""):
            self._fields[-1] = None

    def _formula(self, element: Element, style: _Look) -> str:
        def text(part: Element) -> str:
            return "".join(piece for piece, _ in self._runs(part, style, []))

        def term(part: Element) -> str:
            return words if re.fullmatch(r"-?[\w.]*", words := text(part)) else f"({words})"

        if _name(element) == "sup":
            return f"^{term(element)}"
        if _name(element) == "rad":
            return " " + "√".join(map(term, _within(element, "deg", "e")))
        return " " + "/".join(map(term, _within(element, "num", "den")))

    def _table(self, table: Element) -> Table:
        rows: list[list[Cell]] = []
        for element in _within(table, "tr"):
            look = _look(element.find("{*}trPr"))
            if "del" in look or _is_on(look, "hidden"):
                continue
            row = [Cell()] * self._span(look.get("gridBefore", "0"))
            for each in _within(element, "tc"):
                own = _look(each.find("{*}tcPr"))
                if own.get("vMerge") in ("", "continue") and rows and len(row) < len(rows[-1]):
                    cell = rows[-1][len(row)]
                elif own.get("hMerge") in ("", "continue") and row:
                    cell = row[-1]
                else:
                    inside = [] if "cellDel" in own else self.blocks(each)
                    cell = cell_of(inside, is_heading=_is_on(look, "tblHeader"))
                row += [cell] * self._span(own.get("gridSpan", "1"))
            rows.append(row)
        # Word says of every new table that its first row is special. A style makes it look so.
        style = self._styles.get(_look(table.find("{*}tblPr")).get("tblStyle", ""))
        parts = [] if style is None else style.findall("{*}tblStylePr")
        is_styled = any(_attribute(part, "type") == "firstRow" for part in parts)
        flags = table.find("{*}tblPr/{*}tblLook")
        is_used = flags is not None and _attribute(flags, "firstRow") not in _OFF
        return Table(rows, is_usually_headed=is_styled and is_used)

    def _span(self, columns: str) -> int:
        self._cells += int(columns)
        limits.check_cells(self._cells)
        return int(columns)

    def _inherited(self, name: str) -> _Look:
        look: _Look = {}
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            style = self._styles[name]
            about = _look(style)
            named = {"name": about.get("name", "").lower()}
            look = _look(style.find("{*}pPr")) | _look(style.find("{*}rPr")) | named | look
            name = about.get("basedOn", "")
        return look


def _paragraph(runs: list[_Run], look: _Look) -> Iterable[Block]:
    text, style = "".join(piece for piece, _ in runs).strip(), look.get("name", "")
    if not text or re.fullmatch(r"(?:toc|contents) \d", style):
        return ()
    level = int(look.get("outlineLvl") or 9) + 1
    if numbered := re.fullmatch(r"heading (\d)", style):
        level = int(numbered[1])
    if style == "title" or level < 10:
        return [Heading(text, 0 if style == "title" else level)]
    depth, indent = 0, int(look.get("indent", 0)) // _TWIPS_TO_HALF_EM
    is_listed = look.get("numId", "0") != "0" or re.match(r"list (?:bullet|number)", style)
    if is_listed or MARKER.match(text):
        depth = (
            int(look.get("ilvl") or 0) + (int(style[-1]) if style[-1:].isdigit() else 1) + indent
        )
    looks = [each for piece, each in runs if piece.strip()]
    is_bold, half_points = all(_is_on(each, "b") for each in looks), looks[0].get("sz", "")
    size = int(half_points) / 2 if half_points.isdecimal() else 0
    return [Paragraph(text, depth, is_bold, indent=indent and indent + 1, size=size)]


def _is_seen(run: Element, look: _Look) -> bool:
    is_white = look.get("color", "").upper() == "FFFFFF" and not {"shd", "highlight"} & look.keys()
    # A cell or a box may have a colour of its own.
    if is_white and next(run.iterancestors("{*}tc", "{*}txbxContent"), None) is None:
        return False
    return not any(_is_on(look, name) for name in ("vanish", "strike", "dstrike"))


def _character(element: Element) -> str:
    if _attribute(element, "font") == "Symbol":
        return _SYMBOLS.get(_attribute(element, "char")[-2:].upper(), " ")
    return " " if _attribute(element, "type") == "page" else _CHARACTERS[_name(element)]


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """Through whatever wraps them: insertions, content controls, smart tags, links and fields."""
    for child in parent:
        name = _name(child)
        if name in names:
            yield child
        elif name == "sdt" and _is_on(_look(child.find("{*}sdtPr")), "showingPlcHdr"):
            # "Click here to enter text" is no text, but an empty cell keeps its place.
            yield from _within(child, *names) if "tc" in names else ()
        elif name not in _UNSEEN and not _UNSHOWN_FIELD.match(_attribute(child, "instr")):
            yield from _within(child, *names)


def _look(properties: Element | None) -> _Look:
    if properties is None:
        return {}
    look = {_name(child): _attribute(child, "val") for child in properties}
    for each in properties.iterfind("{*}ind"):
        if (left := _attribute(each, "left") or _attribute(each, "start")).isdecimal():
            look["indent"] = left
    return look | _look(properties.find("{*}numPr")) if "numPr" in look else look


def _is_on(look: _Look, name: str) -> bool:
    return look.get(name, "0") not in _OFF


def _name(element: Element) -> str:
    """Without its namespace, which differs in a file that is saved as Strict Open XML."""
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return element.get(f"{str(element.tag).rpartition('}')[0]}}}{name}") or ""
