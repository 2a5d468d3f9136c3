"""The list of what the owner added, and of where its text is kept."""

import errno
import hashlib
import json
import os
import unicodedata
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from carl_kiosk.config.causes import cause_of
from carl_kiosk.config.checksum import checksum
from carl_kiosk.config.saving import read_record, save_record
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase

#: Of the catalogue and of the volumes that it names.
_VERSION = 2
#: Raise it when documents come to be read differently, and those that are stored are read again.
READING = 7
#: The second is read only if the first is damaged.
_COPIES = ("catalogue.json", "catalogue.spare.json")


@dataclass(frozen=True, slots=True)
class Entry:
    """One file that was added."""

    #: Where the original was, as an absolute path.
    path: str
    title: str
    #: "zim", "jsonl", or a kind of document, such as "pdf".
    kind: str
    articles: int
    as_of: str | None
    persona: str | None
    #: Of the original when it was read.
    digest: str = ""
    #: The volume that holds its text. A ZIM has none.
    volume: str | None = None
    first_article: int = 0
    #: The READING by which a document's text was made.
    reading: int = 0

    @property
    def key(self) -> tuple[str, str | None]:
        """The same file may be added for several personas."""
        return self.path, self.persona

    @property
    def fingerprint(self) -> str:
        """Stays the same as the text moves from one volume to another."""
        made_from = (self.key, self.digest, self.reading)[: 3 if self.reading else 2]
        return hashlib.sha256(ascii(made_from).encode()).hexdigest()[:32]

    @property
    def is_document(self) -> bool:
        return self.kind not in ("zim", "jsonl")

    @property
    def is_outdated(self) -> bool:
        return self.is_document and self.reading < READING

    @property
    def can_be_reread(self) -> bool:
        """Whether it is outdated, and its original is still to be had."""
        return self.is_outdated and os.access(self.path, os.R_OK)

    @property
    def ids(self) -> range:
        return range(self.first_article, self.first_article + self.articles)


class Catalogue:
    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir
        self.folder = state_dir / "knowledge"

    def entries(self) -> list[Entry]:
        """Raises Fault if neither copy can be read."""
        trouble = None
        for name in _COPIES:
            try:
                record = json.loads((self.folder / name).read_bytes())
                if record["version"] > _VERSION:
                    raise Fault(
                        Phrase(
                            "The knowledge in {folder} is from a later Carl.", folder=self.folder
                        )
                    )
                return [Entry(**fields) for fields in record["entries"]]
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                trouble = Phrase(
                    "The list of knowledge in {folder} cannot be read: {cause}.",
                    folder=self.folder,
                    cause=cause_of(error),
                )
            except (ValueError, TypeError, KeyError):
                trouble = Phrase(
                    "The list of knowledge in {folder} is damaged: delete that folder, and add the "
                    "files again.",
                    folder=self.folder,
                )
        if trouble:
            raise Fault(trouble)
        return []

    def save(self, entries: list[Entry]) -> None:
        """Raises OSError, and then nothing has changed."""
        record = {"entries": [asdict(entry) for entry in entries]}
        main, spare = (self.folder / name for name in _COPIES)
        try:
            save_record(main, _VERSION, record)
        except OSError as error:
            if error.errno != errno.ENOSPC or not any(read_record(main, v) for v in (_VERSION, 1)):
                raise
            # On a full card, the spare's room is what lets the owner remove something.
            spare.unlink(missing_ok=True)
            save_record(main, _VERSION, record)
        with suppress(OSError):
            spare.unlink(missing_ok=True)
            save_record(spare, _VERSION, record)

    def edition(self) -> tuple[int, ...]:
        """Changes with each save, and costs much less than reading."""
        try:
            status = (self.folder / _COPIES[0]).stat()
        except OSError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def is_whole(self, volume: str) -> bool:
        try:
            return volume == volume_name(self.folder / volume)
        except OSError:
            return False


def persona_key(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def volume_name(contents: Path) -> str:
    """A volume is named after its checksum."""
    return f"volume-{checksum(contents)}.sqlite"
