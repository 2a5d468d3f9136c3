"""A Debian disk with Carl on it, put there by the real installer. Needs root and a network."""

import os
import shutil
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.config.paths import cache_dir

CHECKOUT = Path(__file__).parents[3]

_RELEASE = "trixie"
#: Only what it takes to boot and to be tested. All that Carl needs is the installer's business.
_BASE_PACKAGES = [
    *("ca-certificates", "dbus", "kmod", "systemd-sysv", "udev"),
    *("initramfs-tools", "linux-image-amd64", "zstd"),
    *("alsa-utils", "qemu-guest-agent"),
]
#: How this computer reaches its package mirrors.
_HOST_FILES = ("etc/hosts", "etc/resolv.conf", "etc/pip.conf", "usr/local/share/ca-certificates")
_HOST_VARIABLES = ("PIP_INDEX_URL", "http_proxy", "https_proxy", "no_proxy")
_STEP_DEADLINE_S = 30 * 60

_GUEST_FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults 0 0\n/dev/vdb /boot/firmware vfat defaults 0 0\n",
    "etc/modules-load.d/microphone.conf": "snd-aloop\n",
    "etc/systemd/system/carl.service.d/log.conf": "[Service]\nEnvironment=CARL_LOG_LEVEL=debug\n",
}

_CHROOT = """
root=$1 downloads=$2; shift 2
mount -t proc proc "$root/proc"
mount --bind "$downloads/apt" "$root/var/cache/apt/archives"
mount --bind "$downloads/pip" "$root/root/.cache/pip"
exec chroot "$root" "$@"
"""


@dataclass(frozen=True)
class Image:
    folder: Path

    @property
    def kernel(self):
        return self.folder / "vmlinuz"

    @property
    def initrd(self):
        return self.folder / "initrd.img"

    @property
    def disks(self):
        """The root, and a FAT boot partition like a Pi's."""
        return self.folder / "root.img", self.folder / "firmware.img"

    @property
    def is_whole(self):
        return all(disk.exists() for disk in self.disks)


def build(image: Image):
    """Install this checkout on a fresh copy of the base system. Its output goes to stdout."""
    root = image.folder / "root"
    base = _base(image.folder)
    _run("rm", "-rf", root, *image.disks)
    _run("cp", "--archive", base, root)
    _copy_checkout(root / "usr/src/carl")
    _seed_models(root / "var/lib/carl/cache")
    # Tests never reach Kiwix.
    install = ("/usr/src/carl/setup.sh", "install", "--unattended", "--no-wikipedia")
    _inside(root, "CARL_LOCAL_WHISPER=tiny", *install)
    # The installed Carl must not lean on the checkout.
    shutil.rmtree(root / "usr/src/carl")

    for name, text in _GUEST_FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    shutil.copy(root / "vmlinuz", image.kernel)
    shutil.copy(root / "initrd.img", image.initrd)
    _run("mke2fs", "-q", "-t", "ext4", "-d", root, image.disks[0], "8G")
    _run("mkfs.vfat", "-C", image.disks[1], "32768")
    _run("rm", "-rf", root)


def _base(folder):
    """A bootable Debian that has never met Carl, kept from one run to the next."""
    base = folder / f"{_RELEASE}-{zlib.crc32(' '.join(_BASE_PACKAGES).encode()):08x}"
    if base.exists():
        return base
    draft = folder / "draft"
    _run("rm", "-rf", draft)
    _isolated("debootstrap", "--variant=minbase", _RELEASE, draft)
    (draft / "boot/firmware").mkdir()
    _inside(draft, "apt-get", "install", "--yes", "--no-install-recommends", *_BASE_PACKAGES)
    return draft.rename(base)


def _copy_checkout(target):
    """As git sees it, so with work in progress and without the developer's keys or .venv."""
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(
        ["git", "-c", f"safe.directory={CHECKOUT}", *listing], cwd=CHECKOUT, text=True
    )
    for name in names.split("\0"):
        if (CHECKOUT / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, target / name)


def _seed_models(cache):
    """From the developer's own cache, so that they are downloaded and converted only once."""
    setup = [sys.executable, "-m", "carl_kiosk", "setup", "--config", os.devnull]
    _run("env", "CARL_LOCAL_WHISPER=tiny", *setup)
    shutil.copytree(cache_dir() / "models", cache / "models", ignore=shutil.ignore_patterns(".*"))
    # Their owner does not exist until the installer has run.
    _run("chmod", "--recursive", "a+rwX", cache)


def _inside(root, *command):
    """Run a command in the chroot. It may begin with NAME=VALUE words."""
    downloads = root.parent / "downloads"
    for folder in (downloads / "apt/partial", downloads / "pip", root / "root/.cache/pip"):
        folder.mkdir(parents=True, exist_ok=True)
    present = [f"/{name}" for name in _HOST_FILES if Path("/", name).exists()]
    _run("cp", "--recursive", "--dereference", "--remove-destination", "--parents", *present, root)
    variables = [
        *("HOME=/root", "PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8"),
        "DEBIAN_FRONTEND=noninteractive",
        *(f"{name}={os.environ[name]}" for name in _HOST_VARIABLES if name in os.environ),
    ]
    _isolated("sh", "-ec", _CHROOT, "sh", root, downloads, "env", "-i", *variables, *command)


def _isolated(*command):
    """No mount is seen outside, and no mount or process outlives the command, however it ends."""
    _run("unshare", "--mount", "--pid", "--kill-child", *command)


def _run(*command):
    subprocess.run(command, stdin=subprocess.DEVNULL, check=True, timeout=_STEP_DEADLINE_S)
