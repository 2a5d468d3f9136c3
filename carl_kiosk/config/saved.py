"""Settings and keys that were given to Carl itself, and that it keeps in its state folder."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from carl_kiosk.config.causes import unreadable
from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.config.schema import Key
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.wording import Phrase

_VERSION = 1
_LAST_GOOD = "settings.good.json"


@dataclass(frozen=True, slots=True)
class Saved:
    #: As text, just as `config.ini` would have them.
    settings: Mapping[Key, str] = field(default_factory=dict)
    #: By the names of their variables. An empty one switches off a key that is set elsewhere.
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)


def saved_path(state_dir: Path) -> Path:
    return state_dir / "settings.json"


def read_saved(state_dir: Path) -> Saved:
    """Raises Mistake rather than run without them: they may be what keeps talk on the device."""
    path = saved_path(state_dir)
    try:
        record = json.loads(path.read_bytes())
        if record["version"] != _VERSION:
            raise Mistake(Phrase("{path} is from a later Carl: upgrade, or delete it.", path=path))
        secrets = {name: str(key) for name, key in record["secrets"].items()}
        return Saved(flat(record["settings"]), secrets)
    except (FileNotFoundError, NotADirectoryError):
        return Saved()
    except OSError as error:
        raise unreadable(path, error) from error
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Mistake(
            Phrase("{path} is damaged: delete it, and give its settings again.", path=path)
        ) from None


def amend_saved(state_dir: Path, changes: Saved) -> None:
    """Lay the changes over what is saved. Raises OSError."""
    before = read_saved(state_dir)
    settings = {**before.settings, **changes.settings}
    write_saved(state_dir, Saved(settings, {**before.secrets, **changes.secrets}))


def forget_saved(state_dir: Path, key: Key) -> None:
    """Let `config.ini` decide a setting again. Raises OSError."""
    before = read_saved(state_dir)
    settings = {other: text for other, text in before.settings.items() if other != key}
    write_saved(state_dir, Saved(settings, before.secrets))


def write_saved(state_dir: Path, saved: Saved) -> None:
    """In place of all that was saved. Raises OSError."""
    record = {"settings": in_sections(saved), "secrets": dict(saved.secrets)}
    save_record(saved_path(state_dir), _VERSION, record)


def read_last_good(state_dir: Path) -> dict[Key, str] | None:
    """What was saved when Carl last started, if that is known."""
    try:
        return flat(read_record(state_dir / _LAST_GOOD, _VERSION)["settings"])
    except (KeyError, AttributeError):
        return None


def write_last_good(state_dir: Path, saved: Saved) -> None:
    """Without the keys. Raises OSError."""
    save_record(state_dir / _LAST_GOOD, _VERSION, {"settings": in_sections(saved)})


def flat(sections: Mapping[str, Mapping[str, object]]) -> dict[Key, str]:
    return {
        Key(section, name): str(text)
        for section, values in sections.items()
        for name, text in values.items()
    }


def in_sections(saved: Saved) -> dict[str, dict[str, str]]:
    sections: dict[str, dict[str, str]] = {}
    for key, text in saved.settings.items():
        sections.setdefault(key.section, {})[key.name] = text
    return sections
