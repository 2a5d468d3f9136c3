"""How things stand with an update, read from what setup/update.sh leaves, and asking for one."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from carl_kiosk.appliance import systemd

#: systemd keeps a folder here for each of the two units, for just as long as it runs.
RUNNING = Path("/run")
_UNITS = {"checking": "carl-update-check", "installing": "carl-update"}
_FORMAT = "1"
_MOST_READ = 1_000_000
_MOST_SHOWN = 20_000
#: Of Markdown's links, only the words are shown.
_MARKS = re.compile(r"\*\*|`|\[([^]\[`]*)\]\([^()]*\)")


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    commit: str
    date: str | None


@dataclass(frozen=True, slots=True)
class Status:
    installed: Release | None
    #: `checking`, `installing` or None.
    busy: str | None
    #: What the last check found: `newer`, `current`, `unreachable` or `unusable`.
    found: str | None
    checked: str | None
    offer: Release | None
    changes: str | None
    #: How far the last install came, and how it ended: `updated`, `failed` or `interrupted`.
    step: str | None
    outcome: str | None


def status() -> Status:
    # First, so that work which is seen to be over has left all its records.
    busy = next((name for name, unit in _UNITS.items() if (RUNNING / unit).exists()), None)
    current, updates = systemd.PROGRAM / "current", systemd.PROGRAM / "update"
    installed = _release(current)
    found, attempt = _record(updates / "found"), _record(updates / "attempt")
    offer = _release(updates / "offer") if found.get("result") == "newer" else None
    if offer and offer == installed:
        found, offer = {}, None
    return Status(
        installed=installed,
        busy=busy,
        found=found.get("result"),
        checked=_moment(found),
        offer=offer,
        changes=_changes(current, updates / "offer") if offer else None,
        step=attempt.get("step"),
        outcome=_outcome(attempt, installed) if attempt and not busy else None,
    )


def begin(work: str) -> None:
    """`checking` or `installing`, which goes on in the background. Raises Fault."""
    systemd.start(f"{_UNITS[work]}.service", wait=True)


def _outcome(attempt: dict[str, str], installed: Release | None) -> str:
    may_be_undone = (systemd.PROGRAM / "trial/previous").is_symlink()
    if installed and installed.commit == attempt.get("commit") and not may_be_undone:
        return "updated"
    return "failed" if "ended" in attempt else "interrupted"


def _changes(old: Path, new: Path) -> str:
    """The entries that the old changelog lacks, under their headings."""
    known = set(_entries(old))
    shown: list[str] = []
    headings: dict[int, str] = {}
    for entry in _entries(new):
        if depth := len(entry) - len(entry.lstrip("#")):
            headings = {above: title for above, title in headings.items() if above < depth}
            headings[depth] = entry.lstrip("# ")
        elif entry not in known:
            # The first heading is the file's own title.
            shown += [title for depth, title in headings.items() if depth > 1]
            shown.append(_MARKS.sub(r"\1", re.sub(r"^[-*] ", "• ", entry)))
            headings = {}
    text = "\n\n".join(shown)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}…"


def _entries(release: Path) -> list[str]:
    """Each heading, paragraph and item of a list, on one line."""
    text = re.sub(r"(?m)^#.*", r"\n\g<0>\n", _text(release / "CHANGELOG.md"))
    parts = re.split(r"\n[ \t]*\n|\n(?=[-*] )", text)
    return [" ".join(words) for part in parts if (words := part.split())]


def _release(folder: Path) -> Release | None:
    if origin := _record(folder / ".origin"):
        return Release(origin.get("version", ""), origin.get("commit", ""), _moment(origin))
    return None


def _moment(record: dict[str, str]) -> str | None:
    with suppress(KeyError, OverflowError, OSError, ValueError):
        if seconds := int(record["date"]):
            return datetime.fromtimestamp(seconds, UTC).isoformat()
    return None


def _record(path: Path) -> dict[str, str]:
    """Of lines with one name, the last counts."""
    record = dict(re.findall(r"(?m)^(\w+)=(.*)$", _text(path)))
    return record if record.get("format") == _FORMAT else {}


def _text(path: Path) -> str:
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_MOST_READ)
    return ""
