"""The owner's own documents, each read as one article."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from pkgutil import resolve_name

from carl_kiosk.config.textfile import as_read
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.formats import limits, myths, outline, superscripts
from carl_kiosk.knowledge.formats.blocks import Document, Heading
from carl_kiosk.knowledge.passage import SECTION_END, Article

#: By name, so that a reader's libraries are loaded only for its own kind of file.
_READERS = {
    "text": "plain:read_text",
    "csv": "plain:read_csv",
    "markdown": "webpages:read_markdown",
    "html": "webpages:read_html",
    "epub": "webpages:read_epub",
    "pdf": "pdf.reader:read",
    "word": "word:read",
}
#: Above any encyclopedia's lead: the owner chose this document.
_PROMINENCE = 0.8
_EMBEDDED_PICTURE = re.compile(r"(?<![A-Za-z0-9+/=])[A-Za-z0-9+/=]{1000,}")
#: How much longer the text may grow, as each line takes its headings and its lead-in.
_MOST_GROWTH = 4


def read(path: Path, kind: str) -> Article:
    """Raises Mistake or OSError."""
    try:
        names, text, denials = _contents(resolve_name(f"{__package__}.{_READERS[kind]}")(path))
    except limits.Refusal as refusal:
        raise Mistake(f"{path} {refusal}.") from None
    except MemoryError:
        raise Mistake(f"{path} needs more memory than Carl has: split it up.") from None
    except (Mistake, PermissionError, FileNotFoundError, ImportError):
        raise
    except Exception as error:  # A parser can fail on a damaged file in any way.
        raise Mistake(f"{path} is damaged, or is not what its name says.") from error
    title = _storable(path.stem.replace("_", " ")) or _storable(path.stem)
    aliases = tuple(x for x in names if 0 < len(x) <= outline.LONGEST_HEADING and x != title)
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC).astimezone()
    # The screen shortens a long name at its end, where the page's number is.
    source = Source(title if len(title) <= 38 else f"{title[:37]}…", as_of=f"{saved:%Y-%m}")
    page = 1 if kind == "pdf" else None
    return Article(title, text, source, aliases, _PROMINENCE, page, denials=denials)


def _contents(document: Document) -> tuple[list[str], str, tuple[str, ...]]:
    """Its own title and subtitle, which may be empty, its text, and the headings that deny."""
    blocks = superscripts.with_notes_in_place(document.blocks)
    superscripts.settle(blocks)
    blocks = outline.tidied(blocks)
    title = outline.own_title(blocks)
    pages: defaultdict[int, list[str]] = defaultdict(list)
    length, has_lines = 0, False
    for line in outline.lines(blocks, title):
        has_lines = True
        if words := _storable(line.text):
            section = line.section and _storable(line.section) + SECTION_END
            pages[line.page].append(section + words)
            length += len(section) + len(words)
        if length > (most := _MOST_GROWTH * limits.MOST_CHARACTERS):
            raise limits.Refusal(f"has more than {most:,} characters, with each line's headings")
    if has_lines and not length:
        raise limits.Refusal("has no text but what it calls untrue or out of date")
    text = "\f".join("\n".join(pages[at]) for at in range(max(pages, default=0) + 1))
    names = title.text if title else document.title, outline.subtitle(blocks, title)
    headings = dict.fromkeys(_storable(x.text) for x in blocks if isinstance(x, Heading))
    denials = tuple(x[: outline.LONGEST_HEADING] for x in headings if myths.is_denied([x]))
    return list(dict.fromkeys(map(_storable, names))), text, denials


def _storable(text: str) -> str:
    return " ".join(_EMBEDDED_PICTURE.sub("", as_read(text)).split())
