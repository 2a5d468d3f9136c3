"""What sets one mode apart from another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from carl_kiosk.core.commands import Command
from carl_kiosk.core.facts import Call, Fact, Outcome, Spot, Verdict
from carl_kiosk.core.quoting import quotation
from carl_kiosk.core.scene import Banner, BannerKind, Scene
from carl_kiosk.core.talk import Utterance


@dataclass(frozen=True, slots=True)
class Limits:
    #: How many facts may wait for their check.
    queue: float = 8
    #: The talk has moved on from a fact this old.
    stale_seconds: float = 30
    #: The same banner may follow itself after this long: by then it is being asked afresh.
    repeat_seconds: float = 120
    #: How many corrections that nobody asked for may be shown in ten minutes.
    corrections: float = 3
    #: How many utterances a slow spotter can be behind by. Older talk would be stale when checked.
    unspotted: int = 12
    #: How long a banner stays once it has been read, if that is longer than a glance round.
    linger_seconds: float = 0

    @classmethod
    def none(cls) -> Self:
        """For talk that is not live, where nobody waits and nothing may be lost."""
        return cls(math.inf, math.inf, math.inf, math.inf)


@dataclass(frozen=True, slots=True)
class ToSpotter:
    utterance: Utterance


@dataclass(frozen=True, slots=True)
class ToCheck:
    """Straight to its check."""

    spot: Spot


@dataclass(frozen=True, slots=True)
class ToScreen:
    """A reply that needs no check, and what Carl does besides."""

    banner: Banner
    pause: bool = False
    #: Whether the words that asked for it are never to be quoted or kept.
    is_private: bool = False


@dataclass(frozen=True, slots=True)
class Forgetting:
    #: None for a double tap.
    said: Utterance | None = None
    #: The whole sitting, and not just its last minutes.
    everything: bool = False
    pause: bool = False


Route = ToSpotter | ToCheck | ToScreen | Forgetting | None


def to_spotter(utterance: Utterance) -> Route:
    return ToSpotter(utterance) if any(map(str.isalnum, utterance.text)) else None


@dataclass(frozen=True, slots=True)
class Ruling:
    """What comes of a verdict."""

    verdict: Verdict
    banner: Banner | None = None
    #: For the log: why there is no banner, or no check.
    reason: str | None = None
    #: Whether a transcript may go on holding the words that raised the fact.
    may_keep: bool = True

    @classmethod
    def withheld(cls, verdict: Verdict, outcome: Outcome, reason: str) -> Self:
        return cls(Verdict(outcome, engine=verdict.engine, reasons=verdict.reasons), None, reason)

    @classmethod
    def delicate(cls, verdict: Verdict, reason: str) -> Self:
        return replace(cls.withheld(verdict, Outcome.SKIP, reason), may_keep=False)

    def with_banner(self, banner: Banner | None) -> Self:
        return replace(self, banner=banner)


class Policy:
    """The plainest mode: spot everything, check in order, show what is found. Modes refine it."""

    def __init__(self, limits: Limits, *, quotes: bool = True) -> None:
        self.limits = limits
        #: Whether the words heard may be shown.
        self.quotes = quotes

    def inherit(self, earlier: "Policy") -> None:
        """Go on from the policy that the last settings gave, which may be another mode's."""

    def hear(self, utterance: Utterance, now: float) -> None:
        """Told of all that is overheard, interim words too."""

    def call(self, now: float) -> Call:
        """Whether the next utterance is for Carl, though it may not say so."""
        return Call.NONE

    def route(self, utterance: Utterance, now: float) -> Route:
        """Where a final utterance goes, once the gate has judged it."""
        return to_spotter(utterance)

    def admits(self, spot: Spot) -> bool:
        """Whether it may become a fact at all. One that may not leaves no trace."""
        return True

    def may_amend(self, spot: Spot, fact: Fact) -> bool:
        """Whether a spot about the same matter changes this fact, or else is one of its own."""
        return True

    def annotate(self, fact: Fact) -> Fact:
        """A new or amended fact, with what this mode knows of it."""
        return fact

    def keeps(self, utterance: Utterance) -> bool:
        """Whether a transcript may hold these words."""
        return True

    def excuse(self, fact: Fact) -> Ruling | None:
        """The ruling on a fact that is not to be checked."""
        return None

    def overtaken(self, waiting: Sequence[Fact], now: float) -> Iterable[Fact]:
        """Those of the queue that later talk has made pointless."""
        return ()

    def next_up(self, waiting: Sequence[Fact], now: float) -> Fact | None:
        """Which fact to check now, if any, given the queue from head to tail."""
        return waiting[0]

    def quotation(self, fact: Fact) -> str | None:
        return quotation(fact) if self.quotes else None

    def placeholder(self, fact: Fact) -> Banner | None:
        """What to show while the fact is open and its check has nothing to show."""
        return None

    def draft(self, fact: Fact, text: str, now: float) -> Banner | None:
        """The banner for a text that is still streaming in, if it may be shown."""
        return None

    def rule(self, fact: Fact, verdict: Verdict, now: float) -> Ruling:
        if verdict.outcome not in (Outcome.ANSWER, Outcome.CORRECTION):
            return Ruling(verdict)
        heard = self.quotation(fact) if verdict.outcome is Outcome.CORRECTION else None
        return Ruling(verdict, Banner.of(verdict, BannerKind(verdict.outcome), heard))

    def observe(self, command: Command, now: float) -> None:
        """Told of all that the flow does."""

    def retract(self, checks: frozenset[int]) -> None:
        """What these checks found has been marked wrong."""

    def dress(self, scene: Scene, open_facts: Sequence[Fact], now: float) -> Scene:
        """The scene with this mode's own view in it."""
        return scene

    def clear(self) -> None:
        """Forget everything that was said."""

    def reset(self) -> None:
        """Forget even the mood: what follows is said by other people."""
