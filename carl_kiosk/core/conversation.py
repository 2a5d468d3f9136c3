"""The recent talk, and how much of it the spotter has seen."""

from collections import deque
from dataclasses import replace
from itertools import count

from carl_kiosk.core.commands import RunSpotter
from carl_kiosk.core.counters import Counters
from carl_kiosk.core.facts import Fact, Talk
from carl_kiosk.core.talk import Utterance

_CONTEXT_UTTERANCES = 8
#: The most that a spotter is given at once.
_BATCH_UTTERANCES = 12


class Conversation:
    """One spotter request is out at a time, so talk that comes meanwhile goes as one batch."""

    def __init__(self, counters: Counters, unspotted: int) -> None:
        """Past so many `unspotted` utterances, the oldest is let go."""
        self._counters = counters
        self._earlier: deque[Utterance] = deque(maxlen=_CONTEXT_UTTERANCES)
        #: The numbers of those that are for the gate alone, since a spotter may be a service.
        self._withheld: set[int] = set()
        self._unspotted: deque[Utterance] = deque(maxlen=unspotted)
        self._requests = count(1)
        #: The request that has yet to be answered.
        self.out: RunSpotter | None = None

    @property
    def is_spotted(self) -> bool:
        return self.out is None and not self._unspotted

    @property
    def is_full(self) -> bool:
        """Whether the next utterance to be spotted will push an older one out."""
        return len(self._unspotted) == self._unspotted.maxlen

    def numbered(self, utterance: Utterance) -> Utterance:
        return replace(utterance, number=next(self._counters.utterances))

    def add(self, utterance: Utterance) -> None:
        self._unspotted.append(utterance)

    def add_context(self, utterance: Utterance) -> None:
        """One that is not to be spotted still bears on those that are."""
        self._earlier.append(utterance)

    def withhold(self, utterance: Utterance) -> None:
        """Tell no spotter of it, nor of a fact that it raised."""
        self._withheld.add(utterance.number)

    def so_far(self, facts: tuple[Fact, ...]) -> Talk:
        """All the recent talk as context, whether or not the spotter has seen it."""
        said = sorted([*self._earlier, *self._unspotted], key=lambda each: each.number)
        return Talk((), tuple(said[-_CONTEXT_UTTERANCES:]), facts)

    def request(self, facts: tuple[Fact, ...]) -> RunSpotter | None:
        if self.out or not self._unspotted:
            return None
        size = min(len(self._unspotted), _BATCH_UTTERANCES)
        new = tuple(self._unspotted.popleft() for _ in range(size))
        earlier = tuple(each for each in self._earlier if each.number not in self._withheld)
        facts = tuple(each for each in facts if each.utterance.number not in self._withheld)
        self._earlier.extend(new)
        self.out = RunSpotter(next(self._requests), Talk(new, earlier, facts))
        return self.out

    def accept(self, request: int) -> bool:
        """Close a request. False if it belongs to a conversation that is over."""
        if not self.out or request != self.out.request:
            return False
        self.out = None
        return True

    def forget_context(self) -> None:
        """Forget what has been dealt with, and keep what is still to be spotted."""
        self._earlier.clear()

    def clear(self) -> None:
        """Forget what was said. The numbering goes on."""
        self._earlier.clear()
        self._withheld.clear()
        self._unspotted.clear()
        self.out = None
