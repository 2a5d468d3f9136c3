"""What has been said and suggested in this sitting. It is held in memory alone."""

from collections import deque
from collections.abc import Collection
from itertools import islice

from carl_kiosk.core.suggestions import Turn

ENTRIES = 500
#: How much of the talk goes with a request, the newest utterance included.
_CONTEXT_TURNS = 20
#: More than any screen has room for.
_VISIBLE = 30
#: Words that were never finished go after this long.
_INTERIM_SECONDS = 8.0


class Timeline:
    def __init__(self) -> None:
        self._turns: deque[Turn] = deque(maxlen=ENTRIES)
        #: The numbers of the utterances that are only for the screen.
        self._withheld: set[int] = set()
        #: The words so far and when they came, by channel.
        self._interim: dict[int, tuple[Turn, float]] = {}

    def add(self, turn: Turn) -> None:
        self._turns.append(turn)

    def withhold(self, utterance: int) -> None:
        self._withheld.add(utterance)

    def erase(self, utterances: Collection[int]) -> None:
        self._turns = deque((t for t in self._turns if t.utterance not in utterances), ENTRIES)

    def saying(self, channel: int, turn: Turn | None, now: float) -> None:
        """Unfinished words, or None once they are finished."""
        self._interim.pop(channel, None)
        if turn:
            self._interim[channel] = (turn, now)

    def context(self) -> tuple[Turn, ...]:
        """The last turns of the talk, oldest first, with the cards that came among them."""
        turns, said = [], 0
        for turn in reversed(self._turns):
            if turn.utterance in self._withheld:
                continue
            turns.append(turn)
            said += turn.type is None
            if said == _CONTEXT_TURNS:
                break
        return tuple(reversed(turns))

    def visible(self, now: float) -> tuple[Turn, ...]:
        """Oldest first."""
        interim = (turn for turn, at in self._interim.values() if now - at < _INTERIM_SECONDS)
        return (*reversed([*islice(reversed(self._turns), _VISIBLE)]), *interim)
