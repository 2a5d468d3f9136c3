"""Having systemd mount one disk whenever it is there. `root` is that of the file system."""

import logging
import os
import pwd
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

from carl_kiosk.appliance.disk.survey import Disk
from carl_kiosk.config.paths import USB_DISK, USB_FOLDER
from carl_kiosk.config.saving import save, sync

log = logging.getLogger(__name__)

#: systemd has a mount unit named after its place.
UNIT = Path("etc/systemd/system/media-carl-disk.mount")
#: With `nofail`, the boot does not wait for the disk.
_OPTIONS = "nofail,nosuid,nodev,noexec,noatime"
#: The driver for each file system, and its options. Only ext4 knows of owners.
_DRIVERS = {
    "vfat": ("vfat", "{owner},utf8"),
    "exfat": ("exfat", "{owner}"),
    "ntfs": ("ntfs-3g", "{owner},windows_names"),
    "ext4": ("ext4", "errors=remount-ro"),
}
_TEXT = """\
[Unit]
Description=Carl's USB disk
BindsTo={device}
After={device}

[Mount]
What=/dev/disk/by-uuid/{uuid}
Where={place}
Type={driver}
Options={options}
# Carl may have an encyclopedia open when the disk is pulled out.
LazyUnmount=yes
TimeoutSec=30

[Install]
WantedBy={device}
"""


def attach(disk: Disk, owner: pwd.struct_passwd, root: Path) -> None:
    """In place of any other. Raises OSError, and then there is none."""
    detach(root)
    driver, options = _DRIVERS[disk.file_system]
    options = options.format(owner=f"uid={owner.pw_uid},gid={owner.pw_gid},umask=077")
    text = _TEXT.format(
        device=r"dev-disk-by\x2duuid-{}.device".format(disk.uuid.replace("-", r"\x2d")),
        uuid=disk.uuid,
        place=USB_DISK,
        driver=driver,
        options=f"{_OPTIONS},{options}",
    )
    try:
        _place(root).mkdir(parents=True, exist_ok=True)
        save(root / UNIT, text)
        (root / UNIT).chmod(0o644)
        _systemctl("enable", "--now")
    except OSError:
        detach(root)
        raise
    try:
        _make_room(_place(root), owner, has_owners=driver == "ext4")
    except OSError as error:
        log.warning("Carl can only read this disk: %s", error.strerror)
    os.sync()


def detach(root: Path) -> None:
    """The disk keeps its files. Raises OSError."""
    if (root / UNIT).exists():
        os.sync()
        _systemctl("disable", "--now")
        (root / UNIT).unlink()
        sync((root / UNIT).parent)
    with suppress(FileNotFoundError):
        _place(root).rmdir()


def _place(root: Path) -> Path:
    return root / USB_DISK.relative_to("/")


def _make_room(top: Path, owner: pwd.struct_passwd, *, has_owners: bool) -> None:
    folder = top / USB_FOLDER
    with suppress(FileExistsError):
        folder.mkdir()
    if not has_owners:
        return
    # A desktop closes a disk that it has formatted to every other user.
    top.chmod(top.stat().st_mode | stat.S_IROTH | stat.S_IXOTH)
    # On another card Carl's user had another number. A link on the disk could lead anywhere.
    opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        for name in (".", *(each.name for each in os.scandir(opened) if ".zim" in each.name)):
            os.chown(name, owner.pw_uid, owner.pw_gid, dir_fd=opened, follow_symlinks=False)
    finally:
        os.close(opened)


def _systemctl(*words: str) -> None:
    if subprocess.run(["systemctl", "--quiet", *words, UNIT.name], check=False).returncode:
        raise OSError(f"`systemctl {words[0]} {UNIT.name}` failed")
