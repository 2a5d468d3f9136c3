"""The list in a converted model's folder, by which Carl knows that the model is still whole."""

import json
from enum import Enum, auto
from pathlib import Path

from carl_kiosk.config.checksum import checksum
from carl_kiosk.models.catalog import Model

#: Raise this when conversion changes, and every model is built again.
_VERSION = 1
_NAME = "manifest.json"


class Condition(Enum):
    WHOLE = auto()
    #: Never built, or built by another converter or from another revision or adapter.
    MISSING = auto()
    DAMAGED = auto()


def write(model: Model, home: Path) -> None:
    files = list(home.iterdir())
    manifest = {
        "version": _VERSION,
        "repo": model.repo,
        "revision": model.revision,
        "adapter": _adapter(model),
        "sizes": {file.name: file.stat().st_size for file in files},
        "checksums": {file.name: checksum(file) for file in files},
    }
    (home / _NAME).write_text(json.dumps(manifest))


def is_ours(home: Path) -> bool:
    """Whether Carl built this folder, in any version."""
    try:
        manifest = json.loads((home / _NAME).read_bytes())
        return "sizes" in manifest and home.name.endswith(Path(manifest["repo"]).name)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def condition(model: Model, home: Path, *, thorough: bool) -> Condition:
    """Only a `thorough` look reads the files, and so sees damage that keeps their sizes."""
    try:
        if not home.exists():
            return Condition.MISSING
        manifest = json.loads((home / _NAME).read_bytes())
        # Carl 0.1.0 recorded no revision, and what it built is kept.
        revision = manifest.get("revision", model.revision)
        origin = manifest["version"], manifest["repo"], revision, manifest.get("adapter")
        if origin != (_VERSION, model.repo, model.revision, _adapter(model)):
            return Condition.MISSING
        sizes = {name: (home / name).stat().st_size for name in manifest["sizes"]}
        checksums = manifest["checksums"] if thorough else {}
        whole = sizes == manifest["sizes"] and all(
            checksum(home / name) == written for name, written in checksums.items()
        )
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        whole = False
    return Condition.WHOLE if whole else Condition.DAMAGED


def _adapter(model: Model) -> str | None:
    return checksum(model.adapter_path) if model.adapter_path else None
