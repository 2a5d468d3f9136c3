"""Taking spots through the ledger to their checks, and the verdicts onto the screen."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from carl_kiosk.core.banners import Banners
from carl_kiosk.core.commands import (
    CancelCheck,
    Command,
    Erase,
    ReportBanner,
    ReportSpotted,
    ReportVerdict,
    RunCheck,
)
from carl_kiosk.core.counters import Counters
from carl_kiosk.core.facts import Check, Fact, Outcome, Spot, Verdict
from carl_kiosk.core.ledger import Ledger
from carl_kiosk.core.policy import Policy, Ruling
from carl_kiosk.core.scene import Banner, BannerKind, Scene
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.vetoes import Showing, Vetoes
from carl_kiosk.core.wording import Catalogues, Phrase

_DROPPED = Verdict(Outcome.DROPPED, engine=None)
#: More than anything else holds on to.
_REMEMBERED = 1000
_MARKED_WRONG = Banner(0, BannerKind.REPLY, Phrase("That one has been marked wrong."))


@dataclass(frozen=True, slots=True)
class _Published:
    """A recent verdict: its id, the numbers of its fact and its utterance, and no words."""

    check: int
    fact: int
    utterance: int
    known_by: frozenset[str]

    def is_among(self, wrong: frozenset[str]) -> bool:
        return not self.known_by.isdisjoint(wrong)


class CheckQueue:
    def __init__(
        self, policy: Policy, counters: Counters, vetoes: Vetoes, catalogues: Catalogues
    ) -> None:
        self._policy = policy
        self._catalogues = catalogues
        self.ledger = Ledger(policy, counters)
        self.vetoes = vetoes
        self.banners = Banners(policy.limits.repeat_seconds, policy.limits.linger_seconds)
        #: The check that the workers were last told to run, until it ends or is cancelled.
        self.running: Check | None = None
        #: Verdicts and replies that no check made are numbered among those that one did.
        self._ids = counters.checks
        self._published: deque[_Published] = deque(maxlen=_REMEMBERED)

    def adopt(self, newer: "CheckQueue") -> None:
        """Take the settings that another was made with."""
        self._policy = self.ledger.policy = newer._policy
        self._catalogues, self.vetoes = newer._catalogues, newer.vetoes

    def veto(self, vetoes: Vetoes) -> None:
        """Take down whatever they say is wrong."""
        self.vetoes = vetoes
        wrong = frozenset(each.check for each in self._published if each.is_among(vetoes.wrong))
        self.banners.erase(wrong)
        self._policy.retract(wrong)

    def is_wrong(self, banner: Banner) -> bool:
        wrong = self.vetoes.wrong
        return any(each.check == banner.origin and each.is_among(wrong) for each in self._published)

    def note(self, spots: Iterable[Spot], now: float) -> Iterator[Command]:
        for spot in filter(self._policy.admits, spots):
            if not self.vetoes.blocks(spot) and (fact := self.ledger.note(spot, now)):
                yield ReportSpotted(replace(fact, context=()))
                if excuse := self._policy.excuse(fact):
                    self.ledger.settle(fact.number)
                    yield from self._cancel_unwanted()
                    yield from self._publish(fact, excuse, next(self._ids), now)

    def show(self, banner: Banner, utterance: Utterance | None, now: float) -> ReportBanner:
        """Put up a reply that rests on no fact."""
        if banner.repeats and self.is_wrong(banner):
            banner = _MARKED_WRONG
        banner = replace(banner, check=next(self._ids), is_asked=utterance is not None)
        banner = self._translated(banner, utterance)
        self.banners.finish(banner, now, insist=True)
        return ReportBanner(None, banner, utterance)

    def draft(self, check_id: int, text: str, now: float) -> None:
        if check := self._current(check_id):
            is_allowed = not self.vetoes.may_forbid(check.fact)
            if is_allowed and (banner := self._policy.draft(check.fact, text, now)):
                self.banners.draft(
                    replace(banner, check=check.id, is_asked=check.fact.is_asked), now
                )
            else:
                self.banners.hold(text)

    def conclude(self, check_id: int, verdict: Verdict, now: float) -> Iterator[Command]:
        check = self._current(check_id)
        if check is None:
            return
        self.running = None
        ruling = self._rule(check.fact, verdict, now)
        if ruling.banner and self.vetoes.silences(check.fact, ruling.banner):
            ruling = Ruling.withheld(verdict, Outcome.SKIP, "it holds a blocked word")
        finding = None if verdict.outcome is Outcome.ERROR else ruling.verdict.text or None
        fact = self.ledger.settle(check.fact.number, finding)
        if ruling.banner is None:
            self.banners.withdraw()
        yield from self._publish(fact, ruling, check.id, now)

    def advance(self, now: float) -> Generator[Command, None, bool]:
        """Let go of what is no longer wanted, and start the next check.

        Returns whether a fact was lost because Carl was too slow.
        """
        stale = self.ledger.drop_stale(now)
        yield from self._drop(stale, "it went stale", now)
        yield from self._drop(self.ledger.drop_overtaken(now), "the talk moved on", now)
        yield from self._cancel_unwanted()
        if check := self.ledger.begin(now):
            self.running = check
            yield RunCheck(check)
        excess = self.ledger.drop_excess()
        yield from self._drop(excess, "the queue was full", now)
        # One that the policy was holding back was not waiting for Carl.
        return any(self._policy.next_up([fact], now) for fact in (*stale, *excess))

    def erase(self, checks: frozenset[int]) -> Erase:
        """Forget what these checks settled, and say what everyone else must forget."""
        gone = [each for each in self._published if each.check in checks]
        self.ledger.erase([each.fact for each in gone])
        self.banners.erase(checks)
        return Erase(checks=checks, utterances=frozenset(each.utterance for each in gone))

    def clear(self) -> Iterator[Command]:
        for fact in self.ledger.clear():
            yield ReportVerdict(fact, _DROPPED, "the talk was cleared")
        yield from self._cancel_unwanted()
        self.banners.clear()

    def dress(self, scene: Scene, now: float, placeholder: Banner | None) -> Scene:
        front = self._translated(placeholder, None) if placeholder else self._placeholder()
        scene = self.banners.dress(scene, now, front)
        scene = self._policy.dress(scene, self.ledger.open_facts, now)
        turns = [t for t in scene.timeline if not (t.type and self.vetoes.is_wrong(t.text))]
        return replace(scene, timeline=tuple(turns))

    def _rule(self, fact: Fact, verdict: Verdict, now: float) -> Ruling:
        if verdict.outcome is Outcome.ERROR or not self.vetoes.forbids(Showing.of(fact, verdict)):
            return self._policy.rule(fact, verdict, now)
        reasons = ("The owner has marked this banner wrong.",)
        verdict = Verdict(Outcome.UNVERIFIABLE, engine=verdict.engine, reasons=reasons)
        # A refusal on a delicate subject comes first.
        if not (ruling := self._policy.rule(fact, verdict, now)).may_keep:
            return ruling
        return Ruling(verdict, _MARKED_WRONG if fact.is_asked else None, "it was marked wrong")

    def _placeholder(self) -> Banner | None:
        """Whoever asked sees that Carl has heard, until their own reply begins to stream."""
        drafted = self.running.fact if self.running and self.banners.has_draft else None
        if drafted and self._policy.placeholder(drafted):
            return None
        for fact in self.ledger.open_facts:
            if banner := self._policy.placeholder(fact):
                return self._translated(banner, fact.utterance)
        return None

    def _translated(self, banner: Banner, asked: Utterance | None) -> Banner:
        """Carl's own words go into the language of whoever asked, or else into the table's."""
        catalogue = self._catalogues.for_speaker(asked.language if asked else None)
        return replace(banner, text=catalogue.say(banner.text))

    def _drop(self, facts: list[Fact], reason: str, now: float) -> Iterator[Command]:
        for fact in facts:
            ruling = replace(self._policy.rule(fact, _DROPPED, now), reason=reason)
            yield from self._publish(fact, ruling, next(self._ids), now)

    def _publish(self, fact: Fact, ruling: Ruling, check_id: int, now: float) -> Iterator[Command]:
        report = ReportVerdict(fact, ruling.verdict, may_keep=ruling.may_keep, check=check_id)
        states_a_fact = ruling.banner and not ruling.banner.is_set_phrase
        known_by = Showing.of(fact, ruling.verdict).known_by if states_a_fact else frozenset()
        self._published.append(_Published(check_id, fact.number, fact.utterance.number, known_by))
        if ruling.banner is None:
            yield replace(report, reason=ruling.reason)
            return
        banner = replace(ruling.banner, check=check_id, is_asked=fact.is_asked)
        banner = self._translated(banner, fact.utterance if fact.is_asked else None)
        if self.banners.finish(banner, now, insist=fact.is_asked):
            yield report
            yield ReportBanner(fact, banner, fact.utterance, self._policy.quotation(fact))
        else:
            yield replace(report, reason="it has just been shown")

    def _cancel_unwanted(self) -> Iterator[Command]:
        if self.running and self.running is not self.ledger.in_flight:
            yield CancelCheck(self.running)
            self.running = None
            self.banners.withdraw()

    def _current(self, check_id: int) -> Check | None:
        check = self.ledger.in_flight
        return check if check and check.id == check_id else None
