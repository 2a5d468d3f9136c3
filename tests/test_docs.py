"""Every link in the Markdown leads somewhere, and so does every page that the code names."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[1]
FOLDERS = "assets benchmarks carl_kiosk docs examples requirements setup systemd tests training"
FILES = [
    path
    for paths in (CHECKOUT.iterdir(), *((CHECKOUT / name).rglob("*") for name in FOLDERS.split()))
    for path in sorted(paths)
    if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
]
PAGES = [path for path in FILES if path.suffix == ".md"]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def anchors(page):
    """As GitHub makes them: lower case, with no punctuation, and a hyphen for each space."""
    headings = [text for tag, text in pairwise(tokens(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", text.content.lower()).replace(" ", "-") for text in headings}


def links(page):
    for block in tokens(page):
        for token in (block, *(block.children or ())):
            yield from (token.attrs[name] for name in ("href", "src") if name in token.attrs)
            if token.type.startswith("html_"):
                yield from re.findall(r'(?:href|src)="([^"]*)"', token.content)


def resolves(link, source):
    address = urlsplit(link)
    if address.scheme:
        return True
    target = source.parent / unquote(address.path) if address.path else source
    return target.exists() and (not address.fragment or address.fragment in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_every_relative_link_and_anchor_resolves(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


def test_the_readme_links_to_every_page_of_the_manual():
    pages = {f"docs/{page.name}" for page in (CHECKOUT / "docs").glob("*.md")}
    assert pages <= set(links(CHECKOUT / "README.md"))


def test_every_page_that_the_code_names_exists():
    missing = [
        (str(path.relative_to(CHECKOUT)), name)
        for path in FILES
        for name in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", path.read_text(errors="replace"))
        if not resolves(name, CHECKOUT / "README.md")
    ]
    assert missing == []
