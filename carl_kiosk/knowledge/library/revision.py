"""One change to the owner's knowledge, which takes effect whole or not at all."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import cache

from carl_kiosk.config.locks import locked
from carl_kiosk.config.saving import sync
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry, volume_name
from carl_kiosk.knowledge.passage import Article
from carl_kiosk.knowledge.personas import slug
from carl_kiosk.knowledge.semantic.vectors import Vectors
from carl_kiosk.knowledge.store import Store, write_articles

#: A smaller volume is copied into the next, so that a search has few to open.
_SMALL_BYTES = 8_000_000


class Revision:
    def __init__(self, catalogue: Catalogue, stack: ExitStack) -> None:
        self._catalogue = catalogue
        self._stack = stack
        #: One for each persona that is written to, by the names of their files.
        self._drafts: dict[str, sqlite3.Connection] = {}
        self._before = catalogue.entries()
        self.entries = {entry.key: entry for entry in self._before}
        self.is_whole = cache(catalogue.is_whole)

    def write(self, entry: Entry, articles: Iterable[Article]) -> Entry:
        """Put the articles in place of the entry's old ones, unless reading them raises Mistake."""
        name = _draft_name(entry.persona)
        with self._draft(name) as draft:
            if not (ids := write_articles(draft, articles)):
                raise Mistake(f"{entry.path} has no text.")
        entry = replace(entry, volume=name, first_article=ids.start, articles=len(ids))
        self.entries[entry.key] = entry
        return entry

    def commit(self) -> None:
        if list(self.entries.values()) == self._before:
            return
        self._carry_over()
        for name in self._volumes() & self._drafts.keys():
            self._drafts[name].execute("INSERT INTO passages (passages) VALUES ('optimize')")
            self._drafts[name].commit()
            draft = self._catalogue.folder / name
            sync(draft)
            volume = draft.replace(draft.with_name(volume_name(draft)))
            sync(volume.parent)
            for key, entry in self.entries.items():
                if entry.volume == name:
                    self.entries[key] = replace(entry, volume=volume.name)
        self._catalogue.save(list(self.entries.values()))

    def _draft(self, name: str) -> sqlite3.Connection:
        if name not in self._drafts:
            draft = sqlite3.connect(self._catalogue.folder / name)
            self._drafts[name] = self._stack.enter_context(closing(draft))
            # Only undoing one file needs a journal: an unfinished draft is thrown away.
            draft.execute("PRAGMA journal_mode = MEMORY")
            draft.execute("PRAGMA synchronous = OFF")
            draft.execute("PRAGMA secure_delete = ON")
        return self._drafts[name]

    def _carry_over(self) -> None:
        """A volume that lost an entry is written again, so that no trace of that text is left."""
        folder = self._catalogue.folder
        thinned = {old.volume for old in self._before if self.entries.get(old.key) != old}
        growing = {each.persona for each in self.entries.values() if each.volume in self._drafts}
        for volume in sorted(self._volumes() - self._drafts.keys()):
            path = folder / volume
            inside = [each for each in self.entries.values() if each.volume == volume]
            adding = inside[0].persona in growing
            small = adding and path.exists() and path.stat().st_size < _SMALL_BYTES
            if (volume in thinned or small) and self.is_whole(volume):
                for entry in inside:
                    self.write(entry, Store(path).articles(entry.ids))
            elif volume in thinned:
                # It is damaged, so it is of no use to the entries that are left in it either.
                path.unlink(missing_ok=True)

    def _volumes(self) -> set[str]:
        return {entry.volume for entry in self.entries.values() if entry.volume}


def _draft_name(persona: str | None) -> str:
    return f"draft-{slug(persona)}.partial" if persona else "draft.partial"


@contextmanager
def revising(catalogue: Catalogue) -> Iterator[Revision]:
    """Commits if the block ends well. Raises Fault if the folder cannot take the change."""
    try:
        catalogue.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with locked(catalogue.folder):
            _sweep(catalogue)
            try:
                with ExitStack() as stack:
                    revision = Revision(catalogue, stack)
                    yield revision
                    revision.commit()
            finally:
                _sweep(catalogue)
    except BlockingIOError:
        raise Fault("Carl's knowledge is being changed already: try again later.") from None
    except (OSError, sqlite3.Error) as error:
        cause = (
            (getattr(error, "strerror", None) or str(error)).lower().removeprefix("database or ")
        )
        raise Fault(
            f"Nothing was changed, as {catalogue.folder} cannot be written: {cause}."
        ) from error


def _sweep(catalogue: Catalogue) -> None:
    """Delete the volumes that were replaced, and whatever an interrupted change left."""
    kept = {entry.volume for entry in catalogue.entries()}
    for pattern in ("volume-*.sqlite", "draft*.partial", ".catalogue*"):
        for path in catalogue.folder.glob(pattern):
            if path.name not in kept:
                with suppress(OSError):
                    path.unlink()
    Vectors(catalogue).prune()
