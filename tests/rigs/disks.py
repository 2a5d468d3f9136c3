"""Stand-ins for lsblk and systemctl, with a folder in place of the mounted disk."""

import json
import os
import shutil

from carl_kiosk.config import paths

UUID = "1A2B-3C4D"


def part(fstype="exfat", uuid=UUID, label=None, at=None, **more):
    empty = {"tran": None, "model": None, "parttype": None, "size": 64_000_000_000}
    return empty | {"fstype": fstype, "uuid": uuid, "label": label, "mountpoints": [at]} | more


def drive(*parts, tran="usb"):
    return part(None, None, tran=tran, model="Ultra Fit ", children=parts)


CARD = drive(part("vfat", "AAAA-0000", at="/boot"), part("ext4", "b" * 36, at="/"), tran="")


class System:
    """`contents` is the disk. Starting carl-disk@ moves it into its place, or out again."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.contents = folder, folder / "contents"
        self.place = folder / "media/carl/disk"
        for each in (folder / "bin", self.contents / "carl", self.place.parent):
            each.mkdir(parents=True)
        (folder / "calls").touch()
        self._program("lsblk", 'if [ -d "$place/carl" ]; then cat mounted; else cat plugged; fi')
        self._program(
            "systemctl",
            """echo "$*" >>calls
            [ ! -e broken ] || exit 1
            case $* in
                *carl-disk@none*) mv "$place" contents ;;
                *carl-disk@*) mv contents "$place" ;;
            esac""",
        )
        monkeypatch.setenv("PATH", f"{folder}/bin:{os.environ['PATH']}")
        monkeypatch.setattr(paths, "USB_DISK", self.place)
        self.plug()

    @property
    def calls(self):
        return (self.folder / "calls").read_text().splitlines()

    def plug(self, *drives):
        listed = json.dumps({"blockdevices": [CARD, *drives]})
        (self.folder / "plugged").write_text(listed)
        listed = json.loads(listed)
        for each in (each for one in listed["blockdevices"] for each in one.get("children", ())):
            each["mountpoints"] += [str(self.place)] * (each["uuid"] == UUID)
        (self.folder / "mounted").write_text(json.dumps(listed))

    def pull(self):
        shutil.rmtree(self.place)
        self.place.mkdir()
        self.plug()

    def refuse(self):
        (self.folder / "broken").touch()

    def _program(self, name, script):
        path = self.folder / "bin" / name
        path.write_text(f"#!/bin/sh\ncd '{self.folder}'\nplace='{self.place}'\n{script}\n")
        path.chmod(0o755)
