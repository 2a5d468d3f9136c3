import os
import pwd
import shutil
import subprocess

import pytest

from carl_kiosk.appliance.disk import mounting
from carl_kiosk.appliance.disk.survey import FORMATS, Disk, disks
from carl_kiosk.appliance.reset import appliance
from tests.rigs.disks import UUID, System, drive, part

OWNER = pwd.getpwuid(os.getuid())
SYSTEMCTL = shutil.which("systemctl")
EFI = "c12a7328-f81f-11d2-ba4b-00a0c93ec93b"
USABLE, UNUSABLE = Disk("Ultra Fit", 64e9, UUID, "exfat"), Disk("Ultra Fit", 64e9)


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sync", lambda: None)
    return System(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("plugged", "found"),
    [
        (drive(part()), [USABLE]),
        (part(tran="usb", label="Ultra Fit"), [USABLE]),
        (drive(part("vfat", "67E3-17ED", parttype=EFI), part()), [USABLE]),
        (drive(part("apfs")), [UNUSABLE]),
        (drive(), [UNUSABLE]),
        (drive(part(uuid="../../sda\n")), [UNUSABLE]),
        (drive(part("vfat", "AAAA-0000")), [UNUSABLE]),
        (drive(part(), part("ext4", "c" * 36, at="/")), []),
        (drive(part(), tran="nvme"), []),
        (drive() | {"size": 0}, []),
    ],
)
def test_only_a_spare_usb_disk_is_offered(system, plugged, found):
    system.plug(plugged)
    assert disks() == found


@pytest.mark.skipif(not SYSTEMCTL, reason="needs systemd")
@pytest.mark.parametrize("file_system", FORMATS)
def test_systemd_takes_the_mount_and_ties_it_to_the_disk_and_not_the_boot(system, file_system):
    mounting.attach(Disk("", 1, UUID, file_system), OWNER, system.folder)
    unit = system.folder / mounting.UNIT
    assert system.calls == [f"--quiet enable --now {unit.name}"]
    assert "Options=nofail,nosuid,nodev,noexec" in unit.read_text()
    assert (f"uid={OWNER.pw_uid}," in unit.read_text()) == (file_system != "ext4")
    assert (system.place / "carl").is_dir()

    verify = ["systemd-analyze", "verify", "--recursive-errors=no", "--man=no", unit]
    subprocess.run(verify, check=True)
    subprocess.run([SYSTEMCTL, "--root", system.folder, "enable", unit.name], check=True)
    escape = ["systemd-escape", "--path", "--suffix=device", f"/dev/disk/by-uuid/{UUID}"]
    device = subprocess.check_output(escape, text=True).strip()
    assert [each.name for each in unit.parent.glob("*.wants")] == [f"{device}.wants"]


def test_a_link_on_the_disk_gives_carl_nothing_outside_it(system, monkeypatch):
    given = []
    monkeypatch.setattr(mounting, "detach", lambda _: None)
    monkeypatch.setattr(os, "chown", lambda name, *_, **__: given.append(name))
    system.place.mkdir(mode=0o700)
    (system.place / "carl").symlink_to(system.contents)
    mounting.attach(Disk("", 1, UUID, "ext4"), OWNER, system.folder)
    assert given == []
    assert system.place.stat().st_mode & 0o777 == 0o705


def test_a_disk_that_will_not_mount_leaves_nothing_behind(system, monkeypatch):
    def systemctl(verb, *_):
        if verb == "enable":
            raise OSError("no")

    monkeypatch.setattr(mounting, "_systemctl", systemctl)
    with pytest.raises(OSError, match="no"):
        mounting.attach(USABLE, OWNER, system.folder)
    assert not (system.folder / mounting.UNIT).exists()
    assert not system.place.exists()


def test_a_reset_lets_go_of_the_disk(system):
    mounting.attach(USABLE, OWNER, system.folder)
    (system.place / "carl").rmdir()  # As unmounting would hide it.
    (step,) = appliance.plan(system.folder).steps
    step.wipe()
    assert system.calls[-1] == f"--quiet disable --now {mounting.UNIT.name}"
    assert not appliance.plan(system.folder).steps
    assert not system.place.exists()
