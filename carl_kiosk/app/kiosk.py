"""Wiring for `carl run` and `carl demo`."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import partial

from carl_kiosk.app import changes, devices, inputs, modes
from carl_kiosk.app.engines import Engines
from carl_kiosk.app.first_frame import Screens
from carl_kiosk.app.last_good import ENGINES, INPUTS, LastGood
from carl_kiosk.app.loop import watches
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.listener import Listener
from carl_kiosk.app.loop.main_loop import Kiosk
from carl_kiosk.app.loop.power import Power
from carl_kiosk.app.loop.voice import Voice
from carl_kiosk.app.loop.watches import Part, stamp
from carl_kiosk.app.loop.welcome import Welcome
from carl_kiosk.app.loop.worker_startup import Worker, WorkerStartup
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.app.privacy import privacy_line
from carl_kiosk.appliance import systemd
from carl_kiosk.audio.echo_guard import EchoGuard
from carl_kiosk.audio.floor import Survey
from carl_kiosk.audio.speakers import Speakers
from carl_kiosk.audio.tap import Tap, Tapped
from carl_kiosk.config.catalogues import catalogues
from carl_kiosk.config.keeping import kept
from carl_kiosk.config.saved import Saved
from carl_kiosk.config.settings import ROOM_PREFIX, History, Keep, Settings
from carl_kiosk.config.vetoes import read_vetoes
from carl_kiosk.core.commands import Output
from carl_kiosk.core.counters import Counters
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import BUTTON, Faulted, Impact, Waiting
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.guide import Guide
from carl_kiosk.core.scene import State
from carl_kiosk.core.speaking import Speaking
from carl_kiosk.core.wording import Phrase
from carl_kiosk.history.recorder import Recorder
from carl_kiosk.models.catalog import Model
from carl_kiosk.modes.registry import mode_of
from carl_kiosk.providers.gemini import billing
from carl_kiosk.screen.headless import Headless, has_keyboard
from carl_kiosk.web.bridge import Bridge
from carl_kiosk.web.page import Page

log = logging.getLogger(__name__)

#: A change of billing waits at least this long for the screen to be clear, and at most this long.
_SOONEST_SECONDS, _LATEST_SECONDS = 3.0, 30.0
_NOTICE_SECONDS = 30.0
_JOIN_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Launch:
    """What the command line asked for."""

    #: Microphones, recordings or a room, by name. With none, the settings choose.
    heard: Sequence[str]
    listen: bool
    output: Output
    #: Says something to the person at the terminal.
    tell: Callable[[str], None]
    #: The settings as they would be with these saved. Raises Mistake.
    settle: Callable[[Saved], Settings]
    last_good: LastGood
    #: Called with the settings each time that they change.
    changed: Callable[[Settings], None]
    #: A demo keeps no history, and serves no page.
    is_demo: bool = False


class Live:
    """The kiosk. New settings bring new workers, on the models and the sitting that can be kept."""

    def __init__(self, settings: Settings, screens: Screens, launch: Launch) -> None:
        self._inbox = Inbox()
        self._bridge = Bridge(settings, self._inbox)
        self._screens = screens
        self._launch = launch
        self._speakers = self._opened()
        self._tap = Tap()
        self._from_file = any(map(inputs.is_file, launch.heard))
        self._listen = launch.listen or self._from_file
        self._headless = isinstance(screens.current, Headless)
        self._bridge.is_headless, self._bridge.try_out = self._headless, changes.try_out
        self._bridge.room = self._tap, lambda: Survey(devices.detector(self._bridge.settings))
        self._counters = Counters()
        #: What the last settings left, and the next settings if the sitting is to go on with them.
        self._flow: Flow | None = None
        self._models: dict[Model, object] = {}
        self._sequel: Settings | None = None
        self._recorder: Recorder | None = None
        self._stamp = stamp(settings.state_dir)
        self._quit = threading.Event()

    def run(self, reload: Callable[[], Settings]) -> None:
        """Until it is told to quit, or its recording ends."""
        if self._headless and not self._listen and has_keyboard():
            self._launch.tell("Press Enter to start and stop listening.")
        with ExitStack() as stack:
            for number in (signal.SIGINT, signal.SIGTERM):
                stack.callback(signal.signal, number, signal.signal(number, self._on_signal))
            outputs = [self._launch.output]
            if not self._launch.is_demo:
                page = Page(self._bridge, self._launch.settle, privacy_line)
                outputs.append(stack.enter_context(closing(page)))
                stack.callback(self._close_recorder)
            while self._serve(self._bridge.settings, outputs):
                self._adopt(reload)

    def _on_signal(self, *_: object) -> None:
        self._quit.set()

    def _adopt(self, reload: Callable[[], Settings]) -> None:
        before = self._bridge.settings
        if not self._sequel:
            self._stamp = stamp(before.state_dir)
        settings = self._bridge.settings = self._sequel or reload()
        self._launch.changed(settings)
        log.info("the settings have changed")
        self._screens.fit(settings)
        self._speakers = self._reopened()
        lasting = changes.lasting_models(before, settings)
        self._models = {model: self._models[model] for model in lasting & self._models.keys()}

    def _goes_on(self) -> bool:
        before = self._bridge.settings
        self._stamp = stamp(before.state_dir)
        with suppress(Mistake):
            after = self._launch.last_good.settings()
            if self._bridge.scene.state is not State.STARTING:
                self._sequel = after if changes.sitting_goes_on(before, after) else None
        return self._sequel is not None

    def _opened(self) -> Speakers:
        named, last_good = self._launch.heard, self._launch.last_good
        while True:
            settings = self._bridge.settings
            try:
                return inputs.speakers(named, settings, modes.voices(settings, len(named)))
            except (Fault, Mistake) as failure:
                if named or not last_good.retreat(failure, INPUTS):
                    raise
            self._bridge.settings = last_good.settings()

    def _reopened(self) -> Speakers:
        """A recording goes on from where it was."""
        if self._from_file:
            return self._speakers
        try:
            return self._opened()
        except (Fault, Mistake) as failure:
            if not self._launch.heard:
                raise
            # What the command line named was good when Carl started, and may only be unplugged.
            log.warning("the input stays as it was: %s", failure)
            return self._speakers

    def _serve(self, settings: Settings, outputs: list[Output]) -> bool:
        """Run on these settings. True if they have changed, and Carl is to go on."""
        welcome = Welcome(settings.state_dir)
        flow = self._flow = self._carried_over(self._new_flow(settings, welcome))
        self._bridge.input_trouble = self._speakers.trouble
        self._bridge.reloads += 1
        # Whatever these workers say as they are stopped is not for the ones that follow.
        inbox = self._inbox.branch()
        with ExitStack() as stack:
            workers: list[Worker] = [Power(inbox), stack.enter_context(closing(welcome))]
            parts = devices.parts(settings, self._speakers)
            if button := devices.button(settings, self._inbox):
                workers.append(stack.enter_context(closing(button)))
                parts.append(Part(BUTTON, button.trouble, Impact.WORKED_AROUND))
            health = inbox.spawn("health", partial(watches.watch_health, parts, inbox))
            # It must not open the button again once that is closed.
            stack.callback(health.join, _JOIN_SECONDS)
            stack.enter_context(closing(billing.BillingWatch(settings, inbox.spawn)))
            are_outdated = _Outdating(settings, self._stamp, self._bridge).is_due
            inbox.spawn("settings", partial(watches.watch_settings, are_outdated, inbox))
            if not (self._headless or self._from_file):
                inbox.spawn("tip", partial(watches.watch_encyclopedia, settings, inbox))
            workers += self._build_workers(settings, inbox, stack)
            if not self._launch.is_demo:
                outputs = [*outputs, self._recording(settings, self._inbox)]
            stack.callback(inbox.close)
            kiosk = Kiosk(flow, self._screens.current, self._bridge, workers, outputs)
            ending = kiosk.run(self._quit, linger=not self._headless, goes_on=self._goes_on)
        self._listen = ending.was_listening
        return ending.to_reload and bool(self._sequel or not self._quit.is_set())

    def _carried_over(self, flow: Flow) -> Flow:
        """The flow that is to run: the last one, if its sitting goes on."""
        sequel, self._sequel = self._sequel, None
        if self._flow and sequel:
            self._flow.adopt(flow)
            return self._flow
        if self._flow:
            flow.inherit(self._flow)
        self._inbox = self._bridge.inbox = Inbox()
        return flow

    def _recording(self, settings: Settings, inbox: Inbox) -> Recorder:
        """It outlasts the settings, since it may hold entries for a store that is down."""
        if self._recorder:
            self._recorder.adopt(settings, inbox.post)
        else:
            self._recorder = Recorder(settings, inbox.post)
        return self._recorder

    def _close_recorder(self) -> None:
        if self._recorder:
            self._recorder.close()

    def _new_flow(self, settings: Settings, welcome: Welcome) -> Flow:
        if self._launch.is_demo:
            settings = replace(settings, history=History(keep=Keep.NOTHING))
        teaches = not (self._headless or self._from_file or welcome.is_over)
        languages = catalogues(settings.carl.languages)
        return Flow(
            modes.policy(settings, live=True),
            modes.timers(settings),
            Guide(privacy_line(settings), welcome=teaches),
            listen=self._listen,
            captions=settings.screen.captions,
            transcribing=kept(settings) is Keep.TRANSCRIPT,
            has_history=not self._launch.is_demo,
            has_button=settings.button.pin is not None,
            is_appliance=systemd.is_appliance() and not self._launch.is_demo,
            vetoes=read_vetoes(settings.state_dir),
            counters=self._counters,
            catalogues=languages,
            speaking=Speaking(settings.voice.speak, settings.carl.name, languages),
        )

    def _build_workers(self, settings: Settings, inbox: Inbox, stack: ExitStack) -> list[Worker]:
        engines = Engines(settings, partial(_announce, self._launch.tell, inbox), inbox.post)
        stack.callback(engines.close)
        engines.local.loaded = self._models
        # A copy, since a model that is still loading may not be wanted any more.
        stack.callback(lambda: setattr(self, "_models", self._models.copy()))
        self._bridge.agent_pool = engines.agent_pool
        stack.callback(setattr, self._bridge, "agent_pool", None)
        if systemd.is_service():
            inbox.spawn("standbys", engines.mend_standbys)
        # At a terminal a mistake ends the command. A service has only its screen to say it on.
        endured = (Fault, Mistake) if systemd.is_service() else (Fault,)
        guard = EchoGuard(self._speakers) if self._speaks(settings) else None
        heard = Tapped(guard or self._speakers, self._tap)
        startup = WorkerStartup(
            partial(_start_workers, settings, engines, heard, inbox),
            inbox,
            endures=() if self._from_file else endured,
            retreat=partial(self._launch.last_good.retreat, suspects=ENGINES),
            started=partial(self._started, inbox),
        )
        workers: list[Worker] = [stack.enter_context(closing(startup)), engines]
        if guard:
            voice = Voice(settings, engines.local, guard, inbox, startup.is_done)
            workers.append(stack.enter_context(closing(voice)))
        return workers

    def _started(self, inbox: Inbox) -> None:
        # The installer keeps a new release only once it has said this.
        systemd.notify("STATUS=Ready")
        self._launch.last_good.started()
        if notice := self._launch.last_good.notice:
            inbox.post(notice)

    def _speaks(self, settings: Settings) -> bool:
        """Only to a table that is in the room."""
        named = self._launch.heard or [settings.audio.device or ""]
        is_remote = self._from_file or named[0].startswith(ROOM_PREFIX)
        return settings.voice.is_on and mode_of(settings).takes_requests and not is_remote


class _Outdating:
    """Settings are out of date once others are saved, or the key's billing is found to differ.

    A reload clears the screen, so it lets the check that found the key to be free be read.
    No talk is sent meanwhile: each request looks at the finding for itself.
    """

    def __init__(self, settings: Settings, since: object, bridge: Bridge) -> None:
        self._since = since
        self._settings = settings
        self._bridge = bridge
        self._unchanged_at = time.monotonic()

    def is_due(self) -> bool:
        if stamp(self._settings.state_dir) != self._since:
            return True
        if billing.as_now_known(self._settings).billing is self._settings.billing:
            self._unchanged_at = time.monotonic()
        patience = _LATEST_SECONDS if self._bridge.scene.banner else _SOONEST_SECONDS
        return time.monotonic() - self._unchanged_at > patience


def _announce(tell: Callable[[str], None], inbox: Inbox, step: str) -> None:
    tell(step)
    inbox.post(Waiting(step))


def _start_workers(
    settings: Settings, engines: Engines, speakers: Speakers, inbox: Inbox
) -> list[Worker] | None:
    inbox.post(Waiting(Phrase("Starting the engines.")))
    fault = billing.refresh(settings)
    if billing.as_now_known(settings).billing is not settings.billing:
        return None
    if fault:
        inbox.post(Faulted("billing", str(fault), Impact.WORKED_AROUND, _NOTICE_SECONDS))
    patient = mode_of(settings).is_patient
    return [
        Workers(engines.gate(), engines.spotter(live=True), engines.checker(), inbox),
        Listener(speakers, devices.cutter(settings), engines.hearer(), inbox, patient=patient),
    ]
