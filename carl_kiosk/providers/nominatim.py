"""Turning coordinates into a place's name, under Nominatim's policy: once, and remembered.

https://operations.osmfoundation.org/policies/nominatim/
"""

import logging
from importlib.metadata import version
from pathlib import Path

import requests

from carl_kiosk.config.saving import read_record, save_record

log = logging.getLogger(__name__)

CREDIT = "© OpenStreetMap contributors"

_VERSION = 1
_DEADLINE_SECONDS = 5
_TOWN = ("city", "town", "village", "municipality", "county")
#: For each precision: the decimals sent, Nominatim's zoom, and the parts of the address kept.
_PRECISIONS = {
    "town": (2, 10, (_TOWN, ("state",), ("country",))),
    "street": (4, 17, (("road",), ("suburb",), _TOWN, ("state",), ("country",))),
}


class Nominatim:
    def __init__(
        self, base_url: str, memory: Path, at: tuple[float, float], precision: str
    ) -> None:
        decimals, zoom, self._parts = _PRECISIONS[precision]
        self._url = f"{base_url}/reverse"
        self._memory = memory
        self._query = {"lat": round(at[0], decimals), "lon": round(at[1], decimals), "zoom": zoom}

    def remembered(self) -> str | None:
        """The name from an earlier look-up of the same place. It is empty for the open sea."""
        record = read_record(self._memory, _VERSION)
        return str(record.get("name", "")) if record.get("query") == self._query else None

    def look_up(self) -> str | None:
        """Ask the server. None if it did not answer."""
        try:
            reply = requests.get(
                self._url,
                {"format": "jsonv2"} | self._query,
                headers={"User-Agent": f"Carl/{version('carl-kiosk')} (carl-kiosk fact-checker)"},
                timeout=_DEADLINE_SECONDS,
            )
            reply.raise_for_status()
            address = reply.json().get("address", {})
            names = (next(filter(None, map(address.get, part)), None) for part in self._parts)
            name = ", ".join(dict.fromkeys(filter(None, names)))
        except (requests.RequestException, AttributeError, TypeError) as error:
            log.warning("The place could not be looked up (%s).", type(error).__name__)
            return None
        log.info("The place's name is from Nominatim, %s.", CREDIT)
        try:
            save_record(self._memory, _VERSION, {"query": self._query, "name": name})
        except OSError as error:
            log.warning("The place's name could not be saved: %s.", error.strerror)
        return name
