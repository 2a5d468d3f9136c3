"""What people's hands ask of Carl: the button, a finger on the screen, the keys and the phone."""

import math
from collections.abc import Iterator
from dataclasses import replace

from carl_kiosk.core import events
from carl_kiosk.core.commands import Command, Invite, PowerOff
from carl_kiosk.core.gestures import Gesture, Gestures
from carl_kiosk.core.policy import Forgetting
from carl_kiosk.core.scene import Choice, Invitation, Scene
from carl_kiosk.core.speaking import Speaking
from carl_kiosk.core.switch import Switch

_MENU_SECONDS = 15.0
#: Some people tap everything twice, and the second tap must not undo what they chose.
_SETTLING_SECONDS = 0.5


class Controls:
    def __init__(self, switch: Switch, speaking: Speaking, *, is_appliance: bool) -> None:
        self._switch = switch
        # On a desktop, one stray click would end whatever else is open.
        can_shut_down = is_appliance and math.isfinite(switch.timers.power_off_seconds)
        self._menu = tuple(each for each in Choice if can_shut_down or each is not Choice.SHUT_DOWN)
        self.speaking = speaking
        self._button = Gestures(switch.timers.power_off_seconds)
        # A plate can lie on a screen, so no hold there switches the power off.
        self._finger = Gestures(math.inf)
        self._touched: Choice | None = None
        self._invitation: Invitation | None = None
        self._invited_until = self._menu_until = self._chosen_at = -math.inf
        self._powering_off = False

    def dress(self, scene: Scene, now: float) -> Scene:
        return replace(
            scene,
            countdown=0 if self._powering_off else self._button.countdown(now),
            invitation=self._invitation if now < self._invited_until else None,
            menu=self._menu if now < self._menu_until else (),
        )

    def due(self, now: float) -> Iterator[Command | Forgetting]:
        yield from self._obey(self._button.tick(now), now)
        yield from self._obey_finger(self._finger.tick(now), now)

    def react(self, event: events.Event, now: float) -> Iterator[Command | Forgetting]:  # noqa: C901
        match event:
            case events.Pressed():
                yield from self._obey(self._button.tap(now), now)
            case events.ButtonDown():
                self._button.down(now)
                self._switch.wake(now)
            case events.ButtonUp():
                yield from self._obey(self._button.up(now), now)
            case events.Touched(choice) if now < self._menu_until:
                self._touched, self._menu_until = choice or Choice.CANCEL, now + _MENU_SECONDS
            case events.Touched() if now > self._chosen_at + _SETTLING_SECONDS:
                self._touched = None
                self._finger.down(now)
                self._switch.wake(now)
            case events.Lifted(choice) if self._touched:
                is_meant = choice is self._touched and now < self._menu_until
                yield from self._choose(choice if is_meant else None, now)
            case events.Lifted():
                yield from self._obey_finger(self._finger.up(now), now)
            case events.PairingWanted():
                yield from self._obey(Gesture.SHORT_HOLD, now)
            case events.Invited(invitation, seconds):
                self._invitation, self._invited_until = invitation, now + seconds
                self._switch.wake(now)
            case events.Listen(on) if not self._powering_off:
                self._switch.turn(on, now)
            case events.Quit():
                self._switch.turn(False, now)
            case events.StayedOn():
                self._powering_off = False

    def _obey_finger(self, gesture: Gesture | None, now: float) -> Iterator[Command | Forgetting]:
        if gesture is Gesture.SHORT_HOLD:
            self._menu_until = now + _MENU_SECONDS
        else:
            yield from self._obey(gesture, now)

    def _choose(self, choice: Choice | None, now: float) -> Iterator[Command | Forgetting]:
        self._touched, self._menu_until, self._chosen_at = None, now, now
        if choice is Choice.PAIR:
            yield from self._obey(Gesture.SHORT_HOLD, now)
        elif choice is Choice.SHUT_DOWN:
            yield from self._obey(Gesture.LONG_HOLD, now)

    def _put_away(self, now: float) -> bool:
        """Whether there was a code or a menu on the screen."""
        was_shown = now < max(self._invited_until, self._menu_until)
        self._invited_until = self._menu_until = now
        return was_shown

    def _obey(self, gesture: Gesture | None, now: float) -> Iterator[Command | Forgetting]:
        match None if self._powering_off else gesture:
            case Gesture.TAP if self.speaking.hush() or self._put_away(now):
                # It counts as a tap, for a second may follow, and switches nothing.
                self._switch.tap(now)
                self._switch.undo_tap(now)
            case Gesture.TAP:
                self._switch.tap(now)
            case Gesture.DOUBLE_TAP:
                # The first tap was obeyed at once, since the screen must not wait for a second.
                self._switch.undo_tap(now)
                yield Forgetting()
            case Gesture.SHORT_HOLD:
                self._menu_until = now
                yield Invite()
            case Gesture.LONG_HOLD:
                self._powering_off = True
                self._switch.turn(False, now)
                yield PowerOff()
