"""Running errands, in front of the checker that takes all the rest."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfoNotFoundError

from carl_kiosk.check import Checker, Progress
from carl_kiosk.check.errands import clock, follow_up, spelling
from carl_kiosk.core.errors import Broken, Fault
from carl_kiosk.core.facts import Errand, Fact, Gap, Outcome, Verdict
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.knowledge.almanac import Almanac
from carl_kiosk.knowledge.sources import Sources

log = logging.getLogger(__name__)

_SETTLED = (Outcome.ANSWER, Outcome.CORRECT, Outcome.CORRECTION)


@dataclass(frozen=True, slots=True)
class ErrandChecker:
    checker: Checker
    now: Callable[[], datetime | None]
    #: Neither is opened until an errand needs it.
    almanac: Callable[[], Almanac]
    sources: Callable[[], Sources]

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        if fact.errand and fact.command is VoiceCommand.SETTLE:
            return self._settle(fact, fact.errand, Progress(cancelled=progress.cancelled))
        try:
            verdict = self._run(fact.errand) if fact.errand else None
        except Broken:
            raise
        except (Fault, ZoneInfoNotFoundError) as fault:
            log.warning("%s", fault)
            verdict = None
        if verdict is None:
            return self.checker.check(fact, progress)
        return replace(verdict, reasons=(f"It is an errand ({fact.command.name.lower()}).",))

    def _run(self, errand: Errand) -> Verdict | None:
        match errand.command:
            case VoiceCommand.SPELL:
                return spelling.spelt(self.almanac(), errand.term)
            case VoiceCommand.SOURCE:
                return follow_up.source_of(errand.shown[-1])
            case VoiceCommand.MORE:
                return follow_up.more_of(errand.shown, self.sources)
            case VoiceCommand.DATE | VoiceCommand.TIME | VoiceCommand.OFFSET:
                return self._by_the_clock(errand)
        return None

    def _by_the_clock(self, errand: Errand) -> Verdict | None:
        if (now := self.now()) is None:
            return Verdict(Outcome.UNVERIFIABLE, gap=Gap.NO_CLOCK)
        if errand.command is VoiceCommand.DATE:
            return clock.date(now)
        if errand.command is VoiceCommand.OFFSET:
            return clock.offset(self.almanac(), errand.term, now)
        return clock.time_in(self.almanac(), errand.term, now) if errand.term else clock.time(now)

    def _settle(self, fact: Fact, errand: Errand, progress: Progress) -> Verdict:
        """Either side's words lead to the fact, which is given as an answer and blames nobody."""
        verdict = self.checker.check(fact, progress)
        if verdict.outcome in (Outcome.SKIP, Outcome.UNVERIFIABLE) and (rival := errand.rival):
            fact = replace(fact, question=rival.question, answer=rival.answer)
            fact = replace(fact, is_claim=rival.is_claim)
            second = self.checker.check(fact, progress)
            verdict = second if second.outcome in _SETTLED else verdict
        if verdict.outcome not in _SETTLED:
            return verdict
        return replace(verdict, outcome=Outcome.ANSWER, text=verdict.text or fact.wording)
