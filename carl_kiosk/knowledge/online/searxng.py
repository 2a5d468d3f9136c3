"""A SearXNG server: the snippets of a web search."""

import re
from dataclasses import dataclass
from itertools import islice

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.online import json_api
from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.passage import Passage, cut, sentences
from carl_kiosk.net.sse import Json

_RESULTS = 10
_PER_RESULT = 2
#: By the days that each covers.
_TIME_RANGES = {1: "day", 31: "month", 366: "year"}
_ELLIPSIS = re.compile(r"\.\.\.|…")
_DATE_LINE = re.compile(r"^[\w ,]{6,20} [·—] ")


@dataclass(frozen=True, slots=True)
class Hit:
    source: Source
    #: Its snippet, which may be empty.
    passages: tuple[Passage, ...]


class Searxng:
    def __init__(self, base_url: str, allowed: AllowList | None = None) -> None:
        self._url = f"{base_url}/search"
        self._allowed = allowed
        self._api = json_api.JsonApi("SearXNG", {})

    def search(self, query: Query) -> list[Passage]:
        hits = self.hits(query.text) if query.text else []
        return [passage for hit in hits for passage in hit.passages]

    def hits(self, text: str, recency_days: int | None = None) -> list[Hit]:
        # A word that begins with one of these would choose an engine, a language or a time limit.
        text = re.sub(r"(?<!\S)[!:<?]+", "", text[: json_api.LONGEST_QUERY])
        params = {"q": text, "format": "json", "language": "en", "safesearch": "1"}
        if recency_days and recency_days <= max(_TIME_RANGES):
            params["time_range"] = _TIME_RANGES[min(d for d in _TIME_RANGES if d >= recency_days)]
        results = (
            result
            for result in self._api.ask(self._url, params=params)["results"]
            if not self._allowed or self._allowed.admits(result["url"].text)
        )
        return list(filter(None, map(_hit, islice(results, _RESULTS))))


def _hit(result: Json) -> Hit | None:
    if not (url := json_api.address(result["url"])):
        return None
    source = Source(json_api.site(url), url, json_api.date(result["publishedDate"]))
    title = re.split(r" [-|–—] ", result["title"].text)[0].strip() or source.name
    texts = islice(cut(_whole_sentences(result["content"].text)), _PER_RESULT)
    # A snippet is from anywhere in its page, so it is never taken for the opening.
    return Hit(source, tuple(Passage(text, title, source, position=1) for text in texts))


def _whole_sentences(snippet: str) -> str:
    """A sentence that was cut short may have lost its "not", and a question states nothing."""
    return "\n".join(
        " ".join(each for each in sentences(run) if re.fullmatch(r'[A-Z\d"“].*[.!]["”]?', each))
        for run in _ELLIPSIS.split(_DATE_LINE.sub("", snippet))
    )
