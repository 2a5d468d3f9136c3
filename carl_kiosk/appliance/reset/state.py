"""Carl's own files in the state folder, which may be a folder that others use too."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path

from carl_kiosk.appliance.boot.keeping import as_owner_of
from carl_kiosk.appliance.holdings import OWN, RESTORES, named, recognised
from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.config import paths
from carl_kiosk.config.saved import Saved, read_saved, write_saved
from carl_kiosk.config.saving import sync
from carl_kiosk.config.schema import Key
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry

#: How Carl is built. Without them, the next owner's screen might be upside down.
_FITTINGS = {
    *(Key("screen", name) for name in ("rotation", "layout", "margin")),
    *(Key("button", name) for name in ("pin", "led_pin")),
}


def plan(env: Mapping[str, str]) -> Plan:
    folder, cache = paths.state_dir(env), paths.cache_dir(env).resolve()
    try:
        is_shared = _is_shared(folder, cache)
    except (FileNotFoundError, NotADirectoryError):
        return Plan()
    except OSError as error:
        raise Fault(f"Nothing was changed: cannot read {folder}: {error.strerror}.") from error
    steps, leftovers = [], []
    kept, fittings = _wikipedias(folder), _fittings(folder)
    rewrites = {
        "knowledge/": partial(Catalogue(folder).save, kept) if kept else None,
        "settings.json": partial(write_saved, folder, Saved(fittings)) if fittings else None,
    }
    for name, meaning in OWN.items():
        path = folder / name
        if is_shared and _is_foreign(path):
            leftovers.append(f"{path} does not look like Carl's, and is left to you.")
            continue
        found = [each for each in recognised(folder, name) if not _is_folder(each)]
        if name == "zim/" and kept:
            others = {*path.resolve().iterdir()} - {Path(entry.path) for entry in kept}
            found = [] if is_shared else sorted(others)
        elif _is_folder(path) or (name.endswith("/") and path.is_dir()):
            if name in RESTORES or not (is_shared or cache.is_relative_to(path.resolve())):
                found.append(path)
            elif set(path.glob("*")) - set(found):
                leftovers.append(f"Some files in {path} may not be Carl's, and are left to you.")
        if found:
            place = path if path in found else f"Carl's files at {path}"
            wipe = partial(_delete, found, folder, rewrites.get(name))
            steps.append(Step(f"{meaning} ({place})", wipe))
    return Plan(tuple(steps), tuple(leftovers))


def _wikipedias(folder: Path) -> list[Entry]:
    """They tell nothing of the owner, and the next one may have no network to fetch them with."""
    with suppress(Fault):
        files = [*map(str, (folder.resolve() / "zim").glob("[Ww]ikipedia*.zim"))]
        listed = Catalogue(folder).entries()
        return [entry for entry in listed if entry.path in files and entry.persona is None]
    return []


def _fittings(folder: Path) -> dict[Key, str]:
    with suppress(Mistake):
        return {key: text for key, text in read_saved(folder).settings.items() if key in _FITTINGS}
    return {}


def _is_shared(folder: Path, cache: Path) -> bool:
    """In a home folder, say, `uploads` is as likely to be the user's as Carl's."""
    own = {path for name in OWN for path in named(folder, name.rstrip("/"))}
    others = [path for path in folder.iterdir() if path not in own and path.resolve() != cache]
    # The usual places, /var/lib/carl and ~/.local/state/carl, are Carl's whatever strays there.
    is_for_carl = folder.name == "carl" and folder.parent.name in ("lib", "state")
    return bool(others) and not is_for_carl


def _is_foreign(path: Path) -> bool:
    """Carl's records all have a version. One that is damaged may still hold a key."""
    with suppress(OSError, ValueError, RecursionError):
        if path.suffix == ".json" and path.is_file():
            record = json.loads(path.read_bytes())
            return isinstance(record, dict) and bool(record) and "version" not in record
    return False


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)  # noqa: PTH112, PTH114


def _delete(found: list[Path], folder: Path, rewrite: Callable[[], None] | None) -> None:
    with as_owner_of(folder) if os.geteuid() == 0 else nullcontext():
        for path in found:
            if _is_folder(path):
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
                if path.parent != folder:
                    with suppress(OSError):
                        path.parent.rmdir()
        if rewrite:
            rewrite()
    sync(folder)
