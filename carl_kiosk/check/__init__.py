"""Checking: from a fact to a verdict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Protocol

from carl_kiosk.core.facts import Fact, Verdict


@dataclass(frozen=True, slots=True)
class Progress:
    """How a running check shows its draft, and learns that it was cancelled."""

    #: Takes the banner's whole text so far. An empty text withdraws what was shown.
    draft: Callable[[str], None] = lambda _text: None
    #: Once set, nobody wants the result, and the check should stop when it can.
    cancelled: Event = field(default_factory=Event)


class Checker(Protocol):
    def check(self, fact: Fact, progress: Progress) -> Verdict:
        """Find the answer or, if the fact has one, verify it.

        CORRECT means that this very answer is right, as closely as it was spoken. One that is
        neither that nor plainly wrong is UNVERIFIABLE, with the true fact and its sources.

        A cancelled check may still be running when the next begins, on another thread.
        Raises Fault if the engine is not working.
        """
