"""The history's one door: reading it, adding to it and deleting from it."""

import hashlib
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self

from carl_kiosk.config.keeping import history_url
from carl_kiosk.config.settings import Settings
from carl_kiosk.config.vetoes import read_vetoes
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.history import entries, reading, retention
from carl_kiosk.history.copying import Copier
from carl_kiosk.history.database import Damaged, Database, FromLaterCarl, Session
from carl_kiosk.history.debts import Debts
from carl_kiosk.history.erasure import Erasure
from carl_kiosk.history.moment import Moment
from carl_kiosk.history.postgres import PostgresServer
from carl_kiosk.history.records import Happening, Line, Page, Sitting, Story
from carl_kiosk.history.sqlite import SqliteFile
from carl_kiosk.history.words import words

LONGEST_PAGE = 200
_LONGEST_QUERY = 200
#: The one Carl of a history that is a file.
_THIS = "this"
#: Where an erasure can be noted when the card is read-only. The second is memory.
_SCRATCH = (Path("/var/tmp"), Path("/dev/shm"))


class History:
    """It holds nothing open, so it costs nothing to make, and any thread may use it.

    It gives out nothing that is still to be erased. Every method raises Fault, with a plain
    sentence, if the file or the server cannot be used.
    """

    def __init__(self, state_dir: Path, url: str | None = None, cache: Path | None = None) -> None:
        spares = [cache, *_SCRATCH] if cache else []
        self.debts = Debts(
            state_dir, [at / f"carl-erasures-{_identity(state_dir)}" for at in spares]
        )
        self._state_dir = state_dir
        self.file = SqliteFile(state_dir)
        self._database: Database = PostgresServer(url) if url else self.file
        self._carl = _identity(state_dir) if url else _THIS
        #: What the device kept before it was given a server, which must go on being forgotten.
        self._earlier = History(state_dir) if url else None

    @classmethod
    def open(cls, settings: Settings) -> Self:
        return cls(settings.state_dir, history_url(settings), settings.cache_dir)

    def page(
        self,
        query: str = "",
        *,
        before: int | None = None,
        limit: int = 50,
        sitting: int | None = None,
    ) -> Page:
        """The facts that have every word of the query, newest first. Raises Mistake."""
        if not 1 <= limit <= LONGEST_PAGE:
            raise Mistake(f"The limit must be from 1 to {LONGEST_PAGE}.")
        if len(query) > _LONGEST_QUERY:
            raise Mistake(f"The search is longer than {_LONGEST_QUERY} characters.")
        wanted = words(query)
        if query.strip() and not wanted:
            return Page((), None)
        with self._reading() as session:
            within = None if sitting is None else _id(sitting)
            sought = reading.entries_for(session, wanted)
            ids = reading.newest(session, sought, within, _id(before), limit + 1)
            facts = self._stories(session, ids[:limit])
        return Page(facts, ids[limit - 1] if len(ids) > limit else None)

    def facts(self, query: str = "", *, sitting: int | None = None) -> Iterator[Story]:
        """Every page in turn. Nothing is locked between them, so a slow reader delays no one."""
        before = None
        while True:
            page = self.page(query, before=before, limit=LONGEST_PAGE, sitting=sitting)
            yield from page.facts
            if (before := page.next) is None:
                return

    def fact(self, fact_id: int) -> Story | None:
        with self._reading() as session:
            return next(iter(self._stories(session, [_id(fact_id)])), None)

    def sittings(self, *, before: int | None = None) -> Iterator[Sitting]:
        """Newest first."""
        while True:
            with self._reading() as session:
                page = reading.sittings(session, _id(before), LONGEST_PAGE)
            yield from page
            if len(page) < LONGEST_PAGE:
                return
            before = page[-1].id

    def sitting(self, sitting_id: int) -> Sitting | None:
        found = next(self.sittings(before=sitting_id + 1), None)
        return found if found and found.id == sitting_id else None

    def transcript(self, sitting_id: int) -> list[Line]:
        with self._reading() as session:
            return reading.transcript(session, _id(sitting_id))

    def events(self, sitting_id: int) -> list[Happening]:
        with self._reading() as session:
            return reading.events(session, _id(sitting_id))

    def write(self, batch: Sequence[entries.Entry]) -> None:
        """All or nothing, and safe from a power cut once it returns. It may be repeated."""
        with self._database.session(write=True, create=True) as session:
            entries.write(session, self._carl, batch)
        if any(isinstance(entry.content, entries.Unsaid) for entry in batch):
            self.scrub()

    def delete_fact(self, fact_id: int) -> bool:
        """With the line of the transcript that raised it. False if there is no such fact."""
        place = (
            "SELECT token, serial FROM claims c JOIN sittings s ON s.id = sitting WHERE c.id = ?"
        )
        return self._delete_found(place, fact_id)

    def delete_sitting(self, sitting_id: int) -> bool:
        """False if there is no such sitting."""
        return self._delete_found("SELECT token FROM sittings WHERE id = ?", sitting_id)

    def delete_all(self) -> None:
        """All that this Carl has kept, damaged files too. Other Carls' rows on a server stay."""
        self._owe(Erasure.everything())

    def pay_erasures(self) -> None:
        self.debts.note()
        for erasure in self.debts.owed():
            self.erase(erasure)
            self.debts.strike_off(erasure)

    def erase(self, erasure: Erasure) -> None:
        """Now or never: it leaves no debt, and tells no running Carl."""
        if self._earlier:
            self._earlier.erase(erasure)
        try:
            self._delete(lambda session: erasure.carry_out(session, self._carl))
        except Damaged:
            if not erasure.is_everything:
                raise
            self.file.set_aside()
        if erasure.seconds:
            waited_s = Moment.now().running_since(erasure.until)
            self.file.destroy_set_aside(since_s=time.time() - erasure.seconds - waited_s)

    def expire(self, days: float, now: Moment) -> list[Erasure]:
        """Returns what went. With 0 days nothing does, but a delete that was cut short ends."""
        expired = self._earlier.expire(days, now) if self._earlier else []

        def delete(session: Session) -> int:
            tokens = retention.expire(session, self._carl, days, now) if days else []
            expired.extend(Erasure(0, now, token) for token in tokens)
            return len(tokens)

        self._delete(delete)
        if days and now.wall_s:
            self.file.destroy_set_aside(until_s=now.wall_s - days * retention.DAY_S)
        return expired

    def count_expiring(self, days: float) -> int:
        """How many sittings `expire` would delete now."""
        with self._database.rehearsal() as session:
            count = len(retention.expire(session, self._carl, days, Moment.now()))
        return count + (self._earlier.count_expiring(days) if self._earlier else 0)

    def copy_to(self, folder: Path) -> int:
        """Make this Carl's part a new history there. Returns how many facts that has."""
        with self._reading() as source, SqliteFile(folder).session(write=True, create=True) as copy:
            Copier(source, copy).copy(self._carl, _THIS)
            return int(copy.value("SELECT count(*) FROM claims"))

    @contextmanager
    def replacing(self, folder: Path) -> Iterator[None]:
        """Put the history that is there in place of this Carl's part, if the block ends well."""
        try:
            self.file.check(thorough=True)
        except Damaged:
            self.file.set_aside()
        # Left until later, one could erase what is restored.
        self.pay_erasures()
        with self._database.session(write=True, create=True) as session:
            with SqliteFile(folder).session() as source:
                Copier(source, session, self._database is self.file).copy(_THIS, self._carl)
            session.run("UPDATE meta SET needs_scrub = TRUE")
            yield

    def scrub(self) -> None:
        self._database.scrub()
        with self._database.session(write=True) as session:
            session.run("UPDATE meta SET needs_scrub = FALSE")

    def _stories(self, session: Session, ids: Sequence[int]) -> tuple[Story, ...]:
        """The marks are kept apart, since they outlast the facts and can be undone."""
        vetoes = read_vetoes(self._state_dir)
        return tuple(
            replace(story, wrong=bool(story.case.finding.text))
            if vetoes.holds_wrong(story.case.showing)
            else story
            for story in reading.stories(session, ids)
        )

    @contextmanager
    def _reading(self) -> Iterator[Session]:
        owed = self.debts.owed()
        with self._database.rehearsal() if owed else self._database.session() as session:
            for erasure in owed:
                erasure.carry_out(session, self._carl)
            yield session

    def _delete_found(self, query: str, number: int) -> bool:
        with self._reading() as session:
            found = session.rows(query, _id(number))
        for row in found:
            self._owe(Erasure(0, Moment.now(), row["token"], row.get("serial")))
        return bool(found)

    def _owe(self, erasure: Erasure) -> None:
        self.debts.sweep(erasure.until)
        self.debts.incur(erasure)
        try:
            self.pay_erasures()
        except FromLaterCarl:
            self.debts.strike_off(erasure)
            raise
        except Fault as fault:
            meanwhile = "Carl hides it" if self.debts.is_noted(erasure) else "try again later"
            raise Fault(f"{fault} The erasure is still owed, so {meanwhile}.") from fault

    def _delete(self, delete: Callable[[Session], int]) -> None:
        with self._database.session(write=True) as session:
            if delete(session):
                session.run("UPDATE meta SET needs_scrub = TRUE")
            needs_scrub = session.value("SELECT needs_scrub FROM meta")
        if needs_scrub:
            self.scrub()


def _id(number: int | None) -> int:
    return reading.NO_ID if number is None else max(0, min(number, reading.NO_ID))


def _identity(state_dir: Path) -> str:
    """What tells this Carl from the others on a server, though they may all have one name."""
    try:
        machine = Path("/etc/machine-id").read_text().strip()
    except OSError:
        machine = ""
    place = f"carl {machine or socket.gethostname()} {state_dir.resolve()}"
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:16]
