"""The owner's own documents, each read as one article."""

import io
import logging
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from carl_kiosk.config.textfile import as_read, lines_of
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.passage import Article

MOST_MB = 100
#: Of a Word file's XML, which takes many times its size in memory.
MOST_UNPACKED_MB = 30
MOST_CHARACTERS = 10_000_000
MOST_PAGES = 5_000
MOST_PAGE_MB = 10
#: Above any encyclopedia's lead: the owner chose this document.
_PROMINENCE = 0.8
_LONGEST_HEADING = 100
#: A shorter line was ended by its writer, not by the margin.
_FULL_LINE = 45
_EMBEDDED_PICTURE = re.compile(r"[A-Za-z0-9+/=]{1000,}")
_OLE = b"\xd0\xcf\x11\xe0"
_UNSEEN = "//script|//style|//nav|//footer|//noscript|//template|//svg|//head|//*[@hidden]"
_BLOCKS = "p div li dt dd tr h1 h2 h3 h4 h5 h6 pre table caption blockquote section article"

#: A document's own title, if it has one, and its text with a paragraph on each line.
_Contents = tuple[str, str]


def check_size(path: Path) -> None:
    if path.stat().st_size > MOST_MB * 1_000_000:
        raise Mistake(f"{path} is larger than {MOST_MB} MB.")


def title_of(path: Path) -> str:
    name = _storable(path.stem)
    return " ".join(re.split(r"[\s_]+", name)).strip() or name


def read(path: Path, kind: str) -> Article:
    """Raises Mistake or OSError."""
    try:
        heading, text = _READERS[kind](path)
    except (Mistake, PermissionError, FileNotFoundError):
        raise
    except Exception as error:  # A parser can fail on a damaged file in any way.
        raise Mistake(f"{path} is damaged, or is not what its name says.") from error
    _check_length(path, len(text))
    title, heading = title_of(path), " ".join(_storable(heading).split())
    aliases = (heading,) if 0 < len(heading) <= _LONGEST_HEADING and heading != title else ()
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).astimezone()
    # The screen shortens a long name at its end, where the page's number is.
    source = Source(title if len(title) <= 38 else f"{title[:37]}…", as_of=f"{saved:%Y-%m}")
    page = 1 if kind == "pdf" else None
    return Article(title, _storable(text), source, aliases, _PROMINENCE, page)


def _text(path: Path) -> _Contents:
    return "", _unwrapped(_lines(path))


def _markdown(path: Path) -> _Contents:
    from markdown_it import MarkdownIt

    front_matter = r"\A\s*---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n){0,50}?---[ \t]*\n"
    text = re.sub(front_matter, "", "\n".join(_lines(path)))
    return _from_html(MarkdownIt().enable("table").render(text))


def _html(path: Path) -> _Contents:
    from bs4.dammit import EncodingDetector

    with path.open("rb") as file:
        declared = EncodingDetector.find_declared_encoding(file.read(2_048), is_html=True)
    return _from_html("\n".join(_lines(path, declared)))


def _from_html(markup: str) -> _Contents:
    from lxml import html

    parser = html.HTMLParser(encoding="utf-8")
    page = html.document_fromstring(
        f"{_storable(markup)}<p></p>".replace("\f", " ").encode(), parser
    )
    heading = str(page.xpath("string(//h1)") or page.xpath("string(//title)"))
    for unseen in page.xpath(_UNSEEN):
        unseen.drop_tree()
    for table in reversed(page.xpath("//table[not(.//table or .//p[2])]")):
        rows = [[c.text_content() for c in row.xpath("th|td")] for row in table.iter("tr")]
        headed = bool(table.xpath("(.//tr)[1][th and not(td)]"))
        table.clear(keep_tail=True)
        table.text = "\u2029".join(_rows(rows, headed=headed))
    for block in page.iter("br", "td", *_BLOCKS.split()):
        block.text, block.tail = f"\u2029{block.text or ''}", f"\u2029{block.tail or ''}"
    paragraphs = page.text_content().split("\u2029")
    return heading, "\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


def _pdf(path: Path) -> _Contents:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    encrypted = Mistake(f"{path} is encrypted: save a copy without its password.")
    with path.open("rb") as file:
        try:
            pdf = PdfReader(file)
            # Many are encrypted only to forbid printing, and open with no password.
            if pdf.is_encrypted and not pdf.decrypt(""):
                raise encrypted
            if len(pdf.pages) > MOST_PAGES:
                raise Mistake(f"{path} has more than {MOST_PAGES:,} pages.")
            text = io.StringIO()
            for page in pdf.pages:
                drawing = page.get_contents()
                if drawing is not None and len(drawing.get_data()) > MOST_PAGE_MB * 1_000_000:
                    raise Mistake(f"{path} has a page that unpacks to more than {MOST_PAGE_MB} MB.")
                # NFKC takes ligatures apart, so that "ﬁsh" can be found.
                plain = re.sub("[ﬀ-ﬆ]", _apart, page.extract_text())
                text.write(f"{_unwrapped(plain.splitlines())}\f")
                _check_length(path, text.tell())
        except DependencyError as error:
            raise encrypted from error
    if not text.getvalue().strip():
        raise Mistake(f"{path} has no text. If it is a scan, run it through OCR first.")
    return "", text.getvalue()


def _apart(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def _word(path: Path) -> _Contents:
    import docx
    from docx.table import Table

    with path.open("rb") as file:
        if file.read(len(_OLE)) == _OLE:
            raise Mistake(f"{path} is encrypted or in Word's old format: save it as a plain .docx.")
        with zipfile.ZipFile(file) as archive:
            sizes = [(part.filename, part.file_size / 1e6) for part in archive.infolist()]
        markup = sum(mb for name, mb in sizes if "/media/" not in name)
        if markup > MOST_UNPACKED_MB or sum(mb for _, mb in sizes) > 2 * MOST_MB:
            raise Mistake(f"{path} unpacks to more than {MOST_UNPACKED_MB} MB.")
        document = docx.Document(file)
    lines: list[str] = []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            rows = [[cell.text for cell in row.cells] for row in block.rows]
            lines += _rows(rows, headed=len(block.columns) > 2)
        else:
            lines.append(block.text)
    return document.core_properties.title, "\n".join(lines)


def _rows(rows: list[list[str]], *, headed: bool) -> Iterator[str]:
    """Each row of a table as a line that can be understood alone."""
    headings = rows[0] if headed and len(rows) > 1 else []
    for row in rows[bool(headings) :]:
        if len(row) == len(headings):
            pairs = zip(headings, row, strict=True)
            line = "; ".join(f"{name}: {cell}" for name, cell in pairs if cell.strip())
        else:
            line = (": " if len(row) == 2 else "; ").join(cell for cell in row if cell.strip())
        yield " ".join(line.split())


def _lines(path: Path, declared: str | None = None) -> Iterator[str]:
    length = 0
    with path.open("rb") as file:
        for line in lines_of(file, str(path), MOST_CHARACTERS, declared):
            length += len(line) + 1
            _check_length(path, length)
            yield line


def _unwrapped(lines: Iterable[str]) -> str:
    """Joins the lines that a margin broke, as no passage spans a line break."""
    pieces, before = [], ""
    for line in map(str.strip, lines):
        ended = before.endswith((".", "!", "?", ":"))
        is_item = re.match(r"[-*•]\s|\d{1,2}[.)]\s|[A-Z][\w ]{0,25}: ", line)
        runs_on = len(before) >= _FULL_LINE or (line[:1].islower() and not ended)
        if not before or not line or is_item or not runs_on:
            pieces.append("\n")
        elif re.search(r"[a-z]-$", before[-2:]) and line[0].islower():
            pieces[-1] = before[:-1]
        else:
            pieces.append(" ")
        pieces.append(before := line)
    return "".join(pieces)


def _check_length(path: Path, characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise Mistake(f"{path} has more than {MOST_CHARACTERS:,} characters.")


def _storable(text: str) -> str:
    return _EMBEDDED_PICTURE.sub("", as_read(text)).replace("\v", " ")


_READERS: dict[str, Callable[[Path], _Contents]] = {
    "text": _text,
    "markdown": _markdown,
    "html": _html,
    "pdf": _pdf,
    "word": _word,
}
