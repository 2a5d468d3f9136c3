"""Changing over to a restore that is ready, so that a power cut leaves all of it or none.

All that needs room is written first, in a folder aside. The history is then replaced in one
transaction, at the end of which that folder is renamed. From then on the restore counts as done:
only renames are left, and whichever command next finds the folder carries on with them.
"""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from carl_kiosk.appliance.holdings import COMMITTED, RESTORES, UNPACKED
from carl_kiosk.config.locks import locked
from carl_kiosk.config.saved import saved_path
from carl_kiosk.config.saving import read_record, save_record, sync
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.history import History
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.knowledge.library.revision import revising

#: Within the folder aside, what is to be moved into the state folder.
STAGED = "staged"
_PLAN, _VERSION = "plan.json", 1
_WAIT_SECONDS = 5


def alone(state_dir: Path) -> AbstractContextManager[None]:
    return _held(state_dir, "Another backup or restore is under way: try again later.")


def library_held(state_dir: Path) -> AbstractContextManager[None]:
    return _held(Catalogue(state_dir).folder, "Carl is reading documents: try again later.")


def commit(settings: Settings, replaced: Sequence[Path]) -> None:
    """The `replaced` files, by their names in the state folder, go even if none takes their place.

    If it raises, nothing has changed.
    """
    state_dir = settings.state_dir
    folder, ready = state_dir / UNPACKED, state_dir / COMMITTED
    new = _staged(folder)
    for place in {(state_dir / name).parent for name in new}:
        place.mkdir(0o700, parents=True, exist_ok=True)
        if place.stat().st_dev != folder.stat().st_dev or not os.access(place, os.W_OK):
            raise Fault(f"Nothing was changed: {place} is read-only, or is on another disk.")
    stale = set(replaced).difference(new)
    save_record(folder / _PLAN, _VERSION, {"stale": sorted(map(str, stale))})
    for path in folder.rglob("*"):
        if not path.is_symlink():
            sync(path)
    try:
        with History.open(settings).replacing(folder):
            folder.rename(ready)
            sync(state_dir)
    except BaseException as error:
        with suppress(FileNotFoundError):
            ready.rename(folder)
        if isinstance(error, Fault):
            raise Fault(f"Nothing was changed. {error}") from error
        raise
    with _unfinished():
        History(ready).file.path.unlink()
        _move(state_dir)


def finish(settings: Settings) -> None:
    """Clear away what the restore replaced."""
    shutil.rmtree(settings.state_dir / COMMITTED, ignore_errors=True)
    # Each ends by deleting what is no longer wanted, and would do so at its next change anyway.
    with suppress(Fault), revising(Catalogue(settings.state_dir)):
        History.open(settings).scrub()


def recover(settings: Settings) -> None:
    """After a power cut. A restore that is still at work is left to it."""
    state_dir = settings.state_dir
    ready = state_dir / COMMITTED
    with _unfinished(), suppress(BlockingIOError), locked(state_dir):
        if (file := History(ready).file.path).exists():
            try:
                with History.open(settings).replacing(ready):
                    pass
                file.unlink()
            except Fault:
                # No file has been moved, so it can still be called off.
                ready.rename(state_dir / UNPACKED)
        if (ready / _PLAN).exists():
            _move(state_dir)
            finish(settings)
        for name in RESTORES:
            shutil.rmtree(state_dir / name, ignore_errors=True)


def _move(state_dir: Path) -> None:
    """It may be repeated."""
    ready, settings = state_dir / COMMITTED, saved_path(state_dir)
    sync(ready)
    # Each comes after what it names: volumes, then their catalogue, then the persona in force.
    names = _staged(ready)
    names.sort(key=lambda name: (name.name == settings.name, name.name.startswith("catalogue")))
    for name in names:
        (ready / STAGED / name).replace(state_dir / name)
    stale = [state_dir / name for name in read_record(ready / _PLAN, _VERSION).get("stale", [])]
    for path in stale:
        path.unlink(missing_ok=True)
    for folder in {path.parent for path in (*stale, *(state_dir / name for name in names))}:
        sync(folder)
    # A running Carl then reads everything again.
    os.utime(settings)
    (ready / _PLAN).unlink()
    sync(ready)


def _staged(folder: Path) -> list[Path]:
    """A link stands for a file that is in the state folder already."""
    found = (folder / STAGED).rglob("*")
    return [x.relative_to(folder / STAGED) for x in found if x.is_file() and not x.is_symlink()]


@contextmanager
def _held(folder: Path, otherwise: str) -> Iterator[None]:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(locked(folder, _WAIT_SECONDS))
        except BlockingIOError:
            raise Fault(otherwise) from None
        yield


@contextmanager
def _unfinished() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror
        raise Fault(f"Carl cannot finish the restore: {cause}. Its next start tries.") from error
