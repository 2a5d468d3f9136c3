"""A web page as passages, with its publisher and the date that it gives for itself."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice

from bs4.dammit import EncodingDetector
from dateutil import parser as dates

from carl_kiosk.config import clock
from carl_kiosk.config.textfile import decode
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.online import json_api
from carl_kiosk.knowledge.online.fetch import Barred, Page
from carl_kiosk.knowledge.passage import Passage, cut
from carl_kiosk.knowledge.zim import markup
from carl_kiosk.net.sse import Json

_MOST_PASSAGES = 80
_LEAST_WORDS = 5
#: How schema.org and Open Graph mark a paywall.
_PAYWALL = re.compile(
    r"""isAccessibleForFree["']?\s*(?::|content=)\s*["']?false"""
    r"""|content_tier["']\s+content=["'](?:locked|metered)""",
    re.IGNORECASE,
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_DAY = rf"(\d{{4}}-\d\d-\d\d|(?:\d\d? )?{_MONTH} (?:\d\d?, )?\d{{4}})"
_AS_OF = re.compile(rf"\b[Aa]s (?:of|at):? {_DAY}")
_UPDATED = re.compile(rf"(?i:updated|modified|revised|published|released?)(?i: on| date)?:? {_DAY}")
#: The names of the tags and keys that date a page, the best first.
_DATE_NAMES = (
    "article:modified_time",
    "dateModified",
    "dcterms.modified",
    "og:updated_time",
    "article:published_time",
    "datePublished",
    "dcterms.issued",
    "dc.date",
    "date",
)


def read_page(page: Page, listed_as_of: str | None = None) -> list[Passage]:
    """`listed_as_of` is for a page that gives no date. Raises Barred if the page is gated."""
    html = _decoded(page)
    root = markup.parse(html.encode(errors="replace"))
    if root is None or (body := root.find("body")) is None:
        return []
    main = next(body.iter("main", "article"), body)
    # Many an open page has a log-in box in its margin.
    has_password = any(
        field.get("type", "").lower() == "password"
        and next(field.iterancestors("header", "nav", "aside", "footer"), None) is None
        for field in main.iter("input")
    )
    if has_password or _PAYWALL.search(html):
        raise Barred("It is behind a gate.")
    dated = next(filter(_is_past, _dates(root, html)), listed_as_of)
    # The site's name is taken from its address, which a page cannot make up.
    site = json_api.site(page.url)
    title = re.split(r" [-|–—] ", " ".join((root.findtext(".//title") or "").split()))[0] or site
    for block in main.iter("h1", "h2", "h3", "h4", "pre"):
        block.tag = "p"
    markup.strip(main)
    prose = [line for line in markup.lines(main) if line.count(" ") + 1 >= _LEAST_WORDS]
    return [
        Passage(text, title, Source(site, page.url, _own_date(text) or dated), position=1)
        for text in islice(cut("\n".join(prose)), _MOST_PASSAGES)
    ]


def _decoded(page: Page) -> str:
    declared = page.headers.get_content_charset() or EncodingDetector.find_declared_encoding(
        page.body, is_html=True
    )
    # A long page is cut short, perhaps inside a character.
    lines = page.body.rstrip(bytes(range(0x80, 0x100))).splitlines(keepends=True)
    return "".join(decode(line, declared) for line in lines)


def _dates(root: markup.Element, html: str) -> Iterator[str | None]:
    """The header Last-Modified is no use: most sites give the moment of the request."""
    text = " ".join(markup.raw_text(root).split())
    tags = {
        (tag.get("property") or tag.get("name") or tag.get("itemprop") or "").lower(): tag
        for tag in root.iter("meta")
    }
    if found := re.search(rf"\b(?:[Dd]ata|[Ff]igures) (?:are |is )?{_AS_OF.pattern}", text):
        yield _iso(found[1])
    for name in _DATE_NAMES:
        if (tag := tags.get(name.lower())) is not None:
            yield json_api.date(Json(tag.get("content")))
        if name != "date" and (found := re.search(rf'"{name}"\s*:\s*"([^"]{{4,40}})"', html)):
            yield json_api.date(Json(found[1]))
    if found := _UPDATED.search(text):
        yield _iso(found[1])
    yield from (json_api.date(Json(tag.get("datetime"))) for tag in islice(root.iter("time"), 1))


def _own_date(passage: str) -> str | None:
    found = _AS_OF.search(passage)
    return day if found and _is_past(day := _iso(found[1])) else None


def _iso(written: str) -> str | None:
    with suppress(ValueError, OverflowError):
        day = dates.parse(written, default=datetime.min).date().isoformat()  # noqa: DTZ901
        return day if len(re.findall(r"\d+", written)) > 1 else day[:7]
    return None


def _is_past(day: str | None) -> bool:
    today = clock.today()
    return day is not None and (today is None or day <= today.isoformat())
