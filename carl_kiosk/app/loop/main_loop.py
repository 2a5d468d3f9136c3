"""The main loop: take events, let the flow decide, carry that out, draw."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from carl_kiosk.app.loop import journal
from carl_kiosk.app.loop.worker_startup import Worker
from carl_kiosk.appliance.systemd import Watchdog
from carl_kiosk.core.commands import Command, Output, ReportBanner
from carl_kiosk.core.events import (
    Event,
    Faulted,
    Impact,
    Indicating,
    InputEnded,
    Mended,
    Quit,
    Ready,
    Reload,
)
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.scene import Scene
from carl_kiosk.screen import Screen
from carl_kiosk.web.bridge import Bridge

#: Keys and taps cannot wake the loop, so it looks for them this often.
_IDLE_SECONDS = 0.08
_FRAME_SECONDS = 1 / 30
#: With no news and nothing timed on screen, the flow is told the time only this often.
_RESTING_SECONDS = 0.3


@dataclass(frozen=True, slots=True)
class Ending:
    #: Whether the loop ended only because the settings changed.
    to_reload: bool
    was_listening: bool


class Kiosk:
    def __init__(
        self,
        flow: Flow,
        screen: Screen,
        bridge: Bridge,
        workers: Sequence[Worker],
        outputs: Sequence[Output],
    ) -> None:
        self._flow = flow
        self._screen = screen
        self._bridge = bridge
        self._workers = workers
        self._outputs = outputs
        self._quitting = self._reloading = self._input_ended = False
        #: Unknown at first, since the flow may have had another screen.
        self._screen_trouble: str | None = ""
        #: For the banners on screen, by check, when their first pixels were drawn.
        self._first_drawn: dict[int, float] = {}

    def run(
        self, stop: threading.Event, *, linger: bool, goes_on: Callable[[], bool] = bool
    ) -> Ending:
        """With `linger`, the end of a recording waits for its last banner to be read.

        When the settings change, `goes_on` says whether the flow is to be left in its sitting.
        """
        watchdog = Watchdog()
        scene = self._turn([])
        while not (stop.is_set() or self._reloading or self._is_over(linger)):
            watchdog.feed()
            scene = self._turn(self._await_news(scene))
        ending = Ending(self._reloading and not self._quitting, self._flow.is_on)
        if stop.is_set() or not (ending.to_reload and goes_on()):
            self._turn([Quit()])
            self._bridge.scene = Scene()
        return ending

    def _await_news(self, scene: Scene) -> list[Event]:
        """What has happened. Nothing, if the scene is due to be looked at again first."""
        if self._screen.moving or scene.opacity < 1:
            return self._news(_FRAME_SECONDS)
        is_timed = scene.banner or scene.countdown is not None
        due = time.monotonic() + (0 if is_timed else _RESTING_SECONDS)
        while not (events := self._news(_IDLE_SECONDS)) and time.monotonic() < due:
            pass
        return events

    def _news(self, wait_seconds: float) -> list[Event]:
        events = self._bridge.inbox.take(wait_seconds)
        return [*self._screen_news(), *events, *self._screen.inputs()]

    def _screen_news(self) -> list[Event]:
        before, trouble = self._screen_trouble, self._screen.trouble
        self._screen_trouble = trouble
        if trouble == before:
            return []
        news = Faulted("screen", trouble, Impact.BLOCKING) if trouble else Mended("screen")
        return [Indicating("screen", works=not trouble), news]

    def _is_over(self, linger: bool) -> bool:
        if self._input_ended and self._flow.is_settled:
            self._quitting |= not linger or self._flow.is_read(time.monotonic())
        return self._quitting

    def _turn(self, events: Sequence[Event]) -> Scene:
        now = time.monotonic()
        if Ready() in events:
            # New workers take up what the last ones left.
            for order in self._flow.standing_orders:
                self._give(order)
        commands = [command for event in events for command in self._flow.handle(event, now)]
        commands += self._flow.tick(now)
        self._quitting |= Quit() in events
        self._reloading |= Reload() in events
        self._input_ended |= InputEnded() in events
        for command in commands:
            journal.record(command)
            self._give(command)
        scene = self._bridge.scene = self._flow.scene(now)
        self._draw(scene, now)
        for command in commands:
            latency_s = self._latency(command)
            for output in self._outputs:
                output(command, latency_s)
        return scene

    def _give(self, command: Command) -> None:
        for worker in self._workers:
            worker.obey(command)

    def _draw(self, scene: Scene, now: float) -> None:
        self._screen.show(scene, now)
        drawn_at = time.monotonic()
        checks = [banner.check for banner in (scene.banner, scene.unread) if banner]
        self._first_drawn = {check: self._first_drawn.get(check, drawn_at) for check in checks}

    def _latency(self, command: Command) -> float | None:
        match command:
            case ReportBanner(_, banner, said) if said and said.ended_at is not None:
                return self._first_drawn.get(banner.check, time.monotonic()) - said.ended_at
        return None
