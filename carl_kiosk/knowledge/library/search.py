"""The owner's knowledge as evidence, following the catalogue as it changes."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.knowledge.likeness import likest
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.knowledge.personas import seen_by
from carl_kiosk.knowledge.store import Store, in_turns, merge

if TYPE_CHECKING:
    from carl_kiosk.knowledge.zim.search import Zim

log = logging.getLogger(__name__)

_T = TypeVar("_T")
_MEND_DEADLINE_S = 6 * 3600
#: How long after the start a search waits for outdated documents to be read again.
_REREAD_WAIT_S = 15
#: Several libraries may open one folder, and only one can change it at a time.
_rereading = threading.Lock()


class Library:
    """What one persona may see, and nothing else.

    A volume that is damaged, or a ZIM whose disk is away, costs only its own evidence.
    """

    def __init__(self, state_dir: Path, persona: str | None = None) -> None:
        self._catalogue = Catalogue(state_dir)
        self._persona = persona
        #: Guards all that follows.
        self._lock = threading.Lock()
        self._edition: tuple[int, ...] | None = None
        self._entries: list[Entry] = []
        self._zims: dict[Entry, Zim] = {}
        self._damaged: set[str] = set()
        self._complaints: dict[str, str] = {}
        self._uninspected: set[str] = set()
        self._inspector: threading.Thread | None = None
        self._rereader = threading.Thread(target=self._reread, name="rereading", daemon=True)
        self._patient_until = time.monotonic() + _REREAD_WAIT_S
        self._rereader.start()

    def search(self, query: Query) -> list[Passage]:
        self._rereader.join(max(self._patient_until - time.monotonic(), 0))
        stored = merge(list(self._ask_volumes(lambda store: store.find(query))))
        zimmed = (
            [replace(passage, persona=entry.persona) for passage in passages]
            for entry, passages in self._ask_zims(lambda zim: zim.search(query))
        )
        return in_turns([stored, *zimmed])

    def search_documents(self, query: Query) -> list[Passage]:
        """Only the owner's documents, which is quick beside a search of an encyclopedia."""
        self._rereader.join(max(self._patient_until - time.monotonic(), 0))
        volumes = {each.volume for each in self._current() if each.is_document}
        found = self._ask_volumes(lambda store: store.find(query), volumes)
        return [passage for passage in merge(list(found)) if passage.is_own]

    def readable(self) -> list[Entry]:
        """The entries whose text is in a volume that is not known to be damaged."""
        return [each for each in self._current() if each.volume not in (None, *self._damaged)]

    def names_like(self, name: str) -> list[str]:
        stored = self._ask_volumes(lambda store: store.names_like(name))
        zimmed = (names for _, names in self._ask_zims(lambda zim: zim.names_like(name)))
        return likest(name, dict.fromkeys(chain(*stored, *zimmed)))

    def _ask_volumes(
        self, ask: Callable[[Store], _T], only: Container[str | None] | None = None
    ) -> Iterator[_T]:
        entries = self._current()
        for volume in _volumes(entries):
            if volume not in self._damaged and (only is None or volume in only):
                try:
                    own = {x.first_article for x in entries if x.volume == volume and x.is_document}
                    yield ask(Store(self._catalogue.folder / volume, own))
                except Fault as fault:
                    # A change may have replaced the volume a moment ago.
                    if self._current() is entries:
                        self._complain(volume, fault)
                        with self._lock:
                            self._start_inspection([volume])

    def _ask_zims(self, ask: Callable[["Zim"], _T]) -> Iterator[tuple[Entry, _T]]:
        for entry in self._current():
            if entry.kind == "zim":
                try:
                    yield entry, ask(self._zim(entry))
                    self._complaints.pop(entry.path, None)
                except (Fault, Mistake) as failure:
                    self._complain(entry.path, failure)

    def _zim(self, entry: Entry) -> "Zim":
        from carl_kiosk.knowledge.zim.search import Zim

        with self._lock:
            if entry not in self._zims:
                self._zims[entry] = Zim(Path(entry.path))
            return self._zims[entry]

    def _current(self) -> list[Entry]:
        with self._lock:
            if (edition := self._catalogue.edition()) != self._edition:
                known = set(_volumes(self._entries)) - self._damaged
                listed = self._catalogue.entries()
                self._entries, self._edition = seen_by(self._persona, listed), edition
                self._zims = {key: zim for key, zim in self._zims.items() if key in self._entries}
                # A volume that has been mended may have its old name.
                self._start_inspection([v for v in _volumes(self._entries) if v not in known])
            return self._entries

    def _reread(self) -> None:
        # A search tells of a catalogue that cannot be read.
        with suppress(Fault), _rereading:
            if any(entry.can_be_reread for entry in self._catalogue.entries()):
                log.info("Reading again the documents that an earlier Carl stored.")
                _mend_apart(self._catalogue.state_dir)

    def _start_inspection(self, volumes: list[str]) -> None:
        """A worn card can change a figure without any error, so each volume is read through."""
        self._uninspected.update(volumes)
        if self._uninspected and not self._inspector:
            self._inspector = threading.Thread(target=self._inspect, name="knowledge", daemon=True)
            self._inspector.start()

    def _inspect(self) -> None:
        while volumes := self._take_uninspected():
            damaged = {volume for volume in volumes if not self._catalogue.is_whole(volume)}
            with suppress(Fault):
                damaged &= set(_volumes(self._current()))
                with self._lock:
                    self._damaged = (self._damaged - volumes) | damaged
                    # Else the change that one mending makes would ask for the next.
                    self._uninspected -= damaged
                if damaged:
                    log.warning("Some of the added knowledge is damaged, and is being read again.")
                    _mend_apart(self._catalogue.state_dir)

    def _take_uninspected(self) -> set[str]:
        """With none left, the inspector is done, and the next volume starts another."""
        with self._lock:
            volumes, self._uninspected = self._uninspected, set()
            if not volumes:
                self._inspector = None
            return volumes

    def _complain(self, about: str, failure: Exception) -> None:
        """Once, and not at every search."""
        if self._complaints.get(about) != str(failure):
            self._complaints[about] = str(failure)
            log.warning("%s", failure)


def _volumes(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.volume for entry in entries if entry.volume))


def _mend_apart(state_dir: Path) -> None:
    """A child process leaves Carl its memory and its pace, and outlives a short `carl ask`."""
    command = [sys.executable, "-P", "-m", f"{__package__}.mending", str(state_dir)]
    try:
        child = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_MEND_DEADLINE_S,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        log.warning("The added knowledge could not be mended: %s", error)
    else:
        for line in child.stderr.splitlines():
            log.warning("%s", line)
