"""The web agent: a search, held to the allow-list, and the pages that it leads to."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import partial

from carl_kiosk.knowledge.online.fetch import Barred, Fetcher, Unread
from carl_kiosk.knowledge.online.searxng import Hit, Searxng
from carl_kiosk.knowledge.online.webpage import read_page
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.modes.debate.agents import Errand
from carl_kiosk.modes.debate.reader import Reader
from carl_kiosk.net.threads import BoundedThreads

_MOST_PAGES = 4
#: The share of the time left that pages may take. The rest is for reading them.
_FETCHING_SHARE = 0.8


class SearchAgent:
    def __init__(self, searxng: Searxng, fetcher: Fetcher, reader: Reader) -> None:
        """The search and the fetcher each keep to the allow-list."""
        self._searxng = searxng
        self._fetcher = fetcher
        self._reader = reader
        self._threads = BoundedThreads("page", 3 * _MOST_PAGES)

    def run(self, errand: Errand) -> None:
        hits = self._searxng.hits(errand.order.text, errand.order.recency_days)[:_MOST_PAGES]
        seconds = errand.seconds_left * _FETCHING_SHARE
        if errand.dropped.is_set() or not seconds:
            return
        pages = [self._threads.start(partial(self._read, hit, seconds)) for hit in hits]
        wait(list(filter(None, pages)), seconds)
        found = (_passages(hit, page) for hit, page in zip(hits, pages, strict=True))
        self._reader.study(errand, [passage for each in found for passage in each])

    def _read(self, hit: Hit, seconds: float) -> list[Passage]:
        return read_page(self._fetcher.fetch(hit.source.url or "", seconds), hit.source.as_of)


def _passages(hit: Hit, page: Future[list[Passage]] | None) -> Sequence[Passage]:
    """The search's own snippet stands in for a page that could not be read."""
    try:
        return (page.result() if page and page.done() else []) or hit.passages
    except Unread:
        return hit.passages
    except Barred:
        return ()
