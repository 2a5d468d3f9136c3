"""Which edition suits the disk, and whether to offer one. Nothing here opens a connection."""

import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.config import paths
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import editions
from carl_kiosk.knowledge.kiwix.install import SPARE_BYTES, folder_for, size_text, takes_file_of
from carl_kiosk.knowledge.library.encyclopedia import has_encyclopedia, read_pending
from carl_kiosk.net.download import claim

#: Left on Carl's own card: an upgrade's second copy of the libraries, new models, and history.
_RESERVE_BYTES = 3_000_000_000
#: A larger download takes a day on a slow line, so the owner must ask for it by name.
_MOST_UNASKED_BYTES = 20_000_000_000
#: A download that has written nothing for this long has stopped.
_STALLED_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Part:
    """A download that is not finished, whichever process makes it."""

    path: Path
    edition: str
    size_bytes: int
    is_growing: bool


def is_due(settings: Settings) -> bool:
    return settings.kiwix.wanted and not has_encyclopedia(settings.state_dir)


def arriving(settings: Settings) -> Part | None:
    pending = read_pending(settings.state_dir)
    found = own_parts(settings.state_dir)
    found += parts(pending.folder) if pending and pending.folder else []
    return next((part for part in found if part.is_growing), None)


def own_parts(state_dir: Path) -> list[Part]:
    return parts(state_dir / "zim") + parts(paths.USB_DISK / paths.USB_FOLDER)


def parts(folder: Path) -> list[Part]:
    found = []
    with suppress(OSError):
        for path in folder.glob("*.zim.part"):
            if name := editions.name_of(path.stem):
                status = path.stat()
                is_growing = abs(time.time() - status.st_mtime) < _STALLED_SECONDS
                found.append(Part(path, name, status.st_size, is_growing))
    return found


def discard(part: Part) -> None:
    """Raises Fault if it is being downloaded, by whichever process."""
    try:
        with part.path.open("r+b") as file:
            claim(file)
            part.path.unlink()
    except BlockingIOError:
        raise Fault("That is still being downloaded: cancel it first.") from None
    except OSError as error:
        raise Fault(f"{part.path} could not be deleted: {error.strerror}.") from error


def best(sizes: Mapping[str, int], settings: Settings, folder: Path | None = None) -> str:
    """Of editions with these sizes, the one that was begun, or else the largest with room to spare.

    Raises Mistake if none fits.
    """
    place = folder_for(settings, folder)
    begun = {part.edition: part.size_bytes for part in parts(place)}
    try:
        disk = _existing(place)
        is_card = disk.stat().st_dev == _existing(settings.state_dir).stat().st_dev
        free = shutil.disk_usage(disk).free
        possible = [name for name, size in sizes.items() if size and takes_file_of(disk, size)]
    except OSError as error:
        raise Fault(f"{place} cannot be read: {error.strerror}.") from error
    reserve = _RESERVE_BYTES if is_card else SPARE_BYTES

    def needed(name: str) -> int:
        # Twice over, since a newer release arrives beside the old one.
        return reserve + (sizes[name] - begun[name] if name in begun else 2 * sizes[name])

    candidates = [name for name in possible if name in begun or sizes[name] <= _MOST_UNASKED_BYTES]
    if not candidates:
        raise Fault("Kiwix offers no edition of a suitable size at the moment.")
    if fitting := [name for name in candidates if needed(name) <= free]:
        return max(fitting, key=lambda name: (begun.get(name, -1), sizes[name]))
    raise Mistake(
        f"Wikipedia needs {size_text(min(map(needed, candidates)))} free, so that Carl still has "
        f"room for its updates, and the {'card' if is_card else 'disk'} has {size_text(free)}."
    )


def _existing(path: Path) -> Path:
    return next(each for each in (path, *path.absolute().parents) if each.exists())
