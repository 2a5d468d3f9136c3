"""Wi-Fi, by way of the files that NetworkManager and the kernel read at every boot."""

import logging
import os
import re
import uuid
from pathlib import Path

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.boot.note import Note, straightened
from carl_kiosk.config.saving import save
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.wording import Phrase

log = logging.getLogger(__name__)

PROFILES = "etc/NetworkManager/system-connections"
_RADIO = "var/lib/NetworkManager/NetworkManager.state"
_RUNNING = "run/NetworkManager"
_MODULE_OPTIONS = "etc/modprobe.d/carl-wifi-country.conf"
_KERNEL_LINE = "boot/firmware/cmdline.txt"
_COUNTRY = re.compile(rb"ieee80211_regdom=(\w\w)\b")
#: Three commands must fit in the time that the unit allows.
_COMMAND_SECONDS = 3

#: The priority puts it ahead of a profile that still has the network's old password.
_PROFILE = """\
[connection]
id={title}
uuid={uuid}
type=wifi
autoconnect-priority=10

[wifi]
mode=infrastructure
ssid={ssid}

[ipv4]
method=auto

[ipv6]
method=auto
"""
_SECURITY = """
[wifi-security]
key-mgmt=wpa-psk
psk={password}
"""


def set_up_wifi(note: Note, root: Path) -> None:
    """Raises OSError, and Mistake before it changes anything."""
    if note.wifi is None and note.country is None:
        return
    if not (root / PROFILES).parent.is_dir():
        raise Mistake(Phrase("The Wi-Fi in carl.txt needs NetworkManager, which is not installed."))
    if note.country:
        _set_country(note.country, root)
    elif not saved_country(root):
        raise Mistake(
            Phrase("Wi-Fi needs your country: add a line such as country = GB to carl.txt.")
        )
    for name in _spellings(note.wifi) if note.wifi else ():
        _save_profile(name, note.password, root / PROFILES)
    _switch_radio_on(root / _RADIO)

    # The files settle every later boot. These are for what has started already in this one.
    if note.country:
        _try("iw", "reg", "set", note.country)
    if (root / _RUNNING).is_dir():
        _try("nmcli", "connection", "reload")
        _try("nmcli", "radio", "wifi", "on")


def saved_country(root: Path) -> str | None:
    found = _find_country(root / _KERNEL_LINE) or _find_country(root / _MODULE_OPTIONS)
    return found[1].decode() if found else None


def _spellings(name: str) -> set[str]:
    """An iPhone's hotspot has a curly apostrophe, TextEdit curls any, and Notepad none."""
    spellings = {name, straightened(name), name.replace("'", "’")}
    return {each for each in spellings if len(each.encode()) <= 32}


def _save_profile(name: str, password: str | None, folder: Path) -> None:
    # The same network gets the same id, so that a second import replaces the first.
    identity = uuid.uuid5(uuid.NAMESPACE_URL, f"carl:wifi:{name}")
    # As a list of bytes, no name can be mistaken for the file's own punctuation.
    ssid = "".join(f"{byte};" for byte in name.encode())
    text = _PROFILE.format(title=_escaped(f"{name} (carl.txt)"), uuid=identity, ssid=ssid)
    if password:
        text += _SECURITY.format(password=_escaped(password))
    save(folder / f"carl-{identity}.nmconnection", text)


def _escaped(value: str) -> str:
    """As GLib's key files have it."""
    return value.replace("\\", "\\\\").replace(" ", "\\s")


def _find_country(path: Path) -> re.Match[bytes] | None:
    # Carl's own user asks too, and a boot partition may be for root alone.
    return _COUNTRY.search(path.read_bytes()) if os.access(path, os.R_OK) else None


def _set_country(country: str, root: Path) -> None:
    save(root / _MODULE_OPTIONS, f"options cfg80211 ieee80211_regdom={country}\n")
    (root / _MODULE_OPTIONS).chmod(0o644)
    # A country on the kernel's line overrides that. The Pi cannot boot without the line, and a
    # rename on FAT is not safe from a power cut, so only the two letters are written over.
    found = _find_country(root / _KERNEL_LINE)
    if found and found[1] != country.encode():
        with (root / _KERNEL_LINE).open("r+b", buffering=0) as file:
            file.seek(found.start(1))
            file.write(country.encode())
            os.fsync(file.fileno())


def _switch_radio_on(state: Path) -> None:
    """Raspberry Pi OS ships with it off, until there is a country."""
    off, on = "WirelessEnabled=false", "WirelessEnabled=true"
    if state.exists() and off in (text := state.read_text(errors="replace")):
        save(state, text.replace(off, on))
        state.chmod(0o644)


def _try(*command: str) -> None:
    if not systemd.succeeds(*command, seconds=_COMMAND_SECONDS):
        log.warning("Wi-Fi may need one more restart.")
