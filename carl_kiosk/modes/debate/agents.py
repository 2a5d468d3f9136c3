"""What an agent is asked, and what it brings back."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from threading import Event
from typing import Protocol

from carl_kiosk.core.facts import Fact, Source
from carl_kiosk.core.ratings import Alignment, Exhibit

LONGEST_ORDER = 500
MOST_RECENCY_DAYS = 36_500


class Tool(StrEnum):
    """The three kinds of agent, by the names that models and the HTTP API know them by."""

    CORPUS = "search_vectara"
    WEB = "search_web"
    CONTEXT = "context_check"

    @property
    def argument(self) -> str:
        return "claim" if self is Tool.CONTEXT else "query"


@dataclass(frozen=True, slots=True)
class Order:
    tool: Tool
    #: What to search for, or the claim whose context is to be checked.
    text: str
    recency_days: int | None = None


@dataclass(frozen=True, slots=True)
class Item:
    exhibit: Exhibit
    #: What it shows, in a sentence that stands alone, if Carl weighed it against the claim.
    finding: str = ""
    #: Whether it supports the claim only roughly, and not as closely as it was spoken.
    is_near: bool = False

    @property
    def source(self) -> Source:
        return Source(self.exhibit.publisher, self.exhibit.url, self.exhibit.as_of)

    @property
    def key(self) -> tuple[Source, str]:
        return self.source, self.exhibit.snippet

    @property
    def takes_a_side(self) -> bool:
        return self.exhibit.alignment is not Alignment.NEUTRAL


def closest(items: Iterable[Item]) -> list[Item]:
    return sorted(items, key=lambda item: (not item.takes_a_side, -item.exhibit.score))


@dataclass(slots=True, eq=False)
class Errand:
    """One agent's work on one order. It adds to the lists as it goes: it may not get to the end."""

    order: Order
    fact: Fact
    #: Whether to weigh prose against the claim. A language model does that for itself.
    weighs: bool
    #: By `time.monotonic`.
    due: float
    #: Once set, nobody waits for it any more.
    dropped: Event = field(default_factory=Event)
    #: The agent sets this when it has nothing left to wait for but the processor.
    is_on_device: bool = False
    items: list[Item] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.due - time.monotonic())


class Agent(Protocol):
    def run(self, errand: Errand) -> None:
        """Any thread may call this. Raises Fault if the agent is not working."""
