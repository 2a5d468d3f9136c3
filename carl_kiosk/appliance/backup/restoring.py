"""Restoring a backup: all of it is checked and made ready before anything is changed."""

import shutil
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

from carl_kiosk.appliance.backup import documents, settings, switch
from carl_kiosk.appliance.backup.archive import Archive, Refusal, refusing
from carl_kiosk.appliance.backup.making import Contents, copied
from carl_kiosk.appliance.holdings import UNPACKED
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.config.saved import flat, read_saved, write_saved
from carl_kiosk.config.schema import Key
from carl_kiosk.config.vetoes import read_vetoes, save_vetoes
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.history import History
from carl_kiosk.history.database import FromLaterCarl
from carl_kiosk.knowledge.personas import Personas


@dataclass(frozen=True, slots=True)
class Backup:
    """One that is unpacked, and whole."""

    name: str
    archive: Archive
    folder: Path
    contents: Contents
    made: datetime | None

    @property
    def warning(self) -> str:
        made = f"of {self.made.day} {self.made:%B %Y} " if self.made else ""
        return (
            f"The backup {made}has {self.contents}. It takes the place of this Carl's settings, "
            "history, documents, personas, prompts, blocked words and marks, for good. "
            "Keys, paired phones, Wi-Fi and encyclopedias stay."
        )

    def restore(
        self, settle: settings.Settle, state_dir: Path, locked: Set[Key] = frozenset()
    ) -> None:
        """It adds to the notes of its contents. The `locked` settings stay as they are."""
        staged, notes = self.folder / switch.STAGED, self.contents.notes
        record, current = self.archive.record, settle(read_saved(state_dir))
        with switch.library_held(state_dir):
            with refusing(self.name):
                self._stage_copies(staged)
                uploads = documents.stage(record, self.folder, state_dir, staged, notes)
                wanted, personas = flat(record["settings"]), Personas(staged)
            saved = settings.to_restore(wanted, current, settle, personas, notes, locked)
            write_saved(staged, saved)
            switch.commit(current, replaced=[*copied(state_dir), *uploads])
        switch.finish(current)

    def _stage_copies(self, staged: Path) -> None:
        for name in copied(self.folder):
            (staged / name).parent.mkdir(exist_ok=True)
            (self.folder / name).rename(staged / name)
        if (vetoes := read_vetoes(staged)).are_lost:
            raise Refusal("has blocked words that are damaged, or from a later Carl")
        save_vetoes(staged, vetoes)
        for path in sorted(staged.glob("prompts/*")):
            try:
                Prompts(path.parent).text(path.stem)
            except Mistake:
                path.unlink()
                self.contents.notes.append(f"The prompt {path.name} is left out: it is unreadable.")


@contextmanager
def unpacked(file: IO[bytes], name: str, state_dir: Path) -> Iterator[Backup]:
    """Raises Mistake if the archive is refused, and Fault if the card cannot take it."""
    folder = state_dir / UNPACKED
    try:
        with refusing(name):
            archive = Archive(file)
            made = archive.record["made"] and datetime.fromisoformat(archive.record["made"])
        with switch.alone(state_dir):
            try:
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(0o700)
                (folder / switch.STAGED).mkdir()
                with refusing(name):
                    archive.unpack(folder)
                    contents = Contents(_facts(folder), len(archive.record["documents"]), [])
                yield Backup(name, archive, folder, contents, made)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except OSError as error:
        raise Fault(f"Nothing was changed: Carl cannot restore: {error.strerror}.") from error


def _facts(folder: Path) -> int:
    """Reading each one shows that the history makes sense."""
    history = History(folder)
    try:
        history.file.vet()
        return sum(1 for _ in history.facts())
    except FromLaterCarl:
        raise Refusal("has a history from a later Carl: update this one first") from None
    except Fault as fault:
        raise Refusal("has a history that is damaged") from fault
