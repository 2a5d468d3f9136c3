"""From the main thread to whoever is watching. Nothing here waits for a reader."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from carl_kiosk.core.commands import (
    Command,
    ConfirmErasure,
    Erase,
    ReportBanner,
    ReportHeard,
    ReportVerdict,
)
from carl_kiosk.core.json_events import as_event
from carl_kiosk.core.suggestions import Turn
from carl_kiosk.core.vetoes import Vetoes
from carl_kiosk.modes.assist.timeline import ENTRIES
from carl_kiosk.web.story import Json, Remark, Story

_RECENT_BANNERS = 50
#: A meal's banners are not there for the next one's guests.
_RECENT_SECONDS = 4 * 3600.0
_BACKLOG = 256


@dataclass(frozen=True, slots=True)
class News:
    command: Command | None = None
    #: The event of the contract, if the command is one.
    event: Json | None = None
    #: A banner that is new, or has changed.
    story: Story | None = None
    remark: Remark | None = None

    def is_in(self, erased: Erase) -> bool:
        utterance = self.event.get("utterance") if self.event else None
        remarked = self.remark.turn.utterance if self.remark else None
        is_named = self.story is not None and self.story.report.banner.origin in erased.checks
        return bool(erased.seconds or is_named or {utterance, remarked} & erased.utterances)


class Reader:
    """One watcher's unread news. One that falls too far behind is dropped, and can come back."""

    def __init__(self) -> None:
        self.is_dropped = False
        self._unread: deque[News] = deque()
        self._changed = threading.Condition()

    def next(self, wait_seconds: float) -> News | None:
        with self._changed:
            self._changed.wait_for(lambda: self._unread or self.is_dropped, wait_seconds)
            return self._unread.popleft() if self._unread else None

    def offer(self, news: News) -> None:
        with self._changed:
            if self.is_dropped or len(self._unread) >= _BACKLOG:
                self.drop()
                return
            if isinstance(erased := news.command, Erase):
                self._unread = deque(each for each in self._unread if not each.is_in(erased))
            self._unread.append(news)
            self._changed.notify()

    def drop(self) -> None:
        with self._changed:
            self.is_dropped = True
            self._unread.clear()
            self._changed.notify()


class Feed:
    """An Output that holds the recent banners and remarks, in memory only."""

    def __init__(self) -> None:
        #: Guards the three below. It is never held during I/O.
        self._lock = threading.Lock()
        self._stories: deque[Story] = deque(maxlen=ENTRIES)
        self._remarks: deque[Remark] = deque(maxlen=ENTRIES)
        self._readers: set[Reader] = set()
        #: A banner comes straight after its verdict.
        self._last_verdict: ReportVerdict | None = None
        #: The numbers of the latest utterances that may not be kept.
        self._unquotable: deque[int] = deque(maxlen=64)

    def __call__(self, command: Command, latency_s: float | None) -> None:
        verdict, self._last_verdict = self._last_verdict, None
        story = None
        match command:
            case Erase():
                self._erase(command)
            case ReportHeard(utterance, may_keep=False):
                self._unquotable.append(utterance.number)
            case ReportVerdict(fact, may_keep=may_keep):
                self._last_verdict = command
                if not may_keep:
                    self._unquotable.append(fact.utterance.number)
            case ConfirmErasure():
                with self._lock:
                    self._tell(News(command))
            case ReportBanner(_, banner) if first := self._first(banner.repeats):
                shown = replace(command, fact=first.report.fact, quotation=first.report.quotation)
                story = Story(shown, first.verdict)
            case ReportBanner(subject, _, said):
                behind = verdict.verdict if verdict and verdict.fact == subject else None
                is_delicate = said is not None and said.number in self._unquotable
                story = Story(replace(command, quotation=None) if is_delicate else command, behind)
        if event := as_event(command, latency_s):
            with self._lock:
                if story:
                    self._stories.append(story)
                self._tell(News(command, event, story))

    def _first(self, check: int | None) -> Story | None:
        """The banner that is being shown again."""
        return next((s for s in self.stories(ENTRIES) if s.report.banner.check == check), None)

    def remark(self, turn: Turn) -> None:
        with self._lock:
            self._remarks.append(remark := Remark(turn))
            self._tell(News(remark=remark))

    def forget_remarks(self) -> None:
        with self._lock:
            if self._remarks:
                self._remarks.clear()
                self._tell(News(Erase()))

    def timeline(self) -> list[Json]:
        """The talk with the cards in their places, oldest first."""
        entries: list[Remark | Story] = [*self.stories(ENTRIES)]
        with self._lock:
            entries += self._remarks
        entries.sort(key=lambda entry: entry.shown_at)
        return [entry.as_json() for entry in entries[-ENTRIES:]]

    def _erase(self, erased: Erase) -> None:
        since = time.monotonic() - erased.seconds if erased.seconds else math.inf
        with self._lock:
            said = [each for each in self._remarks if each.turn.utterance not in erased.utterances]
            self._remarks = deque([] if erased.seconds else said, ENTRIES)
            older = (each for each in self._stories if each.shown_at < since)
            kept = [each for each in older if each.report.banner.origin not in erased.checks]
            self._stories = deque(kept, ENTRIES)
            self._tell(News(erased))

    def forget_banners(self) -> None:
        """Unlike an erasure, it takes no event from any reader."""
        with self._lock:
            self._stories.clear()
            self._tell(News(Erase()))

    def stories(self, most: int = _RECENT_BANNERS) -> list[Story]:
        """Oldest first."""
        since = time.monotonic() - _RECENT_SECONDS
        with self._lock:
            while self._stories and self._stories[0].shown_at < since:
                self._stories.popleft()
            return list(self._stories)[-most:]

    def veto(self, vetoes: Vetoes) -> None:
        """Strike out each banner that they say is wrong, and restore the rest."""
        with self._lock:
            for index, story in enumerate(list(self._stories)):
                is_wrong = story.showing is not None and vetoes.holds_wrong(story.showing)
                if is_wrong != story.is_wrong:
                    self._stories[index] = replace(story, is_wrong=is_wrong)
                    self._tell(News(story=self._stories[index]))

    def join(self) -> Reader:
        with self._lock:
            self._readers.add(reader := Reader())
        return reader

    def leave(self, reader: Reader) -> None:
        with self._lock:
            self._readers.discard(reader)

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        reader = self.join()
        try:
            yield reader
        finally:
            self.leave(reader)

    def drop_readers(self) -> None:
        with self._lock:
            for reader in self._readers:
                reader.drop()

    def _tell(self, news: News) -> None:
        for reader in self._readers:
            reader.offer(news)
