"""The way of an utterance: past the gate, and on to wherever the policy sends it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from carl_kiosk.core import events
from carl_kiosk.core.check_queue import CheckQueue
from carl_kiosk.core.commands import Command, ReportHeard, ReportVerdict
from carl_kiosk.core.conversation import Conversation
from carl_kiosk.core.counters import Counters
from carl_kiosk.core.gate_queue import GateQueue
from carl_kiosk.core.policy import Forgetting, Policy, ToCheck, ToScreen, ToSpotter
from carl_kiosk.core.scene import Banner
from carl_kiosk.core.talk import Utterance
from carl_kiosk.core.wording import Phrase

TOO_SLOW = events.Faulted("pace", Phrase("Carl ran out of time, and left something unchecked."))


@dataclass(frozen=True, slots=True)
class SetReply:
    """A banner that needs no check."""

    banner: Banner
    to: Utterance
    quotation: str | None
    pause: bool


#: A command, or something that reaches beyond the talk, and is for the flow to do.
Step = Command | Forgetting | SetReply | events.Faulted


class Router:
    def __init__(self, policy: Policy, checks: CheckQueue, counters: Counters) -> None:
        self.policy = policy
        self._checks = checks
        self._unjudged = GateQueue()
        self._conversation = Conversation(counters, policy.limits.unspotted)

    @property
    def is_idle(self) -> bool:
        return self._unjudged.is_empty and self._conversation.is_spotted

    @property
    def requests_out(self) -> tuple[Command | None, ...]:
        return self._unjudged.out, self._conversation.out

    def clear(self) -> None:
        self._unjudged.clear()
        self._conversation.clear()
        self.policy.clear()

    def forget_context(self) -> None:
        self._conversation.forget_context()

    def add(self, utterance: Utterance) -> None:
        self._unjudged.add(self._conversation.numbered(utterance))

    def add_order(self, order: Utterance, now: float) -> Iterator[Step]:
        """One that is known to be an order does not wait for the gate."""
        return self._route(self._conversation.numbered(order), now)

    def observe(self, command: Command, now: float) -> None:
        self.policy.observe(command, now)
        if isinstance(command, ReportVerdict) and not command.may_keep:
            self._conversation.withhold(command.fact.utterance)

    def due(self, now: float) -> Iterator[Command]:
        if self._unjudged.is_due:
            context = self._conversation.so_far(self._checks.ledger.facts)
            yield self._unjudged.request(replace(context, call=self.policy.call(now)))
        if request := self._conversation.request(self._checks.ledger.facts):
            yield request

    def react(self, event: events.Event, now: float) -> Iterator[Step]:
        match event:
            case events.Judged(request, judgement):
                if judged := self._unjudged.accept(request, judgement):
                    yield from self._route(judged, now)
            case events.Spotted(request, spots) if self._conversation.accept(request):
                yield from self._checks.note(spots, now)
            case events.Drafted(check, text):
                self._checks.draft(check, text, now)
            case events.Checked(check, verdict):
                yield from self._checks.conclude(check, verdict, now)

    def _route(self, utterance: Utterance, now: float) -> Iterator[Step]:
        route = self.policy.route(utterance, now)
        is_private = isinstance(route, Forgetting) or (
            isinstance(route, ToScreen) and route.is_private
        )
        if self._unjudged.is_called_off(utterance) and not is_private:
            return
        may_keep = not is_private and self.policy.keeps(utterance)
        yield ReportHeard(utterance, may_keep, is_private)
        if not (may_keep or isinstance(route, ToSpotter)):
            self._conversation.withhold(utterance)
        match route:
            case ToSpotter():
                if self._conversation.is_full:
                    yield TOO_SLOW
                self._conversation.add(route.utterance)
            case ToCheck(spot):
                self._conversation.add_context(spot.utterance)
                yield from self._checks.note([spot], now)
            case ToScreen(banner, pause):
                quotation = utterance.text if may_keep and self.policy.quotes else None
                yield SetReply(banner, utterance, quotation, pause)
            case Forgetting():
                yield route
            case None:
                self._conversation.add_context(utterance)
