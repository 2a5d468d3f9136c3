"""The documents in a backup: the text that Carl read, and the originals that it was sent.

A volume is not copied, since it may hold an encyclopedia too.
"""

import json
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.library import originals
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.knowledge.library.changes import uploads_folder
from carl_kiosk.knowledge.library.revision import revising
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.store import Store

_TEXT, _ORIGINAL = "documents/{}.json", "documents/{}.original"
_NAMED = ("title", "kind", "articles", "as_of", "persona")


def to_back_up(
    state_dir: Path, scratch: Path, notes: list[str]
) -> tuple[dict[str, Any], dict[str, Path]]:
    """What the manifest says of the library, and the files that go with that."""
    catalogue = Catalogue(state_dir)
    edition, entries, is_whole = catalogue.edition(), catalogue.entries(), cache(catalogue.is_whole)
    (scratch / "documents").mkdir(exist_ok=True)
    held: list[dict[str, Any]] = []
    files = {}
    for entry in (each for each in entries if each.is_document):
        articles = None
        with suppress(Fault):
            if is_whole(volume := str(entry.volume)):
                articles = [*map(asdict, Store(catalogue.folder / volume).articles(entry.ids))]
        if articles is None and catalogue.edition() != edition:
            # A change has replaced the volume.
            return to_back_up(state_dir, scratch, notes)
        if articles is None:
            notes.append(f"{entry.title} is left out, as Carl's copy is damaged.")
            continue
        name = _TEXT.format(len(held))
        files[name] = scratch / name
        files[name].write_text(json.dumps(articles, ensure_ascii=False), encoding="utf-8")
        if upload := _upload(state_dir, entry):
            files[_ORIGINAL.format(len(held))] = upload
        held.append(asdict(replace(entry, volume=None, first_article=0)))
    named = [
        {"file": Path(entry.path).name} | {name: getattr(entry, name) for name in _NAMED}
        for entry in entries
        if not entry.is_document
    ]
    return {"documents": held, "encyclopedias": named}, files


def stage(
    record: dict[str, Any], unpacked: Path, state_dir: Path, staged: Path, notes: list[str]
) -> list[Path]:
    """Build in `staged` a library of this Carl's encyclopedias and the backup's documents.

    Gives the names of the uploads of the documents that it would replace.
    """
    live, new = Catalogue(state_dir), Catalogue(staged)
    before: list[Entry] = []
    # A damaged list is a reason to restore.
    with suppress(Fault):
        before = live.entries()
    new.save(before)
    for volume in {entry.volume for entry in before if entry.volume}:
        (new.folder / volume).symlink_to(live.folder / volume)
    with revising(new) as revision:
        revision.entries = {entry.key: entry for entry in before if not entry.is_document}
        here = {(Path(path).name, persona) for path, persona in revision.entries}
        for number, fields in enumerate(record["documents"]):
            entry = _entry(fields)
            if (original := unpacked / _ORIGINAL.format(number)).exists():
                name = Path(entry.path).name
                (folder := uploads_folder(staged, entry.persona)).mkdir(parents=True, exist_ok=True)
                original.rename(folder / name)
                entry = replace(entry, path=str(uploads_folder(state_dir, entry.persona) / name))
            articles = json.loads((unpacked / _TEXT.format(number)).read_bytes())
            revision.write(entry, map(_article, articles))
    notes += [
        f"Add {each['file']} again: a backup names an encyclopedia, but does not hold it."
        for each in record["encyclopedias"]
        if (each["file"], each["persona"]) not in here
    ]
    uploads = filter(None, (_upload(state_dir, each) for each in before if each.is_document))
    return [Path("uploads", each.relative_to(uploads_folder(state_dir, None))) for each in uploads]


def _upload(state_dir: Path, entry: Entry) -> Path | None:
    """Known by its contents, since the state folder may have been moved."""
    was, folder = Path(entry.path), uploads_folder(state_dir, entry.persona)
    path = folder / was.name
    with suppress(Mistake):
        if was.parent.name == folder.name and originals.digest(path, entry.kind) == entry.digest:
            return path
    return None


def _entry(fields: dict[str, Any]) -> Entry:
    entry = Entry(**fields)
    texts = (entry.title, entry.digest, entry.as_of or "", entry.persona or "")
    is_typed = all(isinstance(each, str) for each in texts) and isinstance(entry.reading, int)
    is_named = originals.kind_of(Path(entry.path)) == entry.kind and "\0" not in entry.path
    if not (is_typed and is_named and entry.is_document):
        raise ValueError(entry.path)
    return entry


def _article(fields: dict[str, Any]) -> Article:
    fields |= {name: tuple(fields[name]) for name in ("aliases", "lesser_aliases")}
    fields["source"] = Source(**fields["source"])
    return Article(**fields)
