"""The debate mode's policy: every claim is rated, true or not, and credited to its speaker."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from carl_kiosk.core import commands
from carl_kiosk.core.claims import Claim, Priority
from carl_kiosk.core.facts import Call, Fact, Outcome, Spot, Verdict
from carl_kiosk.core.policy import Limits, Policy, Route, Ruling, to_spotter
from carl_kiosk.core.scene import Banner, Debate, Scene, State, Tally
from carl_kiosk.core.table.policy import Manners, TablePolicy
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.core.wording import Phrase, counted, headed, joined
from carl_kiosk.modes.debate.board import Board
from carl_kiosk.modes.debate.rulings import private, rate

#: Far more than two people can say while Carl catches up. The same rating may come twice running.
_LIMITS = Limits(queue=500, stale_seconds=math.inf, repeat_seconds=0, unspotted=500)


class DebatePolicy(TablePolicy):
    """Whoever types to Carl is served as at the table."""

    def __init__(
        self, manners: Manners, speakers: Sequence[str], take_apart: Callable[[Fact], Claim]
    ) -> None:
        super().__init__(_LIMITS, manners)
        self._speakers = speakers
        self._take_apart = take_apart
        self._board = Board(speakers)
        self._unchecked = 0

    def inherit(self, earlier: Policy) -> None:
        super().inherit(earlier)
        if isinstance(earlier, DebatePolicy) and earlier._speakers == self._speakers:
            self._board, self._unchecked = earlier._board, earlier._unchecked

    def hear(self, utterance: Utterance, now: float) -> None:
        self._board.hear(utterance, now)

    def call(self, now: float) -> Call:
        return Call.NONE

    def route(self, utterance: Utterance, now: float) -> Route:
        if utterance.audience is Audience.TABLE:
            return to_spotter(utterance)
        return super().route(utterance, now)

    def admits(self, spot: Spot) -> bool:
        # A debater's question is rhetoric until somebody answers it.
        return spot.answer is not None or spot.utterance.audience is not Audience.TABLE

    def may_amend(self, spot: Spot, fact: Fact) -> bool:
        ours, theirs = spot.utterance, fact.utterance
        return ours.voice == theirs.voice and ours.audience is theirs.audience

    def annotate(self, fact: Fact) -> Fact:
        return fact if fact.answer is None else replace(fact, claim=self._take_apart(fact))

    def keeps(self, utterance: Utterance) -> bool:
        # A debater's claim is on the record whatever its subject, but a question is no claim.
        is_claim = utterance.audience is Audience.TABLE and not utterance.text.endswith("?")
        return is_claim or super().keeps(utterance)

    def excuse(self, fact: Fact) -> Ruling | None:
        if fact.claim and fact.audience is Audience.TABLE:
            return private(fact)
        return super().excuse(fact)

    def next_up(self, waiting: Sequence[Fact], now: float) -> Fact:
        def rank(fact: Fact) -> tuple[bool, bool]:
            is_pressing = fact.claim is not None and fact.claim.priority is Priority.HIGH
            return fact.audience is Audience.TABLE, not is_pressing

        return min(waiting, key=rank)

    def draft(self, fact: Fact, text: str, now: float) -> Banner | None:
        # A rationale is never shown without its label.
        return None if fact.claim else super().draft(fact, text, now)

    def rule(self, fact: Fact, verdict: Verdict, now: float) -> Ruling:
        if fact.claim is None:
            return super().rule(fact, verdict, now)
        if fact.audience is not Audience.TABLE:
            ruling = super().rule(fact, verdict, now)
            if not ruling.may_keep:
                return ruling
        return rate(fact, fact.claim, verdict)

    def observe(self, command: commands.Command, now: float) -> None:
        super().observe(command, now)
        match command:
            case commands.Erase(seconds=0, checks=checks):
                self._board.erase(checks)
            case commands.StartListening() | commands.Erase():
                self._board, self._unchecked = Board(self._speakers), 0
            case commands.ReportVerdict(fact, verdict) if fact.audience is Audience.TABLE:
                self._unchecked += verdict.outcome is Outcome.DROPPED
                if verdict.rating:
                    self._board.count(fact.utterance.speaker, command.check, verdict.rating.label)

    def retract(self, checks: frozenset[int]) -> None:
        self._board.erase(checks)

    def dress(self, scene: Scene, open_facts: Sequence[Fact], now: float) -> Scene:
        if scene.state is State.LISTENING:
            analyzing = sum(fact.claim is not None for fact in open_facts)
            return replace(scene, debate=Debate(self._board.panels(now), analyzing))
        if scene.recap:
            return replace(scene, recap=replace(scene.recap, lines=self._recap(now)))
        return scene

    def clear(self) -> None:
        # The tally holds no words, and the recap needs it.
        self._board.forget_words()
        super().clear()

    def _recap(self, now: float) -> tuple[str, ...]:
        lines = [
            headed(panel.name, _tallied(panel.tally))
            for panel in self._board.panels(now)
            if panel.tally
        ]
        if self._unchecked:
            lines.append(
                counted(
                    "{n} claim was left unchecked.",
                    "{n} claims were left unchecked.",
                    self._unchecked,
                )
            )
        return tuple(lines)


def _tallied(tally: Tally) -> str:
    return joined(*(Phrase("{n} {label}", n=n, label=label.shown) for label, n in tally), by=", ")
