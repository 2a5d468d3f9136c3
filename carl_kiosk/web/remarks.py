"""Assist mode's talk, held for the phone's timeline while the sitting lasts."""

import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field

from carl_kiosk.core.commands import Erase
from carl_kiosk.core.suggestions import Turn
from carl_kiosk.modes.assist.timeline import ENTRIES
from carl_kiosk.web.story import Json, Story


@dataclass(frozen=True, slots=True)
class Remark:
    turn: Turn
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    #: On the monotonic clock.
    shown_at: float = field(default_factory=time.monotonic)

    def as_json(self) -> Json:
        turn = self.turn
        return {"id": self.id, "said": turn.text, "speaker": turn.speaker, "own": turn.is_own}


class Remarks:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._remarks: deque[Remark] = deque(maxlen=ENTRIES)

    def add(self, turn: Turn) -> Remark:
        with self._lock:
            self._remarks.append(remark := Remark(turn))
        return remark

    def clear(self) -> bool:
        """False if there was nothing to forget."""
        with self._lock:
            had_any = bool(self._remarks)
            self._remarks.clear()
        return had_any

    def erase(self, erased: Erase) -> None:
        with self._lock:
            kept = [each for each in self._remarks if each.turn.utterance not in erased.utterances]
            self._remarks = deque([] if erased.seconds else kept, ENTRIES)

    def timeline(self, stories: list[Story]) -> list[Json]:
        """The talk with the cards in their places, oldest first."""
        with self._lock:
            entries: list[Remark | Story] = [*self._remarks, *stories]
        entries.sort(key=lambda entry: entry.shown_at)
        return [entry.as_json() for entry in entries[-ENTRIES:]]
