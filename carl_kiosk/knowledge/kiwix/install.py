"""Downloading an edition and adding it to the library. Any thread may call these."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from threading import Event

from carl_kiosk.config import paths
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import editions
from carl_kiosk.knowledge.kiwix.editions import Edition
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.net.download import Damaged, NoRoom, Progress, RemoteFile, Stopped, download

#: Left on the disk for history, settings and the system's own updates.
SPARE_BYTES = 512 << 20
_TIMEOUT_SECONDS = 15
_FAT32_BYTES = 1 << 32
_FAT32_TYPES = ("vfat", "msdos")
_MOUNTS = Path("/proc/self/mountinfo")


def offered(settings: Settings) -> list[Edition]:
    """The editions in Kiwix's catalogue that suit Carl, the smallest first."""
    _refuse_offline(settings)
    return editions.offered(settings.kiwix.catalogue_url)


def get(
    settings: Settings,
    edition: Edition,
    folder: Path | None = None,
    *,
    progress: Progress = lambda *_: None,
    cancel: Event | None = None,
) -> Entry:
    """Download the edition and add it, in place of any older release of it.

    Raises Mistake, Fault, or Cancelled once `cancel` is set. Another call then carries on.
    """
    _refuse_offline(settings)
    path = folder_for(settings, folder) / edition.filename
    remote = editions.metalink(edition)
    with suppress(OSError):
        for part in path.parent.glob("*.zim.part"):
            if edition.supersedes(part.stem):
                part.unlink()
    _download(remote, path, progress, cancel or Event())
    report = changes.add(settings.state_dir, [path])
    if report.refused:
        raise Fault(report.refused[0])
    entries = Catalogue(settings.state_dir).entries()
    older = {entry.path for entry in entries if edition.supersedes(Path(entry.path).name)}
    if unwanted := older - {entry.path for entry in entries if entry.persona}:
        changes.remove(settings.state_dir, unwanted)
    return (report.added + report.replaced + report.unchanged)[0]


def folder_for(settings: Settings, chosen: Path | None) -> Path:
    if chosen and not chosen.is_dir():
        # To make it would fill the card when a disk has not been mounted.
        raise Mistake(f"There is no folder {chosen}: is its disk mounted?")
    if not chosen and os.path.lexists(paths.USB_DISK):
        chosen = paths.USB_DISK / paths.USB_FOLDER
        if not os.access(chosen, os.W_OK):
            raise Mistake(
                "Carl's USB disk is unplugged, or cannot be written to: see Settings, USB disk."
            )
    return (chosen or settings.state_dir / "zim").resolve()


def takes_file_of(folder: Path, size_bytes: int) -> bool:
    # `pathconf` will not do: glibc gives FAT32's limit for exFAT, NTFS and any that it lacks.
    return size_bytes < _FAT32_BYTES or _file_system(folder) not in _FAT32_TYPES


def size_text(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / 1e6:.0f} MB"


def _file_system(folder: Path) -> str | None:
    device = folder.stat().st_dev
    with suppress(OSError):
        for line in _MOUNTS.read_text(errors="replace").split("\n"):
            mount, _, kind = line.partition(" - ")
            if mount.split(" ")[2:3] == [f"{os.major(device)}:{os.minor(device)}"]:
                return kind.partition(" ")[0]
    return None


def _download(remote: RemoteFile, path: Path, progress: Progress, cancel: Event) -> None:
    folder = path.parent
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not (path.exists() or takes_file_of(folder, remote.size_bytes)):
            raise Mistake(
                f"The disk at {folder} holds no file over 4 GB: format it as exFAT or ext4."
            )
        download(
            remote,
            path,
            progress,
            cancel,
            spare_bytes=SPARE_BYTES,
            timeout_seconds=_TIMEOUT_SECONDS,
        )
    except Stopped:
        raise Fault("The download stopped: check the network, and get it again to go on.") from None
    except Damaged:
        raise Fault(f"{path.name} keeps arriving damaged: try later, or another disk.") from None
    except NoRoom as error:
        raise Mistake(
            f"This needs {size_text(error.needed_bytes)} free in {folder}, which has "
            f"{size_text(error.free_bytes)}. Choose a smaller edition, or another disk."
        ) from None
    except BlockingIOError:
        raise Fault(f"{path.name} is being downloaded already.") from None
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise Mistake(f"Carl may not write in {folder}: {error.strerror}.") from error
        raise Fault(f"{path} could not be written: {error.strerror}.") from error


def _refuse_offline(settings: Settings) -> None:
    if settings.offline:
        raise Mistake("Getting Wikipedia needs the network, which --offline forbids.")
