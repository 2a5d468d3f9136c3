"""What a finger on the one button, or on the screen, means."""

import math
from enum import Enum, auto

#: A longer press is a hold.
_TAP_SECONDS = 1.0
_DOUBLE_TAP_SECONDS = 0.45
_COUNTDOWN_AFTER_SECONDS = 2.0


class Gesture(Enum):
    TAP = auto()
    DOUBLE_TAP = auto()
    SHORT_HOLD = auto()
    LONG_HOLD = auto()


class Gestures:
    def __init__(self, long_hold_seconds: float) -> None:
        self._long_hold_seconds = long_hold_seconds
        self._down_at: float | None = None
        self._is_hold = False
        self._tapped_at = -math.inf

    def tap(self, now: float) -> Gesture:
        is_second = now - self._tapped_at < _DOUBLE_TAP_SECONDS
        self._tapped_at = -math.inf if is_second else now
        return Gesture.DOUBLE_TAP if is_second else Gesture.TAP

    def down(self, now: float) -> None:
        self._down_at, self._is_hold = now, False

    def up(self, now: float) -> Gesture | None:
        """A tap is known only now: until the button comes up, it may be the start of a hold."""
        down_at, self._down_at = self._down_at, None
        if down_at is None or self._is_hold:
            return None
        # A hold may end before any tick has noticed it.
        return self.tap(now) if now - down_at < _TAP_SECONDS else Gesture.SHORT_HOLD

    def tick(self, now: float) -> Gesture | None:
        held = self._held_seconds(now)
        if held >= self._long_hold_seconds:
            self._down_at = None
            return Gesture.LONG_HOLD
        if held >= _TAP_SECONDS and not self._is_hold:
            self._is_hold = True
            return Gesture.SHORT_HOLD
        return None

    def countdown(self, now: float) -> int | None:
        """The whole seconds until a hold is a long one, once it is plainly heading there."""
        held = self._held_seconds(now)
        if held < _COUNTDOWN_AFTER_SECONDS or math.isinf(self._long_hold_seconds):
            return None
        return max(1, math.ceil(self._long_hold_seconds - held))

    def _held_seconds(self, now: float) -> float:
        return 0.0 if self._down_at is None else now - self._down_at
