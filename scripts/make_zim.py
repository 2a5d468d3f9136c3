"""Build a ZIM file, laid out as Kiwix's are, from JSON Lines of {title, text, as_of}.

    python scripts/make_zim.py wiki.zim articles.jsonl.gz leads.jsonl.gz

Of two articles with one title, the first is kept. The other names in its opening become redirects.
"""

import argparse
import gzip
import json
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote

from libzim.writer import Creator, Hint, Item, StringProvider

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.formats import encyclopedia
from carl_kiosk.knowledge.passage import Article

_AN_ARTICLE: dict[Hint, int] = {Hint["FRONT_ARTICLE"]: True}


class _Page(Item):
    def __init__(self, title: str, html: str) -> None:
        super().__init__()
        self._title, self._html = title, html

    def get_path(self) -> str:
        return _path(self._title)

    def get_title(self) -> str:
        return self._title

    def get_mimetype(self) -> str:
        return "text/html"

    def get_contentprovider(self) -> StringProvider:
        return StringProvider(self._html)

    def get_hints(self) -> dict[Hint, int]:
        return _AN_ARTICLE


def write_zim(
    path: Path,
    pages: Iterable[tuple[str, str]],
    redirects: Mapping[str, str],
    metadata: Mapping[str, str],
    *,
    indexed: bool = True,
) -> None:
    """`pages` are titles with their HTML; `redirects` lead from one title to another."""
    with Creator(path).config_indexing(indexed, "eng").config_nbworkers(1) as creator:
        for title, html in pages:
            creator.add_item(_Page(title, html))
        for title, target in redirects.items():
            creator.add_redirection(_path(title), title, _path(target), _AN_ARTICLE)
        for name, value in {"Language": "eng", **metadata}.items():
            creator.add_metadata(name, value)


def as_html(title: str, body: str, edited: str = "") -> str:
    url = f"https://en.wikipedia.org/wiki/{quote(_path(title))}"
    return (
        f'<!DOCTYPE html><html><head><meta charset="UTF-8"><title>{escape(title)}</title>'
        f'<link rel="canonical" href="{url}"></head><body><h1>{escape(title)}</h1>{body}'
        f'<div class="zim-footer"><a title="Last edited on {escape(edited)}" href="{url}"></a>'
        "</div></body></html>"
    )


def _path(title: str) -> str:
    return title.replace(" ", "_")


def _articles(files: Iterable[Path]) -> Iterator[Article]:
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, filter(str.strip, lines)):
                source = Source("Wikipedia", as_of=record.get("as_of"))
                yield encyclopedia.article(record["title"], record["text"], source)


def _page(article: Article) -> tuple[str, str]:
    body = "".join(f"<p>{escape(line)}</p>" for line in article.text.splitlines())
    return article.title, as_html(article.title, body, article.source.as_of or "")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a ZIM file from JSON Lines.")
    parser.add_argument("zim", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--date", help="YYYY-MM-DD, for the file, and for articles with no as_of")
    args = parser.parse_args()
    articles: dict[str, Article] = {}
    for article in _articles(args.files):
        articles.setdefault(_path(article.title), article)
    redirects = {
        title: article.title
        for article in sorted(articles.values(), key=lambda article: article.prominence)
        for alias in article.aliases
        if _path(title := alias[0].upper() + alias[1:].replace("_", " ")) not in articles
    }
    metadata = {"Title": "Wikipedia", "Creator": "Wikipedia"}
    if args.date:
        metadata["Date"] = args.date
    write_zim(args.zim, map(_page, articles.values()), redirects, metadata)


if __name__ == "__main__":
    main()
