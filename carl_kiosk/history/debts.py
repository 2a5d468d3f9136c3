"""The erasures that are owed, noted so that they outlive a full card and a restart.

A note is an empty file whose name says it all, since a full card still has room for a name. Once
it is paid it stays a moment longer, renamed, and so tells a running Carl what else to forget.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from carl_kiosk.config.causes import cause_of
from carl_kiosk.config.saving import read_record, sync
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.history.erasure import Erasure
from carl_kiosk.history.moment import Moment

_OWED, _PAID = "history.erase-", "history.erased-"
_VERSION = "2"
_PAID_SECONDS = 10.0
_STUCK = Phrase("Carl cannot change {folder}: {cause}.")

#: Those that have no note yet, by state folder. Every reader in this process must know of them.
_unnoted: defaultdict[Path, set[Erasure]] = defaultdict(set)


class Debts:
    def __init__(self, state_dir: Path, spare_folders: Sequence[Path]) -> None:
        """The spare folders are for when the state folder is read-only."""
        self._state_dir = state_dir
        self._folders = (state_dir, *spare_folders)
        self._unnoted = _unnoted[state_dir]

    def incur(self, erasure: Erasure) -> None:
        """It does no I/O: `note` does."""
        self._unnoted.add(erasure)

    def note(self) -> None:
        for erasure in self._unnoted.copy():
            if any(self._leave(folder / (_OWED + _name(erasure))) for folder in self._folders):
                self._unnoted.discard(erasure)

    def is_noted(self, erasure: Erasure) -> bool:
        return erasure not in self._unnoted

    def owed(self) -> set[Erasure]:
        return self._unnoted.copy() | {erasure for _, erasure in self._notes(_OWED)}

    def recent(self) -> set[Erasure]:
        """Those that are owed, and those that have only just been paid."""
        return self.owed() | {erasure for _, erasure in self._notes(_PAID)}

    def strike_off(self, paid: Erasure) -> None:
        """Raises Fault if a note must stay, since it would erase what is written next."""
        for path, erasure in self._notes(_OWED):
            try:
                if erasure == paid:
                    _mark_paid(path, erasure)
            except OSError as error:
                raise Fault(_STUCK.format(folder=path.parent, cause=cause_of(error))) from error
        self._unnoted.discard(paid)

    def sweep(self, now: Moment) -> None:
        for path, erasure in self._notes(_PAID):
            then = erasure.until
            if then.boot != now.boot or now.uptime_s - then.uptime_s > _PAID_SECONDS:
                with suppress(OSError):
                    path.unlink()

    def _leave(self, note: Path) -> bool:
        with suppress(OSError):
            note.parent.mkdir(0o700, parents=True, exist_ok=True)
            if self._is_ours(note.parent):
                note.touch(0o600)
                sync(note.parent)
                return True
        return False

    def _is_ours(self, folder: Path) -> bool:
        """Any user can make a folder in /var/tmp, and must not erase the history by it."""
        return folder == self._state_dir or folder.lstat().st_uid == os.geteuid()

    def _notes(self, prefix: str) -> Iterator[tuple[Path, Erasure]]:
        for folder in self._folders:
            paths = []
            with suppress(OSError):
                paths = list(folder.glob(f"{prefix}*")) if self._is_ours(folder) else []
            for path in paths:
                with suppress(KeyError, TypeError, ValueError):
                    yield path, _read(path, path.name.removeprefix(prefix))


def _mark_paid(note: Path, erasure: Erasure) -> None:
    try:
        note.rename(note.with_name(_PAID + _name(erasure)))
    except OSError:
        note.unlink(missing_ok=True)


def _name(erasure: Erasure) -> str:
    until = erasure.until
    fields = {"v": _VERSION, "s": erasure.seconds, "boot": until.boot, "up": until.uptime_s}
    optional = {"wall": until.wall_s, "sitting": erasure.sitting, "serial": erasure.serial}
    return urlencode(fields | {name: each for name, each in optional.items() if each is not None})


def _read(path: Path, name: str) -> Erasure:
    if path.suffix == ".json":
        record = read_record(path, version=1)
        return Erasure(record["seconds"], Moment(**record["until"]))
    fields = dict(parse_qsl(name))
    if fields["v"] != _VERSION:
        raise ValueError(name)
    wall_s, serial = fields.get("wall"), fields.get("serial")
    until = Moment(fields["boot"], float(fields["up"]), float(wall_s) if wall_s else None)
    return Erasure(
        float(fields["s"]), until, fields.get("sitting"), int(serial) if serial else None
    )
