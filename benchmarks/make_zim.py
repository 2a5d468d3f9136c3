"""Build a ZIM file, laid out as Kiwix's are, from JSON Lines of {title, text, as_of}.

    python -m benchmarks.make_zim wiki.zim articles.jsonl.gz leads.jsonl.gz

Of two articles with one title, the first is kept. The other names in its opening become redirects.
"""

import argparse
import gzip
import json
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.formats import encyclopedia
from carl_kiosk.knowledge.passage import Article
from tests.rigs.zim import as_html, path_of, write_zim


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
        articles.setdefault(path_of(article.title), article)
    redirects = {
        title: article.title
        for article in sorted(articles.values(), key=lambda article: article.prominence)
        for alias in article.aliases
        if path_of(title := alias[0].upper() + alias[1:].replace("_", " ")) not in articles
    }
    metadata = {"Title": "Wikipedia", "Creator": "Wikipedia"}
    if args.date:
        metadata["Date"] = args.date
    write_zim(args.zim, map(_page, articles.values()), redirects, metadata)


if __name__ == "__main__":
    main()
