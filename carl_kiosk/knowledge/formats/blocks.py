"""What every kind of document is read into: headings, paragraphs and tables, in reading order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

#: The level of a heading that is known only by its look.
LEAST_HEADING = 10
#: A bullet or a number that was typed, or drawn, before an item of a list.
MARKER = re.compile(
    r"[•◦▪▫■□●○‣⁃∙·➢➤►▶❖\ue000-\uf8ff]\s*"
    r"|(?:[-–*+o]|\(?(?:\d\d?|[a-z]|[ivx]{2,4})\)|(?:\d\d?\.){1,4}|(?:[a-z]|[ivx]{2,4})\.)(?:\s+|$)"
    r"|(?:\d\d?|[ivx]{2,4})[.)](?=[A-Za-z][a-z]{2})"
)
_ENDED = re.compile(r"[.!?…。][\"'”’)\]]*(?:\ufdd0[^\ufdd1]*\ufdd1)?$")


@dataclass(slots=True)
class Heading:
    #: With none, it only ends the section of its level.
    text: str
    level: int
    page: int = 0


@dataclass(slots=True)
class Paragraph:
    #: It may hold line breaks, and the marks of `superscripts.py`.
    text: str
    #: Above 0 in a list: its level, or its indent in half ems. An item belongs to the last one of
    #: a smaller depth.
    depth: int = 0
    is_bold: bool = False
    page: int = 0
    #: If it is no item. It goes on with an item whose depth is no greater.
    indent: int = 0
    #: Of its type, in points, where that is stated.
    size: float = 0


@dataclass(slots=True, eq=False)
class Cell:
    text: str = ""
    #: Whether it is marked as one, or is in bold.
    is_heading: bool = False
    #: In place of the text, if it holds lists, headings or tables.
    blocks: "list[Block] | None" = None


@dataclass(slots=True)
class Table:
    #: A merged cell is the same object in each place that it covers.
    rows: list[list[Cell]]
    caption: str = ""
    #: Of each row, if the document has pages.
    pages: list[int] = field(default_factory=list)
    #: Whether the first row names the columns, where nothing in the cells tells.
    is_usually_headed: bool = False


Block = Heading | Paragraph | Table


@dataclass(slots=True)
class Document:
    blocks: list[Block]
    #: From its properties.
    title: str = ""


def cell_of(blocks: list[Block], *, is_heading: bool = False) -> Cell:
    plain = [each for each in blocks if isinstance(each, Paragraph) and not each.depth]
    if len(blocks) == 1 and isinstance(blocks[0], Heading):
        return Cell(blocks[0].text, is_heading=True)
    if len(plain) < len(blocks):
        return Cell("", is_heading, blocks)
    is_bold = bool(plain) and all(each.is_bold for each in plain)
    return Cell("\n".join(each.text for each in plain), is_heading or is_bold)


def holders(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | Cell]:
    """All that has text, however deep in tables."""
    for block in blocks:
        if isinstance(block, Table):
            for row in block.rows:
                for cell in row:
                    yield from holders(cell.blocks) if cell.blocks else (cell,)
        else:
            yield block


def is_ended(text: str) -> bool:
    """Whether it stops at the end of a sentence."""
    return bool(_ENDED.search(text[-40:]))
