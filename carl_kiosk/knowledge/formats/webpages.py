"""The documents that are HTML underneath: saved pages, Markdown and EPUB books."""

import re
import zipfile
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

import pyromark
from bs4.dammit import EncodingDetector, UnicodeDammit

from carl_kiosk.knowledge.formats import limits, markup, plain
from carl_kiosk.knowledge.formats.archive import Archive, beside
from carl_kiosk.knowledge.formats.blocks import Document, Heading, holders

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n){0,50}?---[ \t]*\n")
_MARKDOWN = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_GFM
)
#: Pandoc's superscript, Obsidian's comments and links, and CriticMarkup's changes.
_DIALECTS = (
    (r"(?<=\w)\^([-−]?\w{1,8})\^", r"<sup>\1</sup>"),
    (r"(?<!\S)%%[^%]{0,2000}%%|\{--[^{}]*--\}|\{>>[^{}]*<<\}", ""),
    (r"!\[\[[^\[\]\n]+\]\]", ""),
    # The parser's own option would make a figure of the footnote's mark in "12[[3]](address)".
    (r"\[\[(?!\d+\])(?:[^\[\]|\n]*\|)?([^\[\]|\n]+)\]\](?!\()", r"\1"),
    (r"\{\+\+([^{}]*)\+\+\}|\{~~[^{}~]*~>([^{}]*)~~\}", r"\1\2"),
    # Between a letter and a sign, as in "only~~£5~~", the standard sees no strike, but people do.
    (r"(?<!~)~~(?=[^\s~])([^~\n]+)(?<=\S)~~(?!~)", r"<del>\1</del>"),
)
_FOOTNOTE = re.compile(r'(?s)(<div class="footnote-definition".*?(?:</div>|\Z))')
_LARGEST_SHEET_BYTES = 2_000_000


def read_html(path: Path) -> Document:
    with path.open("rb") as file:
        declared = EncodingDetector.find_declared_encoding(file.read(2_048), is_html=True)
    room = _LARGEST_SHEET_BYTES

    def linked(address: str) -> str:
        """Only what was saved with the page, in its folder or below."""
        nonlocal room
        try:
            sheet = (path.parent / unquote(address.partition("?")[0])).resolve()
            if sheet.is_relative_to(path.parent.resolve()) and sheet.is_file():
                room -= sheet.stat().st_size
                return _decoded(sheet.read_bytes()) if room >= 0 else ""
        except (OSError, ValueError):
            pass
        return ""

    return markup.read("\n".join(plain.lines(path, declared)), linked)


def read_markdown(path: Path) -> Document:
    text = _FRONT_MATTER.sub("", "\n".join(plain.lines(path)))
    rows = re.finditer(r"(?m)^[^|\n]*\|.*", text)
    limits.check_cells(sum(row[0].strip("| ").count("|") + 1 for row in rows))
    for pattern, replacement in _DIALECTS:
        text = re.sub(pattern, replacement, text)
    parts = _FOOTNOTE.split(pyromark.html(text, options=_MARKDOWN))
    body, notes = (markup.read("".join(parts[at::2])) for at in (0, 1))
    # The notes are under the title, but not under the last section.
    body.blocks += [Heading("", 2), *notes.blocks] if notes.blocks else []
    return body


def read_epub(path: Path) -> Document:
    with zipfile.ZipFile(path) as packed:
        archive = Archive(packed)
        container = archive.xml("META-INF/container.xml")
        root = next(container.iter("{*}rootfile")).get("full-path", "")
        package = archive.xml(root)
        files = {
            item.get("id"): beside(root, item.get("href", ""))
            for item in package.iter("{*}item")
            if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "")
        }
        spine = (files.get(each.get("idref")) for each in package.iter("{*}itemref"))
        chapters = [name for name in dict.fromkeys(spine) if name]
        # A book with no DRM may still have its fonts scrambled.
        locked = archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
        if {beside("", each.get("URI", "")) for each in locked}.intersection(chapters):
            raise limits.Refusal("is locked by DRM: Carl reads only books without it")

        @cache
        def sheet(name: str) -> str:
            return _decoded(archive.read(name)) if name in archive else ""

        def linked(chapter: str, address: str) -> str:
            return sheet(beside(chapter, address))

        book, length = Document([], package.findtext(".//{*}title") or ""), 0
        for name in chapters:
            blocks = markup.read(_decoded(archive.read(name)), partial(linked, name)).blocks
            limits.check_length(length := length + sum(len(x.text) for x in holders(blocks)))
            book.blocks += blocks
        return book


def _decoded(data: bytes) -> str:
    # Of an empty file, the library logs a warning.
    return UnicodeDammit(data or b" ", user_encodings=["utf-8"], is_html=True).unicode_markup or ""
