"""The computer itself: its user, clock, disk, memory and power."""

import os
import pwd
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.appliance.card import card_trouble
from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.config import clock
from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import Settings
from carl_kiosk.providers.registry import provider_for

#: What a 2 GB Pi has left once its firmware and kernel have taken theirs, less a margin.
_ENOUGH_MEMORY_MB = 1_600
#: What fetching the largest model again takes.
_ROOM_TO_HEAL_MB = 1_300
#: The firmware's flags. The same ones, 16 bits higher, say what has happened since the boot.
#: https://www.raspberrypi.com/documentation/computers/os.html#get_throttled
_UNDER_VOLTAGE, _SLOWED, _SINCE_BOOT = 0b0001, 0b1110, 16
_SUPPLY = "Use the official power supply, and give the screen one of its own."
_COOLING = "Give the Pi a heat sink or a fan, and room for air."


@dataclass(frozen=True, slots=True)
class Machine:
    """What the kernel and systemd say, in the files under `root`."""

    root: Path = Path("/")

    def read(self, pattern: str) -> list[str]:
        """The text of each file that matches and can be read."""
        texts = []
        for path in sorted(self.root.glob(pattern)):
            with suppress(OSError):
                texts.append(path.read_text(errors="replace").strip())
        return texts

    @property
    def runs_service(self) -> bool:
        """systemd keeps this folder for as long as the service runs."""
        return (self.root / "run/carl").is_dir()

    @property
    def memory_mb(self) -> int | None:
        return self._meminfo_mb("MemTotal")

    @property
    def available_mb(self) -> int | None:
        return self._meminfo_mb("MemAvailable")

    def may_use(self, device: str) -> bool:
        return os.access(self.root / "dev" / device, os.R_OK | os.W_OK)

    def _meminfo_mb(self, name: str) -> int | None:
        found = re.search(rf"{name}:\s*(\d+)", "".join(self.read("proc/meminfo")))
        return int(found[1]) // 1024 if found else None


def user_name() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_name
    except KeyError:
        return f"user {os.geteuid()}"


def forbidden(part: str, groups: str) -> Finding:
    user = user_name()
    mend = f"Run `sudo usermod -aG {groups} {user}`, and log in again."
    return Finding(part, Health.FAILED, f"The user {user} may not use it.", mend)


def examine_user(machine: Machine) -> Finding:
    text = f"Examined as {user_name()}"
    if not machine.runs_service:
        return Finding("user", Health.OK, f"{text}; the service is not running.")
    if (machine.root / "run/carl").stat().st_uid == os.geteuid():
        return Finding("user", Health.OK, f"{text}, the user of the running service.")
    mend = "Run `sudo carl doctor` to see what the service sees."
    return Finding("user", Health.NOTE, f"{text}, but the service runs as another user.", mend)


def examine_clock(settings: Settings) -> Finding:
    if now := clock.now():
        return Finding("clock", Health.OK, f"It is {now:%Y-%m-%d %H:%M %Z}.")
    mend = "Connect Carl to a network; `timedatectl` shows whether the time has arrived."
    addresses = (provider_for(settings, stage).address(settings) for stage in STAGES)
    if not any(address.startswith("https:") for address in addresses):
        return Finding("clock", Health.NOTE, "It is not set, so today's date is unknown.", mend)
    return Finding("clock", Health.FAILED, "It is not set, so secure connections may fail.", mend)


def examine_disk(settings: Settings) -> Iterator[Finding]:
    """One finding, unless the state and the cache fare differently."""
    yield from dict.fromkeys(map(_examine_folder, (settings.state_dir, settings.cache_dir)))


def _examine_folder(wanted: Path) -> Finding:
    folder = next(each for each in (wanted, *wanted.parents) if os.path.exists(each))  # noqa: PTH110
    read_only = os.statvfs(folder).f_flag & os.ST_RDONLY
    if not read_only and not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        mend = f"Make it a folder that belongs to {user_name()}."
        return Finding("disk", Health.FAILED, f"Carl may not write in {wanted}.", mend)
    clear = "Delete what you do not need (`sudo apt clean` is a start), or use a larger card."
    if trouble := card_trouble(folder):
        replace = "A card that is still read-only after a restart is worn out."
        return Finding("disk", Health.FAILED, trouble, replace if read_only else clear)
    free_mb = shutil.disk_usage(folder).free >> 20
    text = f"{free_mb / 1024:.1f} GB is free"
    if free_mb < _ROOM_TO_HEAL_MB:
        return Finding("disk", Health.NOTE, f"{text}: too little to fetch a model again.", clear)
    return Finding("disk", Health.OK, f"{text}.")


def examine_memory(settings: Settings, machine: Machine) -> Finding:
    if (total_mb := machine.memory_mb) is None:
        return Finding("memory", Health.NOTE, "This system does not say how much it has.")
    text = f"There is {total_mb / 1024:.1f} GB"
    if total_mb >= _ENOUGH_MEMORY_MB:
        return Finding("memory", Health.OK, f"{text}.")
    in_use = any(provider_for(settings, stage).is_on_device for stage in ("hear", "check"))
    return Finding(
        "memory",
        Health.FAILED if in_use else Health.NOTE,
        f"{text}, and the local engines need 2 GB.",
        "Use a larger Pi, or give Carl a Gemini key with billing and set [engines] to gemini.",
    )


def examine_power(machine: Machine, *, thorough: bool) -> Iterator[Finding]:
    flags = _firmware_flags(machine, thorough=thorough)
    if flags is None:
        yield Finding("power", Health.OK, "There is no Raspberry Pi firmware to report throttling.")
        return
    troubles = [
        (_UNDER_VOLTAGE, "The voltage {} too low", _SUPPLY),
        (_SLOWED, "The processor {} throttled", _SUPPLY if _sagged(flags) else _COOLING),
    ]
    findings = []
    for bits, text, mend in troubles:
        if flags & bits:
            findings.append(Finding("power", Health.FAILED, f"{text.format('is')}.", mend))
        elif flags >> _SINCE_BOOT & bits:
            findings.append(Finding("power", Health.NOTE, f"{text.format('was')} earlier.", mend))
    yield from findings or [Finding("power", Health.OK, "No under-voltage and no throttling.")]


def _sagged(flags: int) -> bool:
    return bool((flags | flags >> _SINCE_BOOT) & _UNDER_VOLTAGE)


def _firmware_flags(machine: Machine, *, thorough: bool) -> int | None:
    """From the kernel's copy, else from the firmware, else only the voltage alarm."""
    with suppress(IndexError, ValueError):
        return int(machine.read("sys/devices/platform/*/*firmware/get_throttled")[0], 16)
    if thorough:
        with suppress(OSError, ValueError, subprocess.SubprocessError):
            command = ["vcgencmd", "get_throttled"]
            reply = subprocess.run(command, capture_output=True, text=True, check=True, timeout=5)
            return int(reply.stdout.partition("=")[2], 16)
    for sensor in machine.root.glob("sys/class/hwmon/hwmon*"):
        folder = sensor.relative_to(machine.root)
        if machine.read(f"{folder}/name") == ["rpi_volt"]:
            return _UNDER_VOLTAGE if machine.read(f"{folder}/in0_lcrit_alarm") == ["1"] else 0
    return None
