"""A Vectara corpus, for retrieval only."""

from collections.abc import Iterator
from itertools import islice

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.online import json_api
from carl_kiosk.knowledge.passage import Passage, cut
from carl_kiosk.net.sse import Json

_NAME = "Vectara"
_RESULTS = 8
_PER_RESULT = 3


class Vectara:
    def __init__(self, origin: str, corpus: str, key: str) -> None:
        self._url = f"{origin}/v2/query"
        self._search = {"corpora": [{"corpus_key": corpus}], "limit": _RESULTS}
        self._api = json_api.JsonApi(_NAME, {"x-api-key": key}, has_key=True)

    def search(self, query: Query) -> list[Passage]:
        if not query.text:
            return []
        body = {"query": query.text[: json_api.LONGEST_QUERY], "search": self._search}
        results = islice(self._api.ask(self._url, body=body)["search_results"], _RESULTS)
        return [passage for result in results for passage in _passages(result)]


def _passages(result: Json) -> Iterator[Passage]:
    def stored(name: str) -> Json:
        """Vectara knows only what was stored with the document, or with this part of it."""
        return result["document_metadata"][name] or result["part_metadata"][name]

    url = json_api.address(stored("url"))
    title = stored("title").text.strip() or result["document_id"].text.strip() or _NAME
    publisher = stored("publisher").text.strip() or json_api.site(url) or title
    source = Source(publisher, url, json_api.date(stored("date")))
    for text in islice(cut(result["text"].text), _PER_RESULT):
        yield Passage(text, title, source, position=1, page=stored("page").count or None)
