"""Kiwix's OPDS catalogue, and the Metalink file (RFC 5854) that describes each download."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urljoin

from lxml import etree

from carl_kiosk.core.errors import Fault
from carl_kiosk.net.bounded import BoundedClient
from carl_kiosk.net.download import RemoteFile

#: By the name of its file: Carl's name for each edition, what it is, and roughly its size, so that
#: it can be offered before Kiwix has been asked. None has pictures, which Carl cannot use.
_EDITIONS = {
    "top_mini": ("top-leads", "The openings of the most read articles", 330_000_000),
    "simple_all_nopic": ("simple", "All of Simple English Wikipedia", 1_100_000_000),
    "top_nopic": ("top", "The most read articles, whole", 2_300_000_000),
    "all_mini": ("all-leads", "The opening of every article", 12_000_000_000),
    "all_nopic": ("all", "Every article, whole", 53_000_000_000),
}
ABOUT = {name: about for name, about, _ in _EDITIONS.values()}
USUAL_BYTES = {name: size for name, _, size in _EDITIONS.values()}
NAMES = tuple(ABOUT)

#: Simple English has been both "en_simple" and "en-simple".
_FILENAME = re.compile(r"wikipedia_en[_-](?P<kind>[a-z_]+)_(?P<month>\d{4}-\d\d[a-z]?)\.zim")
_MOST_BYTES = 16 << 20
#: The Metalink of a large edition lists many thousands of pieces.
_GIVE_UP_SECONDS = 120
_MIRRORS = 4


@dataclass(frozen=True, slots=True)
class Edition:
    name: str
    about: str
    #: "2026-06", or "2026-06a" for the month's second release.
    month: str
    #: As the catalogue has it, which may be rounded.
    size_bytes: int
    filename: str
    url: str

    def supersedes(self, filename: str) -> bool:
        other = _FILENAME.fullmatch(filename)
        return other is not None and name_of(filename) == self.name and other["month"] < self.month


def name_of(filename: str) -> str | None:
    file = _FILENAME.fullmatch(filename)
    return _EDITIONS[file["kind"]][0] if file and file["kind"] in _EDITIONS else None


def offered(catalogue_url: str) -> list[Edition]:
    url = f"{catalogue_url}/entries?lang=eng&category=wikipedia&count=-1"
    by_age = sorted(_editions(_xml(url), url), key=lambda edition: edition.month)
    newest = {edition.name: edition for edition in by_age}
    if not newest:
        raise Fault(f"The catalogue at {catalogue_url} offers no English Wikipedia.")
    return sorted(newest.values(), key=lambda edition: edition.size_bytes)


def metalink(edition: Edition) -> RemoteFile:
    file = _xml(f"{edition.url}.meta4").find("{*}file")
    size = _number(file.findtext("{*}size")) if file is not None else 0
    if file is None or not size:
        raise Fault(f"Kiwix does not describe {edition.filename} yet: try again later.")
    sha256 = _sha256(file.findtext("{*}hash[@type='sha-256']") or "") or _sha256(
        _fetch(f"{edition.url}.sha256").decode(errors="replace")
    )
    if not sha256:
        raise Fault(f"Kiwix has no checksum for {edition.filename} yet: try again later.")
    ranked = sorted(file.iterfind("{*}url"), key=lambda url: _number(url.get("priority")) or 1e6)
    mirrors = [text for url in ranked if _is_web(text := (url.text or "").strip())]
    urls = (*mirrors[:_MIRRORS], edition.url)
    for pieces in file.iterfind("{*}pieces[@type='sha-1']"):
        length = _number(pieces.get("length"))
        hashes = tuple((each.text or "").strip().lower() for each in pieces.iterfind("{*}hash"))
        if length and len(hashes) == len(range(0, size, length)):
            return RemoteFile(urls, size, sha256, hashes, length)
    return RemoteFile(urls, size, sha256)


def _editions(feed: etree._Element, feed_url: str) -> Iterator[Edition]:
    for link in feed.iterfind("{*}entry/{*}link[@type='application/x-zim']"):
        href = link.get("href", "").removesuffix(".meta4")
        file = _FILENAME.fullmatch(href.rpartition("/")[2])
        if file and file["kind"] in _EDITIONS and _is_web(url := urljoin(feed_url, href)):
            name, about, _ = _EDITIONS[file["kind"]]
            yield Edition(name, about, file["month"], _number(link.get("length")), file[0], url)


def _xml(url: str) -> etree._Element:
    try:
        return etree.fromstring(_fetch(url), etree.XMLParser(resolve_entities=False))
    except etree.LxmlError:
        raise Fault("Kiwix's reply could not be read: does the Wi-Fi want a log-in?") from None


def _fetch(url: str) -> bytes:
    client = BoundedClient(
        "Kiwix", {}, seconds=_GIVE_UP_SECONDS, most_bytes=_MOST_BYTES, follows_redirects=True
    )
    with closing(client):
        reply = client.request(url)
    if reply.status != HTTPStatus.OK:
        raise Fault(f"Kiwix answered {reply.status} for {url.partition('?')[0]}.")
    return reply.body


def _sha256(text: str) -> str | None:
    found = re.match(r"\s*([0-9a-f]{64})\b", text.lower())
    return found[1] if found else None


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"\s*[0-9]{1,15}\s*", text) else 0


def _is_web(url: str) -> bool:
    return url.startswith(("https://", "http://"))
