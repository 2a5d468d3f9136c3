"""What the state folder holds, for `carl reset` and for backups. Add each new name to a list."""

from collections.abc import Iterator
from pathlib import Path

from carl_kiosk.config import paths

#: With what each is to the owner. A backup holds these less their keys, and what was deleted.
_SIFTED = {
    "settings.json": "saved settings and keys",
    "history.sqlite": "history",
    "knowledge/": "documents",
    "uploads/": "uploads",
}
#: It holds these as they are.
COPIED = {
    "vetoes.json": "vetoes",
    "personas/": "personas",
    "prompts/": "your prompts",
}
#: It holds none of these, and a restore leaves them alone.
_THIS_CARDS = {
    "settings.good.json": "the last settings that worked",
    "history.damaged-*.sqlite": "damaged history that was set aside",
    "history.erase-*": "notes of history to erase",
    "history.erased-*": "notes of history that was erased",
    "pairings.json": "paired phones",
    "pairings.lock": "the lock on the pairings",
    "certificate.json": "the phone page's certificate",
    "web.json": "the phone page's address",
    "vetoes.copy.json": "the copy of the vetoes",
    "usage.json": "the record of spending",
    "usage.copy.json": "the copy of that record",
    "usage.lock": "the lock on that record",
    "billing.json": "the note of which keys have billing",
    "place.json": "the place",
    "welcomed.json": "the note that the welcome was given",
    "wikipedia.json": "the note of the installer's download",
    "zim/": "downloads, other than a Wikipedia that is in use",
    ".before-upgrade/": "the copy of all this that an upgrade keeps",
}
UNPACKED, COMMITTED = RESTORES = "carl-restore.partial/", "carl-restore.ready/"
OWN = _SIFTED | COPIED | _THIS_CARDS | dict.fromkeys(RESTORES, "a restore that was cut short")

#: What an interrupted save and SQLite leave beside a file.
_COMPANIONS = ("{}", ".{}.????????", "{}-wal", "{}-shm", "{}-journal")
_KNOWLEDGE = (
    "catalogue.json",
    "catalogue.spare.json",
    ".catalogue*",
    "volume-*.sqlite",
    "draft.partial",
    "draft-????????????????.partial",
    "vectors.sqlite",
    "vectors.sqlite-journal",
)


def recognised(folder: Path, name: str) -> list[Path]:
    """The files that are Carl's wherever they are."""
    path = folder / name
    match name:
        case "knowledge/":
            return [file for pattern in _KNOWLEDGE for file in path.glob(pattern)]
        case "personas/":
            return [*named(path, "persona-????????????????.json")]
        case "prompts/":
            packaged = {file.name for file in (paths.ASSETS / "prompts").iterdir()}
            return [file for file in path.glob("*") if file.name in packaged]
    return [] if name.endswith("/") else [*named(folder, name)]


def named(folder: Path, name: str) -> Iterator[Path]:
    for pattern in _COMPANIONS:
        yield from folder.glob(pattern.format(name))
