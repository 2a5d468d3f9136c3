"""The ZIP file: a manifest, and the files that it lists with their sizes and checksums."""

import hashlib
import json
import os
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from carl_kiosk.core.errors import Fault, Mistake

#: Packed or unpacked.
MOST_BYTES = 2_000_000_000
TOO_LARGE = f"is larger than a backup may be, which is {MOST_BYTES // 10**9} GB"
HISTORY = "history.sqlite"

_VERSION = 1
_MANIFEST = "carl-backup.json"
#: Of any file but the history, and of the manifest and the ZIP's own list, which are held whole.
_MOST_FILE_BYTES, _MOST_LIST_BYTES = 100_000_000, 20_000_000
#: In ASCII, which no other computer respells when it unzips and zips again.
_NAME = re.compile(r"\w[\w.-]{0,99}(/\w[\w.-]{0,99})?", re.ASCII)
#: The library unpacks the others with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_END_OF_LIST = b"PK\5\6"
_BLOCK_BYTES = 1 << 20
_FOREIGN, _DAMAGED = "is not a backup of Carl's", "is damaged or incomplete"
#: What bytes or fields of the wrong shape come to.
_NONSENSE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(ValueError, TypeError, LookupError, AttributeError, OverflowError),
)


class Refusal(Exception):
    """Why an archive is not restored, as the rest of a sentence that opens with its name."""


@contextmanager
def refusing(name: str) -> Iterator[None]:
    """Round all that makes sense of an archive."""
    try:
        yield
    except (Refusal, *_NONSENSE) as error:
        reason = error if isinstance(error, Refusal) else _DAMAGED
        raise Mistake(f"Nothing was changed: {name} {reason}.") from error


def pack(file: IO[bytes], record: dict[str, Any], files: Mapping[str, Path]) -> None:
    """Raises Fault rather than write what could not be restored."""
    listed = {}
    if _is_too_large({name: path.stat().st_size for name, path in files.items()}):
        raise Fault(f"What Carl holds {TOO_LARGE}: remove some documents.")
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, path in files.items():
            with path.open("rb") as source, archive.open(name, "w") as member:
                listed[name] = _copy(source, member)
        manifest = {"version": _VERSION, **record, "files": listed}
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))


def is_backup(path: Path) -> bool:
    with suppress(OSError, Mistake), refusing(""), path.open("rb") as file:
        return bool(Archive(file))
    return False


class Archive:
    """Opening it unpacks only the manifest, so whatever is too large is refused at once."""

    def __init__(self, file: IO[bytes]) -> None:
        _check_list(file)
        self._zip = zipfile.ZipFile(file)
        found = _members(self._zip)
        manifest = found.pop(_MANIFEST)
        sizes = {name: member.file_size for name, member in found.items()}
        if _is_too_large(sizes) or manifest.file_size > _MOST_LIST_BYTES:
            raise Refusal("unpacks to more than a backup may hold")
        with self._zip.open(manifest) as packed:
            # Its stated size may be a lie.
            self.record: dict[str, Any] = json.loads(packed.read(manifest.file_size))
        if self.record["version"] > _VERSION:
            raise Refusal("is from a later Carl: update this one first")
        listed = {name: each["bytes"] for name, each in self.record["files"].items()}
        is_sound = listed.items() <= sizes.items() and all(map(_NAME.fullmatch, listed))
        if self.record["version"] != _VERSION or not is_sound or HISTORY not in listed:
            raise Refusal(_DAMAGED)
        # Whatever was added before it was zipped again, as a Mac or Windows does, is not unpacked.
        self._members = {name: found[name] for name in listed}
        self.size_bytes = sum(listed.values())

    def unpack(self, folder: Path) -> None:
        # The documents are then indexed, and the history is copied with a journal.
        if shutil.disk_usage(folder).free < 3 * self.size_bytes:
            raise Refusal("needs more room than is left on Carl's card")
        for name, member in self._members.items():
            (folder / name).parent.mkdir(exist_ok=True)
            with self._zip.open(member) as packed, (folder / name).open("xb") as file:
                if _copy(packed, file) != self.record["files"][name]:
                    raise Refusal(_DAMAGED)


def _check_list(file: IO[bytes]) -> None:
    """The library reads the whole list of names, however long, before anything can be asked."""
    if (size := file.seek(0, os.SEEK_END)) > MOST_BYTES:
        raise Refusal(TOO_LARGE)
    file.seek(0)
    is_zip = file.read(2) == _END_OF_LIST[:2]
    file.seek(max(size - _BLOCK_BYTES, 0))
    _, is_whole, end = file.read().rpartition(_END_OF_LIST)
    if not (is_zip and is_whole):
        raise Refusal(_DAMAGED if is_zip else _FOREIGN)
    if int.from_bytes(end[8:12], "little") > _MOST_LIST_BYTES:
        raise Refusal("holds too many files")


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """By their names from the manifest's folder, as another computer may have put all in one."""
    found = {}
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        if re.search(r"^/|^\w:|(^|/)\.\.(/|$)", name):
            raise Refusal("names a place outside itself")
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise Refusal("holds a link or a device, which no backup does")
        if name in found:
            raise Refusal("holds two files of one name")
        if member.flag_bits & 1 or member.compress_type not in _METHODS:
            raise Refusal("has a password, or is zipped in a way that Carl does not read")
        if member.header_offset < 0:
            raise Refusal(_DAMAGED)
        found[name] = member
    manifests = [name for name in found if name.rpartition("/")[2] == _MANIFEST]
    if len(manifests) != 1:
        raise Refusal(_FOREIGN)
    top = manifests[0].removesuffix(_MANIFEST)
    return {name.removeprefix(top): each for name, each in found.items() if name.startswith(top)}


def _is_too_large(sizes: Mapping[str, int]) -> bool:
    largest = max((size for name, size in sizes.items() if name != HISTORY), default=0)
    # Packed, with its lists, it must still be within the limit.
    return largest > _MOST_FILE_BYTES or sum(sizes.values()) > MOST_BYTES - 2 * _MOST_LIST_BYTES


def _copy(source: IO[bytes], target: IO[bytes]) -> dict[str, object]:
    """Gives what the manifest says of a file."""
    digest, size = hashlib.sha256(), 0
    while block := source.read(_BLOCK_BYTES):
        digest.update(block)
        size += target.write(block)
    return {"bytes": size, "sha256": digest.hexdigest()}
