"""The files that the owner names: finding them, telling their kinds, and reading them."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from carl_kiosk.core.errors import Mistake
from carl_kiosk.knowledge.formats import jsonl, limits
from carl_kiosk.knowledge.passage import Article

_KINDS = {
    "zim": (".zim", ".zimaa"),
    "jsonl": (".jsonl", ".ndjson", ".json", ".jsonl.gz", ".ndjson.gz", ".json.gz"),
    "text": (".txt", ".text"),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "word": (".docx",),
    "epub": (".epub",),
    "csv": (".csv", ".tsv"),
}
#: The usual ones, to name to the owner.
ENDINGS = (".pdf", ".docx", ".epub", ".csv", ".txt", ".md", ".html", ".jsonl", ".jsonl.gz", ".zim")
MOST_FILES = 20_000


def kind_of(path: Path) -> str | None:
    return next((kind for kind, ends in _KINDS.items() if path.name.lower().endswith(ends)), None)


def files_in(folder: Path, refuse: Callable[[str], None]) -> Iterator[Path]:
    """Every file but the hidden ones, and those with which Word marks a document as open."""

    def unreadable(error: OSError) -> None:
        refuse(f"Cannot read {error.filename}: {error.strerror}.")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = _visible(folders)
        count += len(names)
        if count > MOST_FILES:
            raise Mistake(f"{folder} holds more than {MOST_FILES:,} files.")
        yield from (Path(parent, name) for name in _visible(names))


def _visible(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith((".", "~$")))


def digest(path: Path, kind: str) -> str:
    """Raises Mistake if the file cannot be read, or is too large to be."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Mistake(f"{path} is not an ordinary file.")
        if kind != "jsonl" and status.st_size > limits.MOST_MB * 1_000_000:
            raise Mistake(f"{path} is larger than {limits.MOST_MB} MB.")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise _unreadable(path, error) from error


def read(path: Path, kind: str, advance: Callable[[int], None]) -> Iterator[Article]:
    """Tells `advance` how many of the file's bytes have been read. Raises Mistake."""
    from carl_kiosk.knowledge.formats import documents

    try:
        if kind == "jsonl":
            yield from jsonl.read(path, advance)
        else:
            yield documents.read(path, kind)
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> Mistake:
    return Mistake(f"Cannot read {path}: {error.strerror or error}.")
