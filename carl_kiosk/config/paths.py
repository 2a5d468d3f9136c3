"""Where Carl's files are."""

import os
from collections.abc import Mapping
from pathlib import Path

from carl_kiosk.core.languages import ENGLISH

_PACKAGE = Path(__file__).parents[1]
#: A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
#: Where the appliance mounts its USB disk. It exists while one is chosen, plugged in or not.
USB_DISK = Path("/media/carl/disk")
#: On that disk, the folder that Carl downloads to.
USB_FOLDER = "carl"
#: Left by carl-reset.service, until the next boot.
RESET_FAILED = Path("/run/carl-reset/failed")


def boot_notice(language: str) -> Path:
    """Where the import of carl.txt leaves a sentence for the screen, until the next boot."""
    return Path(
        "/run/carl-import", "notice.txt" if language == ENGLISH else f"notice.{language}.txt"
    )


def state_dir(env: Mapping[str, str] = os.environ) -> Path:
    """What the owner added."""
    return _folder(env.get("CARL_STATE_DIR"), env.get("XDG_STATE_HOME") or "~/.local/state")


def cache_dir(env: Mapping[str, str] = os.environ) -> Path:
    """What can be rebuilt."""
    return _folder(env.get("CARL_CACHE_DIR"), env.get("XDG_CACHE_HOME") or "~/.cache")


def _folder(named: str | None, xdg_home: str) -> Path:
    return Path(named or Path(xdg_home, "carl")).expanduser().absolute()
