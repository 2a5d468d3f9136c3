"""The clock, the time zone and the radio's country, which a phone knows and a new Carl does not."""

import time
import zoneinfo
from datetime import UTC, datetime
from pathlib import Path

from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.boot.wifi import saved_country
from carl_kiosk.config import clock
from carl_kiosk.core.errors import Fault, Mistake

_ROOT = Path("/")
_ZONES = Path("/usr/share/zoneinfo")
#: What Debian and Raspberry Pi OS come with.
_FACTORY_ZONES = ("UTC", "Etc/UTC", "Europe/London")
#: Ten digits, as systemd/50-carl.rules has it.
_LATEST_SECONDS = 9_999_999_999
_COMMAND_SECONDS = 20


def countries() -> dict[str, str]:
    """Their names, by their codes."""
    return {code: name for code, name, *_ in _rows("iso3166.tab")}


def country() -> str | None:
    return saved_country(_ROOT)


def country_of(zone: str) -> str | None:
    return next((row[0] for row in _rows("zone.tab") if row[2] == zone), None)


def checked_country(code: str) -> str:
    if code not in countries():
        raise Mistake("Choose a country from the list.")
    return code


def set_country(code: str) -> None:
    if checked_country(code) != country():
        systemd.start(f"carl-country@{code}.service", wait=True)


def zone() -> str:
    return str((_ROOT / "etc/localtime").resolve()).partition("zoneinfo/")[2] or "UTC"


def is_placed() -> bool:
    """Whether anyone has told Carl where it is."""
    return bool(country()) or zone() not in _FACTORY_ZONES


def modern(name: str) -> str:
    """Browsers still say Asia/Calcutta, which Trixie has no file for."""
    if country_of(name):
        return name
    # A link is the line "L new old".
    return next((row[1] for row in _rows("tzdata.zi", " ") if row[::2] == ["L", name]), name)


def set_zone(name: str) -> None:
    if (name := modern(name)) not in zoneinfo.available_timezones():
        raise Mistake("Carl does not know that time zone.")
    if name == zone():
        return
    command = ["timedatectl", "--no-ask-password", "set-timezone", name]
    if not systemd.succeeds(*command, seconds=_COMMAND_SECONDS):
        raise Fault("Carl could not change its time zone.")
    time.tzset()


def set_time(seconds: float) -> None:
    """Not by timedated, which refuses unless the network's time is switched off meanwhile."""
    if not 0 < seconds <= _LATEST_SECONDS or datetime.fromtimestamp(seconds, UTC) < clock.WRITTEN:
        raise Mistake("This phone's date cannot be right, so Carl has kept its own.")
    systemd.start(f"carl-clock@{int(seconds)}.service", wait=True)


def _rows(table: str, separator: str = "\t") -> list[list[str]]:
    lines = (_ZONES / table).read_text(encoding="utf-8").splitlines()
    return [line.split(separator) for line in lines if not line.startswith("#")]
