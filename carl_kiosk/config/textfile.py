"""Text files as people save them: any line ending, and any of the usual encodings."""

import codecs
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from carl_kiosk.config.causes import unreadable
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.wording import Phrase

STDIN = "standard input"
LONGEST_LINE = 20_000
#: What web pages declare when they are in Windows-1252.
_MISNOMERS = ["iso-8859-1", "utf-16"]
_NOT_PLAIN = {
    b"{\\rtf": Phrase("rich text"),
    b"PK\x03\x04": Phrase("an office document or a ZIP archive"),
    b"\xd0\xcf\x11\xe0": Phrase("an office document"),
    b"\x1f\x8b": Phrase("a gzip archive"),
    b"%PDF-": Phrase("a PDF"),
}
_ZERO_BYTE = Phrase("{name} is not a text file: line {number} holds a zero byte.")
_TOO_LONG = Phrase("{name}, line {number}: longer than {longest:,} characters.")
#: A terminal's colour codes, and what does not show: a BOM where files were joined, DOS's Ctrl-Z.
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")


def read_lines(path: Path) -> Iterator[str]:
    try:
        with path.open("rb") as file:
            yield from lines_of(file, str(path))
    except OSError as error:
        raise unreadable(path, error) from error


def read_stdin() -> Iterator[str]:
    if sys.stdin is None:
        raise Mistake(f"Cannot read {STDIN}: it is closed.")
    return lines_of(cast(io.BufferedReader, sys.stdin.buffer), STDIN)


def lines_waiting() -> int:
    """After `read_stdin`: how many lines have arrived, once any has."""
    return len(cast(io.BufferedReader, sys.stdin.buffer).peek().splitlines())


def read_small(path: Path, limit: int = 100_000) -> str:
    """The whole text of a file that has no reason to be long, such as one of settings."""
    text = io.StringIO()
    for line in read_lines(path):
        if text.tell() + len(line) > limit:
            raise Mistake(
                Phrase("{path} is longer than {limit:,} characters.", path=path, limit=limit)
            )
        text.write(f"{line}\n")
    return text.getvalue()


def lines_of(
    file: io.BufferedReader, name: str, longest: int = LONGEST_LINE, declared: str | None = None
) -> Iterator[str]:
    """The lines without their endings, each as soon as it arrives."""
    head = file.peek(8)
    for signature, kind in _NOT_PLAIN.items():
        if head.startswith(signature):
            raise Mistake(Phrase("{name} is {kind}: save it as plain text.", name=name, kind=kind))
    # UTF-16 must be told before a line's end can be found. Other bytes are left for `decode`.
    encoding = json.detect_encoding(head)
    text = io.TextIOWrapper(file, encoding, "surrogateescape" if "utf-8" in encoding else "strict")
    try:
        for number, line in enumerate(iter(lambda: text.readline(longest + 1), ""), 1):
            if "\0" in line:
                raise Mistake(_ZERO_BYTE.format(name=name, number=number))
            if len(line := line.removesuffix("\n")) > longest:
                raise Mistake(_TOO_LONG.format(name=name, number=number, longest=longest))
            yield as_read(decode(line.encode(errors="surrogateescape"), declared))
    except UnicodeError:
        raise Mistake(Phrase("{name} is not a text file, or is damaged.", name=name)) from None


def decode(line: bytes, declared: str | None = None) -> str:
    """One line at a time, as files are joined and appended to by programs that disagree."""
    # Most starts are spared the import. Of a line with nothing in it, the library logs a warning.
    if (line := line.removeprefix(codecs.BOM_UTF8)).isascii():
        return line.decode()
    from bs4 import UnicodeDammit

    # Editors save as UTF-8 or as ANSI whatever a page declares. Latin-1 reads any bytes at all.
    order = ["utf-8", *filter(None, [declared]), "windows-1252", "latin-1"]
    return UnicodeDammit(line, order, exclude_encodings=_MISNOMERS).unicode_markup or ""


def as_read(text: str) -> str:
    """The characters that a reader would see, for text from a file of any format."""
    # JSON can spell half a character, which nothing after this could encode.
    whole = text.encode(errors="replace").decode()
    # A Mac may write an accent apart from its letter, and web pages have no-break spaces.
    return unicodedata.normalize("NFC", _UNSEEN.sub("", whole)).replace("\xa0", " ")
