"""The USB disks that are plugged in. Anyone may ask, since lsblk reads udev's notes."""

import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from typing import Any

from carl_kiosk.config import paths
from carl_kiosk.core.errors import Fault

FORMATS = {"vfat": "FAT32", "exfat": "exFAT", "ntfs": "NTFS", "ext4": "ext4"}
#: As in systemd/50-carl.rules.
_UUID = re.compile(r"[0-9A-Fa-f][0-9A-Fa-f-]{7,35}")
_COLUMNS = "NAME,TRAN,MODEL,SIZE,FSTYPE,UUID,LABEL,PARTTYPE,MOUNTPOINTS"
#: The small start-up partition that a Mac puts on every disk.
_EFI = "c12a7328-f81f-11d2-ba4b-00a0c93ec93b"
_LSBLK_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Disk:
    name: str
    size_bytes: int
    #: Both are empty if Carl cannot use it.
    uuid: str = ""
    file_system: str = ""
    in_use: bool = False


def disks() -> list[Disk]:
    """Never one that is mounted for something else, such as the one that the Pi started from."""
    drives = _drives()
    # A copy of Carl's own card has its UUIDs, and a mount by UUID might find either.
    uuids = Counter(part["uuid"] for drive in drives for part in _parts(drive))
    found = []
    for drive in drives:
        places = {place for part in _parts(drive) for place in part["mountpoints"]}
        if drive["tran"] != "usb" or not drive["size"] or places - {None, str(paths.USB_DISK)}:
            continue
        model = (drive["model"] or "").strip() or "USB disk"
        found += [
            Disk(
                part["label"] or model,
                part["size"],
                part["uuid"],
                part["fstype"],
                any(part["mountpoints"]),
            )
            for part in _parts(drive)
            if part["fstype"] in FORMATS and part["parttype"] != _EFI
            if _UUID.fullmatch(part["uuid"] or "") and uuids[part["uuid"]] == 1
        ] or [Disk(model, drive["size"])]
    return found


def _drives() -> list[dict[str, Any]]:
    command = ["lsblk", "--json", "--bytes", "--output", _COLUMNS]
    try:
        listed = subprocess.run(command, check=True, capture_output=True, timeout=_LSBLK_SECONDS)
        return list(json.loads(listed.stdout.decode(errors="replace"))["blockdevices"])
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        raise Fault("Carl cannot list its disks.") from error


def _parts(device: dict[str, Any]) -> list[dict[str, Any]]:
    return [device, *(part for child in device.get("children", ()) for part in _parts(child))]
