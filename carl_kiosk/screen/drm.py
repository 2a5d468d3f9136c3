"""The sockets that a screen can be plugged into, as the kernel lists them."""

import re
from dataclasses import dataclass
from pathlib import Path

#: A writeback connector draws into memory, and nothing plugs into it.
_ENTRY = re.compile(r"card(?P<card>\d+)-(?P<name>(?!Writeback).+)")


@dataclass(frozen=True, slots=True)
class Connector:
    #: Such as "HDMI-A-1".
    name: str
    #: The N of /dev/dri/cardN, which changes from boot to boot.
    card: int
    connected: bool


def connectors(root: Path = Path("/sys/class/drm")) -> list[Connector]:
    """The display connectors. There are none until the graphics driver has loaded."""
    found = []
    for folder in sorted(root.glob("card*-*")):
        if entry := _ENTRY.fullmatch(folder.name):
            try:
                status = (folder / "status").read_text().strip()
            except OSError:
                continue  # It has just gone, as the firmware's does when the real driver loads.
            found.append(Connector(entry["name"], int(entry["card"]), status == "connected"))
    return found
