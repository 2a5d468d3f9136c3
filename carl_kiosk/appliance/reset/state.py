"""Carl's own files in the state folder, which may be a folder that others use too."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from carl_kiosk.appliance.boot.keeping import as_owner_of
from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.config import paths
from carl_kiosk.config.saving import sync
from carl_kiosk.core.errors import Fault

#: Every name that Carl keeps in the state folder, and what it is to the owner. Add new ones here.
OWN = {
    "settings.json": "saved settings and keys",
    "settings.good.json": "the last settings that worked",
    "history.sqlite": "history",
    "history.damaged-*.sqlite": "damaged history that was set aside",
    "history.erase-*": "notes of history to erase",
    "history.erased-*": "notes of history that was erased",
    "pairings.json": "paired phones",
    "pairings.lock": "the lock on the pairings",
    "certificate.json": "the phone page's certificate",
    "web.json": "the phone page's address",
    "vetoes.json": "vetoes",
    "vetoes.copy.json": "the copy of the vetoes",
    "usage.json": "the record of spending",
    "usage.copy.json": "the copy of that record",
    "usage.lock": "the lock on that record",
    "billing.json": "the note of which keys have billing",
    "place.json": "the place",
    "welcomed.json": "the note that the welcome was given",
    "wikipedia.json": "the note of the installer's download",
    "knowledge/": "documents",
    "uploads/": "uploads",
    "personas/": "personas",
    "prompts/": "your prompts",
    ".before-upgrade/": "the copy of all this that an upgrade keeps",
    "zim/": "downloaded encyclopedias",
}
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


def plan(env: Mapping[str, str]) -> Plan:
    folder, cache = paths.state_dir(env), paths.cache_dir(env).resolve()
    try:
        is_shared = _is_shared(folder, cache)
    except (FileNotFoundError, NotADirectoryError):
        return Plan()
    except OSError as error:
        raise Fault(f"Nothing was changed: cannot read {folder}: {error.strerror}.") from error
    steps, leftovers = [], []
    for name, meaning in OWN.items():
        path = folder / name
        if is_shared and _is_foreign(path):
            leftovers.append(f"{path} does not look like Carl's, and is left to you.")
            continue
        found = [each for each in _recognised(folder, name) if not _is_folder(each)]
        if _is_folder(path) or (name.endswith("/") and path.is_dir()):
            if not (is_shared or cache.is_relative_to(path.resolve())):
                found.append(path)
            elif set(path.glob("*")) - set(found):
                leftovers.append(f"Some files in {path} may not be Carl's, and are left to you.")
        if found:
            place = path if path in found else f"Carl's files at {path}"
            steps.append(Step(f"{meaning} ({place})", partial(_delete, found, folder)))
    return Plan(tuple(steps), tuple(leftovers))


def _is_shared(folder: Path, cache: Path) -> bool:
    """In a home folder, say, `uploads` is as likely to be the user's as Carl's."""
    own = {path for name in OWN for path in _named(folder, name.rstrip("/"))}
    others = [path for path in folder.iterdir() if path not in own and path.resolve() != cache]
    # The usual places, /var/lib/carl and ~/.local/state/carl, are Carl's whatever strays there.
    is_for_carl = folder.name == "carl" and folder.parent.name in ("lib", "state")
    return bool(others) and not is_for_carl


def _recognised(folder: Path, name: str) -> list[Path]:
    """The files that are Carl's wherever they are."""
    path = folder / name
    match name:
        case "knowledge/":
            return [file for pattern in _KNOWLEDGE for file in path.glob(pattern)]
        case "personas/":
            return [*_named(path, "persona-????????????????.json")]
        case "prompts/":
            packaged = {file.name for file in (paths.ASSETS / "prompts").iterdir()}
            return [file for file in path.glob("*") if file.name in packaged]
    return [] if name.endswith("/") else [*_named(folder, name)]


def _named(folder: Path, name: str) -> Iterator[Path]:
    for pattern in _COMPANIONS:
        yield from folder.glob(pattern.format(name))


def _is_foreign(path: Path) -> bool:
    """Carl's records all have a version. One that is damaged may still hold a key."""
    with suppress(OSError, ValueError, RecursionError):
        if path.suffix == ".json" and path.is_file():
            record = json.loads(path.read_bytes())
            return isinstance(record, dict) and bool(record) and "version" not in record
    return False


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)  # noqa: PTH112, PTH114


def _delete(found: list[Path], folder: Path) -> None:
    with as_owner_of(folder) if os.geteuid() == 0 else nullcontext():
        for path in found:
            if _is_folder(path):
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
                if path.parent != folder:
                    with suppress(OSError):
                        path.parent.rmdir()
    sync(folder)
