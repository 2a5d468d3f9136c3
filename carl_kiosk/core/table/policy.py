"""The table mode's policy: a family meal, where a needless banner costs more than a missed one."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from carl_kiosk.core.commands import Command, Erase, ReportBanner, ReportHeard
from carl_kiosk.core.facts import Call, Fact, Outcome, Spot, Verdict
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.core.policy import Limits, Policy, Route, Ruling, ToSpotter, to_spotter
from carl_kiosk.core.quoting import is_whole_of
from carl_kiosk.core.scene import Banner, BannerKind
from carl_kiosk.core.suggestions import Turn
from carl_kiosk.core.table import phrases
from carl_kiosk.core.table.discretion import Discretion
from carl_kiosk.core.table.requests import Requests
from carl_kiosk.core.table.restraint import Restraint
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.core.wording import joined

_CONTEXT_TURNS = 3
#: A slow spotter raises a fact after more has been said.
_REMEMBERED_TURNS = 2 * Limits().unspotted + _CONTEXT_TURNS
_UNQUOTED = (VoiceCommand.SETTLE, VoiceCommand.SOURCE, VoiceCommand.MORE, VoiceCommand.TENDER)


class Manner(StrEnum):
    ANSWERS_AND_CORRECTIONS = "answers_and_corrections"
    ANSWERS_ONLY = "answers_only"
    WHEN_ASKED = "when_asked"


@dataclass(frozen=True, slots=True)
class Manners:
    name: str = "Carl"
    manner: Manner = Manner.ANSWERS_AND_CORRECTIONS
    politics: bool = False
    quote: bool = True
    emergency_number: str | None = None


class MannerlyPolicy(Policy):
    """What every mode shares: it serves whoever speaks to Carl, and minds the mood of the talk."""

    def __init__(self, limits: Limits, manners: Manners) -> None:
        super().__init__(limits, quotes=manners.quote)
        self._manners = manners
        self._discretion = Discretion(politics=manners.politics)
        self._requests = Requests(manners.name, manners.emergency_number)

    def inherit(self, earlier: Policy) -> None:
        if isinstance(earlier, MannerlyPolicy):
            self._discretion.inherit(earlier._discretion)
            ours, theirs = self._manners, earlier._manners
            if (ours.name, ours.emergency_number) == (theirs.name, theirs.emergency_number):
                self._requests = earlier._requests

    def call(self, now: float) -> Call:
        return self._requests.call(now)

    def keeps(self, utterance: Utterance) -> bool:
        return not self._discretion.is_delicate(utterance)

    def observe(self, command: Command, now: float) -> None:
        self._requests.observe(command)
        match command:
            case ReportHeard(utterance):
                self._discretion.hear(utterance, now)
            case Erase(checks=checks) if checks:
                self._discretion.forget_words()

    def clear(self) -> None:
        self._discretion.forget_words()
        self._requests.clear()

    def reset(self) -> None:
        self._discretion.reset()


class TablePolicy(MannerlyPolicy):
    def __init__(self, limits: Limits, manners: Manners = Manners()) -> None:
        super().__init__(limits, manners)
        self._restraint = Restraint(limits.corrections)
        self._turns: deque[Turn] = deque(maxlen=_REMEMBERED_TURNS)

    def inherit(self, earlier: Policy) -> None:
        super().inherit(earlier)
        if isinstance(earlier, TablePolicy):
            self._turns, self._restraint = earlier._turns, earlier._restraint

    def route(self, utterance: Utterance, now: float) -> Route:
        route = self._requests.route(utterance, now)
        if not isinstance(route, ToSpotter):
            return route
        is_wanted = self._manners.manner is not Manner.WHEN_ASKED and self.keeps(utterance)
        return to_spotter(utterance) if is_wanted else None

    def admits(self, spot: Spot) -> bool:
        if spot.utterance.audience is not Audience.TABLE:
            return True
        # A diner's guess is ignored, so that it does not take the place of Carl's answer.
        if spot.answer is not None and self._manners.manner is Manner.ANSWERS_ONLY:
            return False
        # A spotter may have put a delicate subject in the place of a pronoun.
        worded = replace(spot.utterance, text=spot.wording)
        return not (self._discretion.is_delicate(worded) or self._discretion.forbidden(spot))

    def annotate(self, fact: Fact) -> Fact:
        before = [turn for turn in self._turns if turn.utterance < fact.utterance.number]
        return replace(fact, context=tuple(before[-_CONTEXT_TURNS:]))

    def excuse(self, fact: Fact) -> Ruling | None:
        if fact.audience is Audience.TABLE:
            return None
        return self._discretion.refusal(fact) or self._requests.excuse(fact)

    def quotation(self, fact: Fact) -> str | None:
        """To quote one side of a disagreement would be to name the loser."""
        return None if fact.command in _UNQUOTED else super().quotation(fact)

    def next_up(self, waiting: Sequence[Fact], now: float) -> Fact:
        return min(waiting, key=lambda fact: fact.audience is Audience.TABLE)

    def placeholder(self, fact: Fact) -> Banner | None:
        checking = Banner(0, BannerKind.REPLY, phrases.CHECKING, heard=self.quotation(fact))
        return checking if fact.audience is Audience.CARL else None

    def draft(self, fact: Fact, text: str, now: float) -> Banner | None:
        if not self._discretion.may_stream(fact, text):
            return None
        outcome = Outcome.ANSWER if fact.answer is None else Outcome.CORRECTION
        banner = self.rule(fact, Verdict(outcome, text), now).banner
        return banner if banner and banner.text == text else None

    def rule(self, fact: Fact, verdict: Verdict, now: float) -> Ruling:
        if refusal := self._discretion.refusal(fact, verdict):
            return refusal
        ruling = super().rule(fact, verdict, now)
        if fact.audience is Audience.TABLE:
            return self._unasked(fact, ruling, now)
        if verdict.outcome is Outcome.UNVERIFIABLE and verdict.text and verdict.sources:
            return ruling.with_banner(Banner.of(verdict, BannerKind.REPLY, self.quotation(fact)))
        return self._asked(fact, ruling) if fact.audience is Audience.CARL else ruling

    def observe(self, command: Command, now: float) -> None:
        super().observe(command, now)
        match command:
            case ReportHeard(said, may_keep=True):
                self._turns.append(Turn(said.text, said.speaker, utterance=said.number))
            case ReportBanner(fact, banner) if fact:
                if banner.kind is BannerKind.CORRECTION and fact.audience is Audience.TABLE:
                    self._restraint.corrected(fact, banner, now)
            case Erase(checks=checks) if checks:
                self._turns.clear()
                self._restraint.erase(checks)

    def clear(self) -> None:
        super().clear()
        self._turns.clear()
        self._restraint.clear()

    def _unasked(self, fact: Fact, ruling: Ruling, now: float) -> Ruling:
        if ruling.banner is None:
            return ruling
        verdict = ruling.verdict
        if self._discretion.is_tactless(fact, verdict.text):
            return Ruling.delicate(verdict, "it would be tactless")
        # An answer restates its question, so a mishearing harms nobody. A correction blames.
        if fact.answer is not None and fact.doubtful:
            reason = "a name or number may have been misheard"
            return Ruling.withheld(verdict, Outcome.UNVERIFIABLE, reason)
        if verdict.outcome is Outcome.CORRECTION:
            objection = self._restraint.objection(fact, verdict.text, now)
            return Ruling(verdict, None, objection) if objection else ruling
        return ruling

    def _asked(self, fact: Fact, ruling: Ruling) -> Ruling:
        verdict, heard = ruling.verdict, self.quotation(fact)
        if ruling.banner:
            return ruling.with_banner(replace(ruling.banner, heard=heard))
        if verdict.outcome is not Outcome.CORRECT:
            return self._requests.apology(fact, verdict, heard)
        text = verdict.text or fact.wording
        if fact.asks_if_true and is_whole_of(fact) and not fact.doubtful:
            text = joined(phrases.RIGHT, text)
        return ruling.with_banner(Banner.of(replace(verdict, text=text), BannerKind.REPLY, heard))
