"""A stand-in for Raspberry Pi OS Lite: Debian, on the same two partitions, with the same habits.

Making it needs root and a network. It has never met Carl, and is kept from one run to the next.
"""

import os
import shutil
import subprocess
import zlib
from pathlib import Path

_PACKAGES = [
    # As on a Pi. All that Carl needs besides is the installer's business.
    *("ca-certificates", "dbus", "e2fsprogs", "iproute2", "kmod", "systemd-sysv", "udev"),
    *("initramfs-tools", "linux-image-amd64", "zstd"),
    *("network-manager", "openssh-server", "systemd-timesyncd", "wireless-regdb", "wpasupplicant"),
    # For the tests: a way in, a voice, and a router and a phone.
    *("qemu-guest-agent", "alsa-utils", "busybox", "curl", "hostapd", "iw", "rfkill"),
]
_FILES = {
    "etc/fstab": "PARTUUID=0ca71000-01 /boot/firmware vfat defaults 0 2\n"
    "PARTUUID=0ca71000-02 / ext4 defaults,noatime 0 1\n",
    "etc/hostname": "raspberrypi\n",
    "etc/hosts": "127.0.0.1 localhost\n127.0.1.1 raspberrypi\n",
    # The radio is off until there is a country.
    "etc/modprobe.d/rfkill_default.conf": "options rfkill default_state=0\n",
    "var/lib/NetworkManager/NetworkManager.state": "[main]\nWirelessEnabled=false\n",
    # The wizard that asks for a user's name, on a console of its own.
    "usr/lib/systemd/system/userconfig.service": "[Service]\nType=oneshot\n"
    "ExecStart=busybox chvt 8\nExecStart=sleep infinity\n[Install]\nWantedBy=multi-user.target\n",
    # Every boot unpacks the initramfs, on an emulated processor.
    "etc/initramfs-tools/conf.d/small.conf": "MODULES=list\n",
    "usr/share/initramfs-tools/modules.d/card": "virtio_pci\nvirtio_blk\next4\n",
    "etc/modules-load.d/microphone.conf": "snd-aloop\n",
    "etc/systemd/system/carl.service.d/log.conf": "[Service]\nEnvironment=CARL_LOG_LEVEL=debug\n",
}
#: Unlike a Pi's, this system has SSH on, host keys, a machine id and a password, for the builder
#: to take out.
_INSIDE = f"""
mount -t proc proc /proc
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends {" ".join(_PACKAGES)}
apt-get clean
systemctl enable userconfig
useradd --create-home pi
echo pi:raspberry | chpasswd
"""
_KERNEL_LINE = "console=tty1 root=PARTUUID=0ca71000-02 rootfstype=ext4 fsck.repair=yes rootwait\n"
_PARTITIONS = "label-id: 0x0ca71000\n8MiB,64MiB,c\n72MiB,,83\n"


def base_system(folder: Path) -> Path:
    """A folder with `base.img.xz`, and the kernel and initrd that a Pi's firmware would load."""
    base = folder / f"base-{zlib.crc32(Path(__file__).read_bytes()):08x}"
    if not base.exists():
        draft = folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        _install(draft / "root")
        _pack(draft / "root", draft)
        draft.rename(base)
    return base


def run(*command, stdin="", **options):
    subprocess.run(command, input=stdin.encode(), check=True, timeout=3600, **options)


def _install(root):
    # No mount is seen outside, and no mount or process outlives the command, however it ends.
    isolated = ("unshare", "--mount", "--pid", "--kill-child")
    root.mkdir(parents=True)
    run(*isolated, "debootstrap", "--variant=minbase", "trixie", root)
    (root / "boot/firmware").mkdir()
    for name, text in _FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    run(*isolated, "chroot", root, "sh", "-ec", _INSIDE)
    (root / "etc/resolv.conf").write_text("")


def _pack(root, folder):
    card = folder / "base.img"
    card.touch()
    os.truncate(card, (72 + 1024) << 20)
    run("sfdisk", "--quiet", card, stdin=_PARTITIONS)
    run("mformat", "-i", f"{card}@@8M", "-F", "-T", str(64 << 11), "-v", "bootfs")
    run("mcopy", "-i", f"{card}@@8M", "-", "::cmdline.txt", stdin=_KERNEL_LINE)
    run("mke2fs", "-q", "-t", "ext4", "-E", f"offset={72 << 20}", "-d", root, card, "1024M")
    run("xz", "-0", "--threads=0", card)
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(root / name, folder)
    shutil.rmtree(root)
