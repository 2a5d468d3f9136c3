"""Wikipedia's API: the leads of the articles that its own search finds.

https://www.mediawiki.org/wiki/Wikimedia_APIs/Access_policy
"""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import islice

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.online import json_api
from carl_kiosk.knowledge.online.searches import Searches
from carl_kiosk.knowledge.passage import Passage, cut, name_key
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.sse import Json

_NAME = "Wikipedia"
_ARTICLES = 4
_PER_ARTICLE = 8
_PARAMS = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "generator": "search",
    "gsrlimit": str(_ARTICLES),
    "prop": "extracts|info|pageprops|redirects|revisions",
    "exintro": "1",
    "explaintext": "1",
    "inprop": "url",
    "ppprop": "disambiguation",
    "rdprop": "title|fragment",
    "rdnamespace": "0",
    "rdlimit": "max",
    "rvprop": "timestamp",
}


class Wikipedia:
    def __init__(self, origin: str, contact: str, searches: Searches) -> None:
        self._url = f"{origin}/w/api.php"
        self._api = json_api.JsonApi(
            _NAME, {"User-Agent": f"Carl/{version('carl-kiosk')} ({contact})"}
        )
        self._searches = searches

    def search(self, query: Query) -> list[Passage]:
        # Its search wants every word to match, and reads quotes, dashes and colons as operators.
        terms = map(name_key, (*query.subjects[:1], *query.keywords))
        words = " ".join(dict.fromkeys(" ".join(terms).split()))[: json_api.LONGEST_QUERY]
        if not (query.text and words):
            return []
        subjects = set(map(name_key, query.subjects))
        pages = self._searches.results(words, self._fetch)
        return [passage for page in pages for passage in _passages(page, subjects)]

    def _fetch(self, words: str) -> list[Json]:
        reply = self._api.ask(self._url, params=_PARAMS | {"gsrsearch": words})
        if "error" in reply:
            is_limited = reply["error"]["code"].text == "ratelimited"
            raise Outage(_NAME, Cause.MINUTE_QUOTA if is_limited else Cause.BUSY)
        articles = (
            page for page in reply["query"]["pages"] if "disambiguation" not in page["pageprops"]
        )
        return sorted(articles, key=lambda page: page["index"].count)[:_ARTICLES]


def _passages(page: Json, subjects: set[str]) -> Iterator[Passage]:
    edited = json_api.date(page["revisions"].first["timestamp"])
    source = Source(_NAME, json_api.address(page["fullurl"]), edited)
    # A redirect to one section is the name of something else.
    names = (each["title"].text for each in page["redirects"] if not each["fragment"])
    aliases = tuple(name for name in names if name_key(name) in subjects)
    if title := page["title"].text.strip():
        for position, text in enumerate(islice(cut(page["extract"].text), _PER_ARTICLE)):
            yield Passage(text, title, source, aliases, position)
