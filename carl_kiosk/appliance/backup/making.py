"""Making a backup, which a running Carl does not notice."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from carl_kiosk.appliance.backup import archive, documents, settings
from carl_kiosk.appliance.backup.switch import alone
from carl_kiosk.appliance.holdings import COPIED, recognised
from carl_kiosk.config import clock
from carl_kiosk.config.keeping import history_url
from carl_kiosk.config.saved import Saved, in_sections
from carl_kiosk.config.settings import POSTGRES_URL, Settings
from carl_kiosk.config.vetoes import vetoes_trouble
from carl_kiosk.core.errors import Fault
from carl_kiosk.history import History


@dataclass(frozen=True, slots=True)
class Contents:
    facts: int
    documents: int
    #: A sentence for each thing that is left to the owner.
    notes: list[str]

    def __str__(self) -> str:
        facts = f"{self.facts:,} fact{'s' * (self.facts != 1)}"
        documents = f"{self.documents:,} document{'s' * (self.documents != 1)}"
        return f"{facts} and {documents}"


def back_up(current: Settings, file: IO[bytes]) -> Contents:
    """Raises Fault, and OSError."""
    state_dir = current.state_dir
    notes: list[str] = []
    # Not in the state folder: a card that is full or failing is the one to back up.
    with alone(state_dir), tempfile.TemporaryDirectory(prefix="carl-backup-") as name:
        if trouble := vetoes_trouble(state_dir):
            raise Fault(trouble)
        if POSTGRES_URL in current.secrets and not history_url(current):
            notes.append("With --offline, the history on the PostgreSQL server is left out.")
        scratch, now = Path(name), clock.now()
        facts = History.open(current).copy_to(scratch)
        library, files = documents.to_back_up(state_dir, scratch, notes)
        files[archive.HISTORY] = scratch / archive.HISTORY
        files |= {str(name): state_dir / name for name in copied(state_dir)}
        record = {
            "made": now and now.isoformat(timespec="seconds"),
            "settings": in_sections(Saved(settings.to_back_up(current, notes))),
        }
        archive.pack(file, record | library, files)
    notes += [f"{each['title']} is named, but not held." for each in library["encyclopedias"]]
    return Contents(facts, len(library["documents"]), notes)


def copied(folder: Path) -> list[Path]:
    """The names of the files that a backup holds as they are. A hidden one is a save cut short."""
    found = (path for name in COPIED for path in recognised(folder, name))
    return sorted(x.relative_to(folder) for x in found if x.is_file() and x.name[0] != ".")
