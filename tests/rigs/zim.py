"""Writing ZIM files, laid out as Kiwix's are."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from urllib.parse import quote

from libzim.writer import Creator, Hint, Item, StringProvider

_AN_ARTICLE: dict[Hint, int] = {Hint["FRONT_ARTICLE"]: True}


class _Page(Item):
    def __init__(self, title: str, html: str) -> None:
        super().__init__()
        self._title, self._html = title, html

    def get_path(self) -> str:
        return path_of(self._title)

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
            creator.add_redirection(path_of(title), title, path_of(target), _AN_ARTICLE)
        for name, value in {"Language": "eng", **metadata}.items():
            creator.add_metadata(name, value)


def as_html(title: str, body: str, edited: str = "") -> str:
    url = f"https://en.wikipedia.org/wiki/{quote(path_of(title))}"
    return (
        f'<!DOCTYPE html><html><head><meta charset="UTF-8"><title>{escape(title)}</title>'
        f'<link rel="canonical" href="{url}"></head><body><h1>{escape(title)}</h1>{body}'
        f'<div class="zim-footer"><a title="Last edited on {escape(edited)}" href="{url}"></a>'
        "</div></body></html>"
    )


def path_of(title: str) -> str:
    return title.replace(" ", "_")
