"""Adding, removing and mending the owner's knowledge. Any thread or process may call these."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.library import encyclopedia, originals
from carl_kiosk.knowledge.library.catalogue import READING, Catalogue, Entry
from carl_kiosk.knowledge.library.revision import Revision, revising
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.personas import Personas, is_same, slug

#: Told the file in hand, and the bytes done and in all. If it raises, nothing is changed.
Progress = Callable[[Path, int, int], None]


@dataclass(slots=True)
class Report:
    added: list[Entry] = field(default_factory=list)
    replaced: list[Entry] = field(default_factory=list)
    unchanged: list[Entry] = field(default_factory=list)
    #: Files in a folder that are of no kind that Carl reads.
    passed_over: list[Path] = field(default_factory=list)
    #: A sentence for each file that could not be read.
    refused: list[str] = field(default_factory=list)
    #: By file, the headings whose text was left out as untrue or void.
    denials: dict[Path, tuple[str, ...]] = field(default_factory=dict)


def add(
    state_dir: Path,
    paths: Iterable[Path],
    *,
    persona: str | None = None,
    progress: Progress = lambda *_: None,
) -> Report:
    """Import files and folders, and register ZIM files where they are.

    The persona is created if need be. A file that cannot be read costs only itself.
    Raises Fault if nothing can be saved.
    """
    personas = Personas(state_dir)
    is_new = persona is not None and personas.find(persona) is None
    persona = None if persona is None else personas.named(persona).name
    report = Report()
    files = dict.fromkeys(_files(paths, report))
    if files:
        with revising(Catalogue(state_dir)) as revision:
            _add_all(revision, [(path, persona) for path in files], report, progress)
    if is_new and report.added:
        personas.save(personas.read(persona))
    if any(map(encyclopedia.is_encyclopedia, report.added + report.replaced + report.unchanged)):
        # Or an upgrade would fetch one after the owner had removed this.
        encyclopedia.drop_pending(state_dir)
    return report


def mend(state_dir: Path, progress: Progress = lambda *_: None) -> Report:
    """Read again the originals of all that is in damaged volumes, or is outdated."""
    report = Report()
    with revising(Catalogue(state_dir)) as revision:
        entries = revision.entries.values()
        lost = [
            entry
            for entry in entries
            if entry.can_be_reread or (entry.volume and not revision.is_whole(entry.volume))
        ]
        _add_all(revision, [(Path(entry.path), entry.persona) for entry in lost], report, progress)
    return report


def remove(state_dir: Path, names: Iterable[str], *, persona: str | None = None) -> list[Entry]:
    """Forget files, each given by its title, its name, its path or a folder above it.

    Raises Mistake, and removes nothing, if a name fits no file or several.
    """
    listed = Catalogue(state_dir).entries()
    entries = [entry for entry in listed if persona is None or is_same(persona, entry.persona)]
    gone = list(dict.fromkeys(entry for name in names for entry in _called(name, entries)))
    forget(state_dir, gone)
    return gone


def forget(state_dir: Path, entries: Sequence[Entry]) -> None:
    """An original is deleted too only if Carl fetched it, or was sent it for a persona."""
    with revising(Catalogue(state_dir)) as revision:
        for entry in entries:
            revision.entries.pop(entry.key, None)
    wanted = {entry.path for entry in revision.entries.values()}
    for entry in entries:
        path = Path(entry.path)
        downloaded = entry.kind == "zim" and path.parent == (state_dir / "zim").resolve()
        uploaded = path.parent == uploads_folder(state_dir, entry.persona)
        if (downloaded or (uploaded and entry.persona)) and entry.path not in wanted:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise Fault(f"{path} is forgotten, but not deleted: {error.strerror}.") from error


def uploads_folder(state_dir: Path, persona: str | None) -> Path:
    """Each persona has its own, or two files of one name would be mended from one original."""
    folder = (state_dir / "uploads").resolve()
    return folder / f"persona-{slug(persona)}" if persona else folder


def _called(name: str, entries: Sequence[Entry]) -> list[Entry]:
    if not name.strip():
        raise Mistake("Give the name of what to remove.")
    place = Path(name).resolve()
    if at_place := [entry for entry in entries if Path(entry.path).is_relative_to(place)]:
        return at_place
    named = [
        entry
        for entry in entries
        if name.casefold() in (entry.title.casefold(), Path(entry.path).name.casefold())
    ]
    paths = sorted({entry.path for entry in named})
    if not paths:
        raise Mistake(f"Carl has nothing called {name!r}: see `carl knowledge list`.")
    if len(paths) > 1:
        raise Mistake(f"{name!r} could be {' or '.join(paths)}: give the whole path.")
    return named


def _files(paths: Iterable[Path], report: Report) -> Iterator[Path]:
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            report.refused.append(f"Cannot read {path}: {error.strerror}.")
            continue
        if path.is_dir():
            inside = list(originals.files_in(path.resolve(), report.refused.append))
            readable = [file for file in inside if originals.kind_of(file)]
            report.passed_over += [file for file in inside if not originals.kind_of(file)]
            if not readable:
                report.refused.append(f"{path} holds no file of a kind that Carl reads.")
            yield from readable
        elif originals.kind_of(path):
            # A link keeps its own name, which is what tells its kind.
            yield path.parent.resolve() / path.name
        else:
            kinds = f"{', '.join(originals.ENDINGS[:-1])} and {originals.ENDINGS[-1]}"
            report.refused.append(f"Cannot read {path}: Carl reads {kinds} files.")


def _add_all(
    revision: Revision, files: list[tuple[Path, str | None]], report: Report, progress: Progress
) -> None:
    sizes = [_bytes_to_read(path) for path, _ in files]
    done, total = 0, sum(sizes)
    for (path, persona), size in zip(files, sizes, strict=True):

        def advance(read: int, path: Path = path, before: int = done) -> None:
            progress(path, before + read, total)

        advance(0)
        old = revision.entries.get((str(path), persona))
        try:
            new = _add_one(revision, path, persona, advance, report)
        except Mistake as mistake:
            report.refused.append(str(mistake))
        else:
            outcome = report.unchanged if new == old else report.replaced if old else report.added
            outcome.append(new)
        advance(size)
        done += size


def _bytes_to_read(path: Path) -> int:
    try:
        return 0 if originals.kind_of(path) == "zim" else path.stat().st_size
    except OSError:
        return 0


def _add_one(
    revision: Revision,
    path: Path,
    persona: str | None,
    advance: Callable[[int], None],
    report: Report,
) -> Entry:
    kind = originals.kind_of(path)
    assert kind
    if kind == "zim":
        entry = _zim_entry(path, persona)
        revision.entries[entry.key] = entry
        return entry
    entry = Entry(str(path), path.name, kind, 0, None, persona, originals.digest(path, kind))
    entry = replace(entry, reading=READING if entry.is_document else 0)
    old = revision.entries.get(entry.key)
    if old and old.fingerprint == entry.fingerprint and revision.is_whole(str(old.volume)):
        return old
    dates = set()

    def articles() -> Iterator[Article]:
        for article in originals.read(path, kind, advance):
            dates.add(article.source.as_of or "")
            if article.denials:
                report.denials[path] = article.denials
            yield replace(article, persona=persona)

    entry = replace(revision.write(entry, articles()), as_of=max(dates) or None)
    revision.entries[entry.key] = entry
    return entry


def _zim_entry(path: Path, persona: str | None) -> Entry:
    from carl_kiosk.knowledge.zim.search import Zim

    try:
        zim = Zim(path)
        return Entry(str(path), zim.title, "zim", zim.article_count, zim.as_of, persona)
    except Fault as fault:
        raise Mistake(str(fault)) from fault
