"""Exact search by meaning: a query's vector against that of every passage."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.semantic.vectors import Vectors
from carl_kiosk.knowledge.store import Store
from carl_kiosk.net.outage import Outage
from carl_kiosk.net.retry import Backoff

log = logging.getLogger(__name__)

DIMENSIONS = 384
#: For one persona. Their vectors take 154 MB.
MOST_PASSAGES = 100_000
#: A longer file that no persona was given is taken for the table's encyclopedia.
_MOST_UNOWNED = 5_000
_BATCH = 64
_REST_SECONDS = 60.0

#: Told how many passages are done, and how many there are to do.
Progress = Callable[[int, int], None]


class Embedder(Protocol):
    """Its vectors have DIMENSIONS and a length of 1. Each method may raise Fault."""

    #: Changes whenever the vectors would.
    model: str
    #: The likeness that speaks neither for a passage nor against it, if that has been measured.
    par: float | None

    def passages(self, texts: Sequence[str]) -> NDArray[np.float32]: ...

    def query(self, text: str) -> NDArray[np.float32]: ...


@dataclass(frozen=True, slots=True)
class _Document:
    entry: Entry
    store: Store
    rows: range

    def batch(self, start: int) -> range:
        return self.rows[start : start + _BATCH]


class Index:
    """Follows a library. What is not embedded yet is left out of a search, and never waited for."""

    def __init__(self, state_dir: Path, library: Library, embedder: Callable[[], Embedder]) -> None:
        """`embedder` is called at each use, and may raise Fault or Mistake."""
        self._catalogue = Catalogue(state_dir)
        self._vectors = Vectors(self._catalogue)
        self._library = library
        self._embedder = embedder
        #: By fingerprint and the place of their first passage. Only a build changes these.
        self._batches: dict[str, dict[int, NDArray[np.float32]]] = {}
        self._planned: tuple[list[Entry], list[_Document]] = [], []
        self._built: list[_Document] | None = None
        self._building = threading.Lock()
        self._closed = threading.Event()
        self._backoff = Backoff()
        self._rest_until = 0.0

    def nearest(self, text: str, count: int) -> list[Passage]:
        """Nothing if embedding fails, or has failed lately."""
        try:
            self.follow()
            held = list(self._held())
            if not held or time.monotonic() < self._rest_until:
                return []
            query = self._embedder().query(text)
            self._backoff.reset()
            return list(_nearest(held, query, count))
        except (Fault, Mistake) as failure:
            self._rest(failure)
            return []

    def above_par(self, text: str, passages: Sequence[Passage]) -> list[float]:
        """How like the text each is, wherever it was found. All are 0 if that cannot be told."""
        if passages and any(self._held()) and time.monotonic() >= self._rest_until:
            embedder = self._embedder()
            if embedder.par is not None:
                vectors = embedder.passages([titled(passage) for passage in passages])
                return [float(each) - embedder.par for each in vectors @ embedder.query(text)]
        return [0.0] * len(passages)

    def follow(self) -> None:
        """Start to catch up with the library, on a thread of its own."""
        is_behind = self._plan() is not self._built and time.monotonic() >= self._rest_until
        if is_behind and not self._building.locked():
            threading.Thread(target=self._catch_up, name="index", daemon=True).start()

    def build(self, progress: Progress = lambda *_: None) -> None:
        """Embed all that is missing. What is done is kept, even if this raises Fault or Mistake."""
        with self._building:
            while not self._closed.is_set() and (plan := self._plan()) is not self._built:
                self._fill(plan, progress)

    def left_out(self) -> list[Entry]:
        """What is too long, and so is searched by keyword alone."""
        planned = {document.entry for document in self._plan()}
        return [entry for entry in self._library.readable() if entry not in planned]

    def close(self) -> None:
        self._closed.set()

    def _plan(self) -> list[_Document]:
        """As many as fit, shortest first. It is the same object until the library changes."""
        entries, (known, plan) = self._library.readable(), self._planned
        if entries != known:
            plan, room = [], MOST_PASSAGES
            for document in sorted(self._documents(entries), key=lambda each: len(each.rows)):
                size = len(document.rows)
                if size <= room and (document.entry.persona or size <= _MOST_UNOWNED):
                    plan.append(document)
                    room -= size
            self._planned = entries, plan
        return plan

    def _documents(self, entries: list[Entry]) -> Iterator[_Document]:
        for entry in entries:
            own = entry.ids if entry.is_document else ()
            store = Store(self._catalogue.folder / str(entry.volume), own)
            # The library tells of a damaged volume, and has it mended.
            with suppress(Fault):
                yield _Document(entry, store, store.rows(entry.ids))

    def _held(self) -> Iterator[tuple[_Document, int, NDArray[np.float32]]]:
        for document in self._plan():
            batches = self._batches.get(document.entry.fingerprint, {}).copy()
            yield from ((document, start, vectors) for start, vectors in batches.items())

    def _fill(self, plan: list[_Document], progress: Progress) -> None:
        wanted = [document.entry.fingerprint for document in plan]
        self._batches = {name: self._batches.get(name, {}) for name in wanted}
        missing = [(document, start) for document in plan for start in self._load(document)]
        done, total = 0, sum(len(document.batch(start)) for document, start in missing)
        for document, start in missing:
            # A document that was just removed must not be sent to a service.
            if self._closed.is_set() or self._plan() is not plan:
                return
            self._embed(document, start)
            done += len(document.batch(start))
            progress(done, total)
        self._built = plan

    def _load(self, document: _Document) -> Iterator[int]:
        """Take up its stored batches, and give the starts of those that are missing."""
        batches = self._batches[document.entry.fingerprint]
        starts = [at for at in range(0, len(document.rows), _BATCH) if at not in batches]
        stored = self._vectors.read(document.entry, self._embedder().model) if starts else {}
        for start in starts:
            shape = len(document.batch(start)), DIMENSIONS
            halves = np.frombuffer(stored.pop(start, b""), "<f2")
            if halves.size == shape[0] * shape[1]:
                batches[start] = halves.reshape(shape).astype(np.float32)
            else:
                yield start

    def _embed(self, document: _Document, start: int) -> None:
        passages = document.store.passages(document.batch(start))
        embedder = self._embedder()
        halves = embedder.passages([titled(passage) for passage in passages]).astype("<f2")
        self._batches[document.entry.fingerprint][start] = halves.astype(np.float32)
        try:
            self._vectors.write(document.entry, embedder.model, start, halves.tobytes())
        except Fault as fault:
            # They serve from memory, and are made again at the next start.
            log.log(logging.WARNING if start == 0 else logging.DEBUG, "%s", fault)

    def _catch_up(self) -> None:
        try:
            self.build(telling(log.info))
        except (Fault, Mistake) as failure:
            self._rest(failure)

    def _rest(self, failure: Exception) -> None:
        log.warning("Searching by keyword alone for now. %s", failure)
        seconds = _REST_SECONDS
        if isinstance(failure, Outage):
            seconds = self._backoff.after(failure, _REST_SECONDS)
        self._rest_until = time.monotonic() + seconds


def titled(passage: Passage) -> str:
    """A passage often leaves its subject to the title."""
    return f"{passage.title}: {passage.headed}"


def telling(say: Callable[[str], None], every_seconds: float = 5.0) -> Progress:
    told = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal told
        if time.monotonic() - told > every_seconds:
            told = time.monotonic()
            say(
                Phrase(
                    "Indexing the documents by meaning: {done:,} of {total:,} passages.",
                    done=done,
                    total=total,
                )
            )

    return progress


def _nearest(
    held: Sequence[tuple[_Document, int, NDArray[np.float32]]],
    query: NDArray[np.float32],
    count: int,
) -> Iterator[Passage]:
    likeness = np.concatenate([vectors @ query for _, _, vectors in held])
    firsts = np.cumsum([0, *(len(vectors) for _, _, vectors in held)])
    for place in np.argsort(-likeness)[:count]:
        batch = int(np.searchsorted(firsts, place, side="right")) - 1
        document, start, _ = held[batch]
        yield from document.store.passages([document.rows[start + int(place - firsts[batch])]])
