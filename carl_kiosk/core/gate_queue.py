"""The utterances that wait for the gate. Each is judged once the one before is dealt with."""

from collections import deque
from dataclasses import replace
from itertools import count

from carl_kiosk.core.commands import RunGate
from carl_kiosk.core.facts import Talk
from carl_kiosk.core.judgement import Judgement
from carl_kiosk.core.talk import Audience, Utterance

#: Minutes of talk. The gate takes a hundredth of the time that hearing does.
_CAPACITY = 500


class GateQueue:
    def __init__(self) -> None:
        self._waiting: deque[Utterance] = deque()
        self._requests = count(1)
        #: The request that has yet to be answered.
        self.out: RunGate | None = None
        #: What was overheard up to the utterance of this number has been called off.
        self._cleared_at = 0

    @property
    def is_empty(self) -> bool:
        return not self._waiting

    @property
    def is_due(self) -> bool:
        return bool(self._waiting) and self.out is None

    def add(self, utterance: Utterance) -> None:
        if len(self._waiting) < _CAPACITY:
            self._waiting.append(utterance)

    def request(self, context: Talk) -> RunGate:
        self.out = RunGate(next(self._requests), replace(context, new=(self._waiting[0],)))
        return self.out

    def accept(self, request: int, judgement: Judgement) -> Utterance | None:
        """The judged utterance, or None if its context has been forgotten meanwhile."""
        if not self.out or request != self.out.request:
            return None
        self.out = None
        return replace(self._waiting.popleft(), judgement=judgement)

    def is_called_off(self, utterance: Utterance) -> bool:
        """Whoever typed a question is still owed a reply."""
        return utterance.audience is Audience.TABLE and utterance.number <= self._cleared_at

    def clear(self) -> None:
        """What waits may be an order, so it is still judged, afresh and with no context."""
        self._cleared_at = self._waiting[-1].number if self._waiting else 0
        self.out = None
