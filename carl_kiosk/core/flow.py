"""The one flow, from heard words to banners. Events and the time go in; commands come out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from carl_kiosk.core import events
from carl_kiosk.core.captions import Captions
from carl_kiosk.core.check_queue import CheckQueue
from carl_kiosk.core.commands import (
    Command,
    ConfirmErasure,
    Erase,
    ReportBanner,
    ReportFault,
    RunCheck,
    StartListening,
    StopListening,
)
from carl_kiosk.core.controls import Controls
from carl_kiosk.core.counters import Counters
from carl_kiosk.core.facts import Call
from carl_kiosk.core.forgetting import RECENT_SECONDS, Promise, Promises
from carl_kiosk.core.guide import Guide
from carl_kiosk.core.notices import Notices
from carl_kiosk.core.policy import Forgetting, Policy
from carl_kiosk.core.recap import Recaps
from carl_kiosk.core.routing import TOO_SLOW, Router, SetReply, Step
from carl_kiosk.core.scene import Banner, BannerKind, Leaving, Message, Scene, State
from carl_kiosk.core.speaking import Speaking
from carl_kiosk.core.switch import Switch, Timers
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.core.vetoes import LOST, Vetoes
from carl_kiosk.core.wording import Catalogues, Phrase

_STILL_THERE = Message(Phrase("Still there?"), Phrase("Tap to go on listening."))
_HUSHED = Banner(0, BannerKind.REPLY, Phrase("I have stopped speaking."))
_VETOES_LOST = events.Faulted("vetoes", LOST, events.Impact.BLOCKING)


class Flow:
    def __init__(
        self,
        policy: Policy,
        timers: Timers = Timers(),  # noqa: B008 - it is frozen
        guide: Guide | None = None,
        *,
        listen: bool = False,
        captions: bool = False,
        transcribing: bool = False,
        has_history: bool = False,
        has_button: bool = True,
        is_appliance: bool = False,
        vetoes: Vetoes = Vetoes(),  # noqa: B008
        counters: Counters | None = None,
        catalogues: Catalogues = Catalogues(),  # noqa: B008
        speaking: Speaking | None = None,
    ) -> None:
        """With `listen`, the first sitting starts as soon as the engines are ready.

        With `has_history`, nothing is called forgotten until an `Erased` event says that it is.
        """
        self._switch = Switch(timers, on=listen)
        self._guide = guide or Guide()
        self._captions = Captions() if captions else None
        self._transcribing = transcribing
        self._has_button = has_button
        counters = counters or Counters()
        self._checks = CheckQueue(policy, counters, vetoes, catalogues)
        self._router = Router(policy, self._checks, counters)
        self._catalogue = catalogues.table
        self._speaking = speaking or Speaking()
        self._controls = Controls(self._switch, self._speaking, is_appliance=is_appliance)
        self._recaps = Recaps()
        self._has_history = has_history
        self._promises = Promises(counters.erasures)
        self._erased_at = self._sitting_began = 0.0
        self._notices = Notices()
        self._level = 0
        self._leaving: dict[str, Leaving] = {}
        self.state = State.STARTING
        #: The estimated cost of this sitting, or of the last.
        self.dollars = 0.0

    def adopt(self, newer: "Flow") -> None:
        """Go on with the sitting, on the settings that a flow which never ran was made with."""
        newer.inherit(self)
        self._router.policy, self._catalogue = newer._router.policy, newer._catalogue
        self._checks.adopt(newer._checks)
        self._switch.timers = newer._switch.timers
        self._captions = newer._captions and (self._captions or newer._captions)
        # The voice and the watches are new too, and say for themselves how things stand.
        self._speaking, self._notices, self._guide.tip = newer._speaking, newer._notices, None
        self._controls.speaking = self._speaking

    def inherit(self, earlier: "Flow") -> None:
        """A delicate mood outlasts any change of settings."""
        self._router.policy.inherit(earlier._router.policy)

    @property
    def is_settled(self) -> bool:
        """Whether everything heard has been spotted, and every fact has its verdict."""
        is_checked = self._router.is_idle and self._checks.ledger.is_settled
        return is_checked and self._promises.placeholder is None

    @property
    def is_on(self) -> bool:
        """Whether Carl listens, or will as soon as it can."""
        return self._switch.on

    @property
    def standing_orders(self) -> list[Command]:
        """What the workers were told to do and have not finished, for any that take their place."""
        listening = StartListening() if self.state is State.LISTENING else None
        check = self._checks.running and RunCheck(self._checks.running)
        return [order for order in (listening, *self._router.requests_out, check) if order]

    def is_read(self, now: float) -> bool:
        return self._checks.banners.is_read(now)

    def scene(self, now: float) -> Scene:
        if self._switch.is_asleep(now):
            return Scene(self.state, asleep=True)
        button_works = self._has_button and not self._notices.is_about(events.BUTTON)
        guidance = self._guide.message(self.state, now, button_works=button_works)
        scene = Scene(
            self.state,
            level=self._level if self.state is State.LISTENING else 0,
            leaving=max(self._leaving.values(), default=Leaving.NOTHING),
            transcribing=self._transcribing,
            cents=round(100 * self.dollars) if self.dollars else None,
            button_works=button_works,
            is_deaf=any(map(self._notices.is_about, ("input", "microphone"))),
            message=_STILL_THERE if self._switch.is_running_out(now) else guidance,
            tip=self._guide.tip_between_meals(self.state, now),
            captions=self._captions.lines(now) if self._captions else (),
            recap=self._recaps.recap(now, self._checks.is_wrong),
            catalogue=self._catalogue,
        )
        scene = self._notices.dress(self._controls.dress(scene, now), now)
        return self._checks.dress(scene, now, self._promises.placeholder)

    def handle(self, event: events.Event, now: float) -> list[Command]:
        return [*self._carry_out(self._react(event, now), now), *self.tick(now)]

    def tick(self, now: float) -> list[Command]:
        """Do what has fallen due."""
        return list(self._carry_out(self._due(now), now))

    def change_company(self) -> list[Command]:
        """Begin a conversation that has nothing to do with the last."""
        self._router.policy.reset()
        return self._clear()

    def _clear(self) -> list[Command]:
        """Drop the talk, the facts and the banners."""
        self._router.clear()
        self._take_down_words()
        return list(self._checks.clear())

    def _take_down_words(self) -> None:
        self._guide.clear()
        if self._captions:
            self._captions.clear()

    def _carry_out(self, steps: Iterable[Step], now: float) -> Iterator[Command]:
        for step in steps:
            yield from self._observed(self._take(step, now), now)

    def _take(self, step: Step, now: float) -> Iterator[Command]:
        match step:
            case events.Faulted():
                if self._notices.post(step, now):
                    yield ReportFault(step.text)
            case SetReply(banner, utterance, quotation, pause):
                yield from self._pause(now) if pause else ()
                yield replace(self._checks.show(banner, utterance, now), quotation=quotation)
                if pause:
                    self._speaking.hush()
            case Forgetting(said, everything) if said and not said.may_erase:
                yield ConfirmErasure(said.ticket, everything and self.state is State.LISTENING)
            case Forgetting():
                yield from self._forget(step, now)
            case _:
                yield step

    def _observed(self, commands: Iterable[Command], now: float) -> Iterator[Command]:
        for command in commands:
            self._router.observe(command, now)
            self._recaps.observe(command, now)
            # "Yes?" is not spoken, or Carl would be deaf to the question that follows.
            if isinstance(command, ReportBanner) and not self._awaits_request(command, now):
                self._speaking.consider(command)
            yield command
            if isinstance(command, ReportBanner) and command.fact:
                yield from self._guide.see_banner()

    def _awaits_request(self, report: ReportBanner, now: float) -> bool:
        return report.fact is None and self._router.policy.call(now) is Call.SURE

    def _due(self, now: float) -> Iterator[Step]:
        yield from self._controls.due(now)
        if why := self._switch.lapse(now):
            self._explain("sitting", why, now)
        yield from self._follow_switch(now)
        for overdue in self._promises.overdue(now):
            yield from self._keep_promise(overdue, events.ErasureState.OWED, now)
        if self._checks.vetoes.are_lost and not self._notices.is_about(_VETOES_LOST.part):
            yield _VETOES_LOST
        if (yield from self._checks.advance(now)):
            yield TOO_SLOW
        yield from self._router.due(now)
        yield from self._speaking.due(self._checks.banners.stands, now)

    def _react(self, event: events.Event, now: float) -> Iterator[Step]:  # noqa: C901
        yield from self._controls.react(event, now)
        yield from self._router.react(event, now)
        yield from self._heed_voice(event, now)
        match event:
            case events.Waiting(text) if self.state is State.STARTING:
                self._explain("start", text, now)
            case events.Tip(text):
                self._guide.tip = text
            case events.Ready() if self.state is State.STARTING:
                self._notices.remove("start")
                self._switch.ready(now)
            case events.Indicating(part, works):
                self._switch.indicate(part, works=works)
            case events.Dismissed():
                self._checks.banners.clear()
            case events.Vetoed(vetoes):
                self._checks.veto(vetoes)
                self._notices.remove(_VETOES_LOST.part)
            case events.Forget(seconds, checks):
                yield from self._erase(seconds, now) if seconds else self._erase_facts(checks)
            case events.Erased(request, state):
                yield from self._keep_promise(request, state, now)
            case events.Level(steps):
                self._level = steps
            case events.Sending(stage, leaving):
                self._leaving[stage] = leaving
            case events.Spent(dollars):
                self.dollars += dollars
            case events.Faulted():
                yield event
            case events.Mended(part):
                self._notices.remove(part)

    def _heed_voice(self, event: events.Event, now: float) -> Iterator[Step]:
        """Whatever is heard may be meant for Carl's own voice, which therefore has it first."""
        match event:
            case events.Heard(utterance) if heard := self._speaking.hear(utterance, now):
                yield from self._hear(heard, now)
            case events.Heard(utterance) if utterance.ticket:
                # Whoever typed "stop" is waiting for a reply.
                yield self._checks.show(_HUSHED, utterance, now)
                self._speaking.hush()
            case events.HeardOver(utterance, since) if self.state is State.LISTENING:
                if order := self._speaking.hear_over(utterance, since, now):
                    yield from self._router.add_order(order, now)
            case events.SpeakerFound(found):
                self._speaking.has_speaker = found
            case events.Said(check):
                self._speaking.finish(check, now)

    def _explain(self, part: str, text: str, now: float) -> None:
        """Say why Carl is not listening, though nothing is broken."""
        self._notices.post(events.Faulted(part, text, events.Impact.BLOCKING), now)

    def _follow_switch(self, now: float) -> Iterator[Command]:
        before, self.state = self.state, self._switch.state
        if self.state is State.LISTENING and before is not State.LISTENING:
            self._level, self.dollars, self._sitting_began = 0, 0.0, now
            self._notices.remove("sitting")
            yield StartListening()
            yield from self._guide.start(now)
        elif before is State.LISTENING and self.state is not State.LISTENING:
            # The facts that are dropped belong to the sitting, so they are reported within it.
            yield from self._clear()
            yield StopListening()

    def _hear(self, utterance: Utterance, now: float) -> Iterator[Command]:
        if utterance.audience is Audience.TABLE:
            # Words take a while to be heard, and may arrive after they were to be forgotten.
            is_erased = (utterance.ended_at or now) < self._erased_at
            if self.state is not State.LISTENING or is_erased:
                return
            self._switch.heard(now)
            self._router.policy.hear(utterance, now)
            if self._captions:
                self._captions.hear(utterance, now)
            if not utterance.final:
                return
            yield from self._guide.hear(utterance, now)
        self._switch.wake(now)
        self._router.add(utterance)

    def _pause(self, now: float) -> Iterator[Command]:
        self._switch.turn(False, now)
        yield from self._follow_switch(now)

    def _forget(self, what: Forgetting, now: float) -> Iterator[Command]:
        said = what.said
        is_whole_sitting = what.everything and self.state is State.LISTENING
        # A second more, since the history's clock is read a moment after this one.
        seconds = max(RECENT_SECONDS, now - self._sitting_began + 1 if is_whole_sitting else 0)
        yield from self._pause(now) if what.pause else self._follow_switch(now)
        # The promise outlives the erasure, so it holds none of the words.
        wordless = said and replace(said, text="", doubtful=())
        request = self._promises.make(Promise(wordless, seconds, what.pause, now))
        yield from self._erase(seconds, said.ended_at or now if said else now, request)
        if not self._has_history:
            yield from self._keep_promise(request, events.ErasureState.DONE, now)

    def _keep_promise(
        self, request: int, state: events.ErasureState, now: float
    ) -> Iterator[Command]:
        if promise := self._promises.close(request):
            yield self._checks.show(promise.reply(state), promise.utterance, now)
            # Whoever wants something forgotten does not want that announced.
            self._speaking.hush()

    def _erase(self, seconds: float, until: float, request: int | None = None) -> Iterator[Command]:
        yield from self._clear()
        self._erased_at = max(self._erased_at, until)
        yield Erase(seconds, request=request)

    def _erase_facts(self, checks: frozenset[int]) -> Iterator[Command]:
        if checks:
            # The talk around a fact repeats its words, and is soon replaced.
            self._router.forget_context()
            self._take_down_words()
        yield self._checks.erase(checks)
