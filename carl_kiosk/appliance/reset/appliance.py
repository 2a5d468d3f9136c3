"""The part of a reset that only root can do. `root` is that of the file system."""

import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from carl_kiosk.appliance.boot.keeping import CREDENTIAL
from carl_kiosk.appliance.boot.wifi import PROFILES
from carl_kiosk.appliance.disk import mounting
from carl_kiosk.appliance.reset.plan import Plan, Step
from carl_kiosk.config.saving import save, sync
from carl_kiosk.core.errors import Fault

#: A profile from carl.txt has this for its name, and one from the phone for its id too.
_OWN_ID = re.compile(rb"carl-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
#: On Trixie, NetworkManager may keep a profile by way of netplan.
_KEPT = (f"{PROFILES}/*.nmconnection", "etc/netplan/90-NM-*.yaml", "run/NetworkManager/*/netplan-*")
#: On Trixie, Imager's network passes from the boot partition through cloud-init to netplan.
_NETPLAN = (
    "boot/firmware/network-config",
    "var/lib/cloud/instances/*/network-config.json",
    "etc/netplan/*.yaml",
)
#: As it comes, the first of those has an example in comments.
_HAS_WIFI = re.compile(rb"^[^#\n]*access-points", re.MULTILINE)
_COMMAND_SECONDS = 100


def plan(root: Path) -> Plan:
    steps, leftovers = [], []
    if (key := root / CREDENTIAL).is_file() and key.stat().st_size:
        # The service does not start without the file.
        steps.append(Step(f"the Gemini key ({key})", partial(save, key, "")))
    if own := [file for pattern in _KEPT for file in sorted(root.glob(pattern)) if _is_own(file)]:
        what = "the Wi-Fi from carl.txt or a phone, which ends any connection made over it"
        steps.append(Step(what, partial(_forget_wifi, own)))
    if set((root / PROFILES).glob("*.nmconnection")) - set(own):
        leftovers.append("Networks that Carl did not set up are still known: see `nmcli con`.")
    if (root / mounting.UNIT).exists():
        what = "the choice of a USB disk, which keeps its files"
        steps.append(Step(what, partial(mounting.detach, root)))
    leftovers += [
        f"{file} may hold a Wi-Fi network's password: delete it yourself."
        for pattern in _NETPLAN
        for file in sorted(root.glob(pattern))
        if file not in own and _may_hold_wifi(file)
    ]
    if note := next(root.glob("boot/firmware/[Cc][Aa][Rr][Ll].*"), None):
        leftovers.append(f"{note} was never imported, and may hold a key: delete it yourself.")
    return Plan(tuple(steps), tuple(leftovers))


@contextmanager
def stopped(root: Path) -> Iterator[None]:
    """A running Carl would keep its key, and save its history again."""
    if not (root / "run/systemd/system").is_dir():
        yield
        return
    # The terminal may hang up, and the service must still come back.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    _require("Nothing was changed: Carl's service did not stop.", "stop")
    try:
        yield
    finally:
        try:
            _require("Carl's service did not start again: see `journalctl -u carl`.", "start")
        finally:
            # Last, since the owner may be connected by that Wi-Fi.
            _succeeds("nmcli", "connection", "reload")


def _is_own(file: Path) -> bool:
    with suppress(OSError):
        return bool(_OWN_ID.search(bytes(file) + file.read_bytes()))
    return False


def _may_hold_wifi(file: Path) -> bool:
    try:
        return bool(_HAS_WIFI.search(file.read_bytes()))
    except OSError:
        return True


def _forget_wifi(profiles: list[Path]) -> None:
    for profile in profiles:
        profile.unlink(missing_ok=True)
        sync(profile.parent)


def _require(otherwise: str, verb: str) -> None:
    if not _succeeds("systemctl", verb, "carl.service"):
        raise Fault(otherwise)


def _succeeds(*command: str) -> bool:
    with suppress(OSError, subprocess.SubprocessError):
        subprocess.run(command, check=True, capture_output=True, timeout=_COMMAND_SECONDS)
        return True
    return False
