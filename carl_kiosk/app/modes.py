"""The policy, voices and timers that the settings give."""

import math

from carl_kiosk.audio.speakers import Voice
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.policy import Policy
from carl_kiosk.core.switch import Timers
from carl_kiosk.modes.registry import mode_of


def policy(settings: Settings, *, live: bool) -> Policy:
    return mode_of(settings).policy(settings, live=live)


def voices(settings: Settings, inputs: int = 1) -> list[Voice]:
    """Those who are heard apart, on two channels. With none, everyone is heard together."""
    named = mode_of(settings).voices
    return [Voice(*each) for each in enumerate(named(settings, inputs))] if named else []


def timers(settings: Settings) -> Timers:
    return Timers(
        silence_seconds=60 * settings.carl.pause_after_minutes or math.inf,
        sitting_seconds=60 * settings.carl.sitting_minutes or math.inf,
        sleep_seconds=60 * settings.screen.sleep_after_minutes or math.inf,
        power_off_seconds=settings.button.power_off_seconds or math.inf,
    )
