"""A table as lines that can each be understood alone: "Players: 4; Coins each: 6"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise, zip_longest

from carl_kiosk.english.words import FUNCTION_WORDS
from carl_kiosk.knowledge.formats.blocks import Block, Cell, Heading, Paragraph, Table, is_ended
from carl_kiosk.knowledge.formats.wrapping import UNFINISHED
from carl_kiosk.knowledge.passage import PASSAGE_CHARS, cut

_Row = list[Cell]
#: The title that a line stands under, its text and its page.
Line = tuple[str, str, int]

#: How many rows are looked at to tell whether the one above them is of headings.
_SAMPLE = 20
_MOST_TITLES = 8
_LONGEST_LABEL = 80
_FIGURE = re.compile(r"[^\w]{0,3}(?:[A-Z]{3} )?\d")
_PRICE = re.compile(r"[$£€]\d[\d.,]{0,12}$")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?:[-–/]\d{2,4})?")
#: What may head a column of figures. A round sum only looks like a year.
_FIGURES_NAME = re.compile(rf"{_YEAR.pattern}(?<!0)$|\d+(?:0s|st|nd|rd|th)\b|[^\W\d]")
_DAY = re.compile(r"(?i)(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b")
#: What stands in a column of figures in place of one.
_NO_FIGURE = re.compile(r"(?i)free|closed|none|nil|n/a|tb[acd]|varies|unlimited|unknown|[-–—?]")
_COLUMN_NAME = re.compile(
    r"(?i)(?:[\w-]+ )?(?:name|surname|title|item|type|kind|category|description|detail|note|comment"
    r"|value|amount|quantity|qty|number|total|price|cost|fee|rate|date|day|time|year|month|age|size"
    r"|role|position|status|address|phone|email|location|place|town|city|country|capital|author"
    r"|colou?r|meaning|definition|term|question|answer|who|what|when|where|task|owner|myth|fact"
    r"|ingredient|product|person|birthday|allergy|effect|action|result)s?(?: \(.*\))?:?"
)


def stacked(table: Table) -> Iterator[Table]:
    """A sheet may hold several tables, with empty rows between them and a title above them all."""
    start, end, caption = 0, 0, table.caption
    title, first, last = caption, list[str](), _Row()

    def part(end: int) -> Table:
        rows, pages = table.rows[start:end], table.pages[start:end]
        return replace(table, rows=rows, caption=caption, pages=pages)

    for is_filled, group in groupby(table.rows, key=lambda row: any(map(_is_filled, row))):
        rows = list(group)
        wide = [row for row in rows if len(_filled(row)) > 1]
        if last and wide and rows[0] is not wide[0] and _is_over_last(rows[0], wide[0]):
            wide.insert(0, rows[0])
        elif is_filled and not (wide or last):
            title = title or _flat(_filled(rows[0])[0].text)
        elif last and len(_filled(rows[0])) == 1 and len(rows) > 1:
            # It is the title of the rows below, whether or not they have headings of their own.
            _filled(rows[0])[0].is_heading = True
        if wide:
            top = [cell.text for cell in wide[0]]
            is_new = last and top != first
            if is_new and (_heads_figures(*wide[:2]) or _heads_another(wide[0], last)):
                yield part(end)
                start, first, caption = end, top, title
            first, last = first or top, wide[-1]
        end += len(rows)
    yield part(end)


def _is_over_last(row: _Row, below: _Row) -> bool:
    """Whether its one cell heads the second of two columns, beside an empty corner."""
    return [below.index(cell) for cell in _filled(below)[1:]] == [row.index(_filled(row)[0])]


def _heads_figures(row: _Row, below: Sequence[Cell] = ()) -> bool:
    """Whether it has years or names, such as "180s", wherever the next row has bare figures."""
    pairs = [(x.text.strip(), _shape(y.text)) for x, y in zip(row, below, strict=False)]
    tops = [text for text, shape in pairs if text and shape and shape != "year"]
    is_unlike = all(_shape(x) not in {shape for _, shape in pairs} - {""} for x in tops)
    return is_unlike and any(_FIGURES_NAME.match(x) and not _NO_FIGURE.fullmatch(x) for x in tops)


def _heads_another(row: _Row, above: _Row) -> bool:
    """Whether it has words where there were figures, or the usual names of columns."""
    pairs = [(x.text.strip(), y.text) for x, y in zip(row, above, strict=False) if _is_filled(x)]
    if any(_shape(text) and _shape(text) == _shape(old) for text, old in pairs):
        return False
    words = [(x, old) for x, old in pairs if not (re.search(r"\d", x) or _NO_FIGURE.fullmatch(x))]
    names = sum(bool(_COLUMN_NAME.fullmatch(text)) for text, _ in words)
    return names > 1 or (len(words) > 1 and any(re.search(r"\d", old) for _, old in words))


def layout_of(table: Table) -> list[Block] | None:
    """What is in it, if it only places things on the page."""
    cells = list(islice((cell for row in table.rows for cell in row if _is_filled(cell)), 200))
    inner = [block for cell in cells for block in cell.blocks or ()]
    is_page = any(isinstance(block, Heading) for block in inner)
    is_strip = len(table.rows) == 1 and (inner or any(len(c.text) > _LONGEST_LABEL for c in cells))
    if not (is_page or is_strip or all(len(_filled(row)) < 2 for row in table.rows)):
        return None
    blocks: list[Block] = [Paragraph(table.caption, is_bold=True)]
    for cell in dict.fromkeys(cell for row in table.rows for cell in row):
        blocks += cell.blocks or [Paragraph(cell.text, is_bold=cell.is_heading)]
    return blocks


def lines(table: Table, read: Callable[[list[Block]], list[str]]) -> Iterator[Line]:
    """`read` gives the lines of the blocks inside a cell."""
    places = [at for at, row in enumerate(table.rows) if any(map(_is_filled, row))]
    rows = [table.rows[at] for at in places]
    width = max(map(len, rows), default=0)
    start = 0
    while start < min(len(rows) - 1, _MOST_TITLES) and _is_title(*rows[start : start + 4]):
        start += 1
    header = _header(rows[start : start + _SAMPLE], table.is_usually_headed)
    count = len(header)
    _fill_down(rows[start + count :])
    names = [_name(header, column) for column in range(width)]
    repeats = [[cell.text for cell in row] for row in header]
    titles, band = [table.caption], ""
    for number, (at, row) in enumerate(zip(places, rows, strict=True)):
        page = table.pages[at] if table.pages else 0
        filled = _filled(row)
        is_band = len(filled) == 1 and (row.count(filled[0]) == width or filled[0].is_heading)
        if number < start or (is_band and width > 1 and not filled[0].blocks):
            text = ": ".join(_flat(cell.text).rstrip(":") for cell in filled)
            is_label = len(text) <= _LONGEST_LABEL and not is_ended(text)
            if not is_label or re.search(r"\d", text) or number == len(rows) - 1:
                yield table.caption, text, page
            if is_label and number < start:
                titles.append(text)
            elif is_label:
                band = text
        elif number >= start + count and [cell.text for cell in row] not in repeats:
            title = ": ".join(filter(None, (*titles, band)))
            yield from ((title, text, page) for text in _row(row, names, read))


def _fill_down(rows: list[_Row]) -> None:
    """A CSV gives a merged cell in its first row only. But a cell may just be empty, so the first
    column is filled only if each of its cells opens a group, and the groups list the same things.
    """
    groups: list[list[_Row]] = []
    for row in (row for row in rows if len(row) > 2 and _is_filled(row[1])):
        if _is_filled(row[0]) or not groups:
            groups.append([])
        groups[-1].append(row)
    things = [{row[1].text.strip() for row in group} for group in groups]
    if len(groups) > 1 and all(len(a & b) > 1 for a, b in pairwise(things)):
        for first, *rest in groups:
            for row in rest:
                row[0] = first[0]


def _row(row: _Row, names: list[str], read: Callable[[list[Block]], list[str]]) -> Iterator[str]:
    named: dict[Cell, str] = {}
    for cell, name in zip(row, names, strict=False):
        if _is_filled(cell):
            named[cell] = name if named.get(cell, name) == name else f"{named[cell]} and {name}"
    parts = [
        f"{name}: {text}" if name else text
        for cell, name in named.items()
        for text in (read(cell.blocks) if cell.blocks else [_flat(cell.text)])
    ]
    first = next(iter(named))
    if len(parts) < 2 or first.blocks or len(first.text) > _LONGEST_LABEL:
        yield from parts if first.blocks else ["; ".join(parts)]
        return
    is_label = not named[first] and (len(named) == 2 or any(names))
    key = f"{parts[0].rstrip(':')}: " if is_label else f"{parts[0]}; "
    line = key + "; ".join(parts[1:])
    if len(line) <= PASSAGE_CHARS and not any(cell.blocks for cell in named):
        yield line
    else:
        # It will be several passages, and each must say which row it is from.
        yield from (key + piece for part in parts[1:] for piece in cut(part))


def _is_title(row: _Row, *below: _Row) -> bool:
    filled = _filled(row)
    if len(filled) == 2 and len(below) > 1 and filled == row[:2] and _shape(filled[1].text):
        # Such as "Printed, 3 May", above a wider table.
        wide = [other for other in below if len(_filled(other)) > 2]
        return len(wide) > 1 and _looks_like_headings(wide[0], wide[1:], is_usual=False)
    if len(filled) > 1 or filled[0].blocks:
        return False
    # With an empty corner before it, it is the heading of a column.
    is_first = all(row.index(filled[0]) <= other.index(_filled(other)[0]) for other in below)
    return is_first or (len(row) > 2 and row.count(filled[0]) == 1)


def _header(rows: list[_Row], is_usual: bool) -> list[_Row]:
    count = _heading_rows(rows, is_usual)
    if count > 1 or len(rows) < 3:
        return rows[:count]
    first, second, *body = rows
    if any(_shape(cell.text) not in ("", "year") for cell in second):
        return rows[:count]
    # A CSV has no merged cells: a heading over several columns is followed by empty ones.
    pairs = list(zip(first, second, strict=False))
    has_gaps = any(_is_filled(below) and not _is_filled(above) for above, below in pairs[1:])
    is_under = _is_filled(first[0]) and not _is_filled(second[0])
    if has_gaps and (is_under or _looks_like_headings(second, body, is_usual=False)):
        spread = first[:1]
        for cell in first[1:]:
            spread.append(cell if _is_filled(cell) else spread[-1])
        return [spread, second]
    figures = [_shape(y.text) for x, y in zip(second, body[0], strict=False) if _is_filled(x)]
    is_of_units = count and all(figures) and not _is_filled(second[0])
    return rows[: 2 if is_of_units else count]


def _heading_rows(rows: Sequence[_Row], is_usual: bool) -> int:
    if len(rows) < 2 or any(cell.blocks for cell in rows[0]):
        return 0
    marked = [all(cell.is_heading for cell in _filled(row)) for row in rows]
    if marked[0] and not all(marked):
        count = 1
    else:
        count = int(_looks_like_headings(rows[0], rows[1:], is_usual))
    # A heading that spans columns or rows has others under it.
    while 0 < count < len(rows) - 1 and len(_filled(rows[count])) > 1:
        above = [cell for cell in rows[count - 1] if cell.text]
        spans = len(set(above)) < len(above) or set(above) & set(rows[count])
        has_figures = any(_shape(cell.text) not in ("", "year") for cell in rows[count])
        if not ((marked[count] and not all(marked)) or (spans and not has_figures)):
            break
        count += 1
    return count


def _looks_like_headings(first: _Row, body: Sequence[_Row], is_usual: bool) -> bool:
    texts = [_flat(cell.text) for cell in first]
    columns = [
        # A heading may be merged with the cell below it.
        [_flat(x.text) for row in body for x in row[at : at + 1] if x is not top and x.text.strip()]
        for at, top in enumerate(first)
    ]
    pairs = [(text, below) for text, below in zip(texts, columns, strict=True) if text or below]
    if len(pairs) > 1 and not pairs[0][0] and all(text for text, _ in pairs[1:]):
        return True
    unlike = []
    for text, below in pairs:
        shapes = [_shape(each) for each in below]
        is_figure = _shape(text) and not (_shape(text) == "year" and "year" not in shapes)
        if is_figure and (_shape(text) in shapes or len(pairs) == 2):
            return False
        if text in below or len(text) > _LONGEST_LABEL or text.endswith(":"):
            return False
        if (len(pairs) == 2 and _NO_FIGURE.fullmatch(text)) or (
            below and all(map(_DAY.match, [text, *below]))
        ):
            return False
        # Two columns are often labels and their values, which are of all sorts.
        is_even = len(set(shapes)) == 1 or len(pairs) > 2
        unlike.append(bool(text and is_even and 2 * sum(map(bool, shapes)) > len(shapes)))
    known = [bool(_COLUMN_NAME.fullmatch(text)) for text, _ in pairs]
    if len(pairs) == 2:
        is_labelled = first[0].is_heading and not first[-1].is_heading
        return not is_labelled and (known[1] or any(unlike))
    return any(unlike) or any(known) or is_usual


def _shape(text: str) -> str:
    """The sort of figure that it is, if it is one."""
    if _YEAR.fullmatch(text := text.strip()):
        return "year"
    return re.sub(r"\d[\d,.]*", "9", text.split()[0]) if _FIGURE.match(text) else ""


def _name(header: Sequence[_Row], column: int) -> str:
    cells = dict.fromkeys(row[column] for row in header if column < len(row))
    return " ".join(" ".join(x.text for x in cells if x.text != "-").split()).rstrip(":")


def _flat(text: str) -> str:
    """A break between two things in a cell becomes a comma, and one within a thing a space."""
    if "\n" not in text:
        return " ".join(text.split())
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    is_name = len(lines) == 2 and not lines[1][0].islower() and _is_one_name(lines)
    breaks = (" " if is_name or _runs_on(*pair) else ", " for pair in pairwise(lines))
    return "".join(chain(*zip_longest(lines, breaks, fillvalue="")))


def _is_one_name(lines: list[str]) -> bool:
    """A narrow column leaves a word of it alone: "Upper|Gallery", or "Old Mill|House"."""
    from carl_kiosk.english.inflection import is_in_dictionary

    short, long = sorted((line.split() for line in lines), key=len)
    if short[1:] or not all(re.fullmatch(r"[^\W\d]\D*", word) for word in short + long):
        return False
    is_titled = all(word[0].isupper() for word in short + long)
    return not long[1:] or (is_titled and is_in_dictionary(short[0].lower()))


def _runs_on(above: str, line: str) -> bool:
    # The "A" of "16 A" or "Block A" is no article.
    is_unfinished = UNFINISHED.search(above[-20:].lower()) and not above.endswith(" A")
    if above[-1] in ".,;:!?&/-" or line[0] == "(" or is_unfinished:
        return True
    word, *more = line.split()
    if not word[0].islower() or word in FUNCTION_WORDS:
        return word[0].islower()
    if above.isalpha() and _are_two_things(above, word):
        return False
    # "£55, breakfast included" and "no dogs, children welcome", but "40 kg" and "Walled garden".
    return not (more and (_PRICE.search(above) or (above[0].islower() and " " in above)))


def _are_two_things(first: str, second: str) -> bool:
    """Such as "Peanuts|kiwi" or "milk|eggs", but not "Garden|room" or "dogs|welcome"."""
    from carl_kiosk.english.inflection import can_be

    def is_thing(word: str) -> bool:
        return word not in FUNCTION_WORDS and not can_be(word, "JJ", "RB", "VBN")

    is_plural = first.endswith("s") and can_be(first.lower(), "NNS")
    return is_thing(second) and (is_plural or (first.islower() and is_thing(first)))


def _filled(row: _Row) -> _Row:
    return list(dict.fromkeys(filter(_is_filled, row)))


def _is_filled(cell: Cell) -> bool:
    return bool(cell.blocks or cell.text.strip())
