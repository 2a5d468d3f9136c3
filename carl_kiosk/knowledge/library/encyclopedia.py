"""Whether Carl has an encyclopedia, and whether the installer has yet to fetch one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.core.errors import Fault
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry

_RECORD = "wikipedia.json"
_VERSION = 1
#: A collection of this many articles is an encyclopedia, whatever its file is called.
_MANY_ARTICLES = 1000


@dataclass(frozen=True, slots=True)
class Pending:
    """The download that the installer set out to make."""

    edition: str
    #: If not the state folder's own.
    folder: Path | None = None


def is_encyclopedia(entry: Entry) -> bool:
    is_wikipedia = entry.kind == "zim" and "wikipedia" in Path(entry.path).name.lower()
    is_large = entry.kind in ("zim", "jsonl") and entry.articles >= _MANY_ARTICLES
    return entry.persona is None and (is_wikipedia or is_large)


def has_encyclopedia(state_dir: Path) -> bool:
    """Cheap enough to poll. One whose disk is unplugged still counts."""
    return _has_encyclopedia(state_dir, Catalogue(state_dir).edition())


@lru_cache(1)
def _has_encyclopedia(state_dir: Path, _edition: tuple[int, ...]) -> bool:
    try:
        return any(map(is_encyclopedia, Catalogue(state_dir).entries()))
    except Fault:
        # There may well be one, and no other could be added.
        return True


def is_undecided(state_dir: Path) -> bool:
    """Whether neither an installer nor the owner has yet had a say in the library."""
    return not ((state_dir / _RECORD).exists() or Catalogue(state_dir).edition())


def read_pending(state_dir: Path) -> Pending | None:
    match read_record(state_dir / _RECORD, _VERSION):
        case {"edition": str(edition), "folder": str() | None as folder}:
            return Pending(edition, Path(folder) if folder else None)
    return None


def save_pending(state_dir: Path, pending: Pending | None) -> None:
    """A card too full for this has no room for an encyclopedia either."""
    folder = pending and pending.folder and str(pending.folder.absolute())
    with suppress(OSError):
        record = {"edition": pending and pending.edition, "folder": folder}
        save_record(state_dir / _RECORD, _VERSION, record)


def drop_pending(state_dir: Path) -> None:
    if read_pending(state_dir):
        save_pending(state_dir, None)
