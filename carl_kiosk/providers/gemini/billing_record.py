"""Remembering whether each Gemini key has billing, for as long as that can be trusted."""

import hashlib
import json
import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from carl_kiosk.config import clock
from carl_kiosk.config.saving import save_record
from carl_kiosk.config.settings import GEMINI_KEY, Billing, Settings
from carl_kiosk.providers.gemini.settings import Gemini

_FILE = "billing.json"
_VERSION = 1
#: Billing can be switched off at any time, so an older finding counts for nothing.
_TRUSTED_SECONDS = 3 * 3600.0
#: Asking about a free key costs nothing, and its owner may be waiting to see billing take effect.
_FRESH_SECONDS = {Billing.BILLED: 3600.0, Billing.FREE: 600.0, Billing.UNKNOWN: 0.0}

#: This process's own findings, with their times on the monotonic clock. They hold on a card that
#: cannot be written, and while the date is unknown.
_found: dict[tuple[Path, str], tuple[Billing, float]] = {}
_saving = threading.Lock()


@dataclass(frozen=True, slots=True)
class Remembered:
    billing: Billing = Billing.UNKNOWN
    age_seconds: float = math.inf

    @property
    def is_fresh(self) -> bool:
        return self.age_seconds < _FRESH_SECONDS[self.billing]


def recall_billing(settings: Settings) -> Remembered:
    """The latest finding about the settings' key, by any `carl`."""
    if GEMINI_KEY not in settings.secrets:
        return Remembered()
    name = _name(settings)
    billing, at = _found.get((settings.state_dir, name), (Billing.UNKNOWN, -math.inf))
    findings = Remembered(billing, time.monotonic() - at), _trusted(_on_file(settings).get(name))
    latest = min(findings, key=lambda each: each.age_seconds)
    return latest if latest.age_seconds < _TRUSTED_SECONDS else Remembered()


def remember_billing(settings: Settings, billing: Billing) -> None:
    name, path = _name(settings), settings.state_dir / _FILE
    with _saving:
        _found[settings.state_dir, name] = billing, time.monotonic()
        keys = {key: entry for key, entry in _on_file(settings).items() if _trusted(entry).is_fresh}
        keys[name] = {"billing": billing, "at": time.time()}
        try:
            save_record(path, _VERSION, {"keys": keys})
        except OSError:
            # The next start must not believe what this finding overturned.
            with suppress(OSError):
                path.unlink()


def _name(settings: Settings) -> str:
    account = f"{settings.of(Gemini).base_url} {settings.secrets[GEMINI_KEY]}"
    return hashlib.sha256(account.encode(errors="replace")).hexdigest()


def _on_file(settings: Settings) -> dict[str, Any]:
    """Damage is not worth a warning at each look: the next probe mends it."""
    with suppress(OSError, KeyError, TypeError, ValueError):
        record = json.loads((settings.state_dir / _FILE).read_bytes())
        if record["version"] == _VERSION:
            return dict(record["keys"])
    return {}


def _trusted(entry: Any) -> Remembered:
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if (now := clock.now()) and 0 <= (age := now.timestamp() - entry["at"]) < _TRUSTED_SECONDS:
            return Remembered(Billing(entry["billing"]), age)
    return Remembered()
