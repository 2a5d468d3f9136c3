"""Building the mode's policy from the settings."""

import math
from dataclasses import replace

from carl_kiosk.audio.speakers import Voice
from carl_kiosk.config.emergency import emergency_number
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.policy import Limits, Policy
from carl_kiosk.core.switch import Timers
from carl_kiosk.core.table.policy import Manners, TablePolicy
from carl_kiosk.modes.assist import policy as assist
from carl_kiosk.modes.assist.owner import OTHERS, OWNER, own_channel
from carl_kiosk.modes.debate import policy as debate
from carl_kiosk.spot.request import interpret, take_apart


def policy(settings: Settings, *, live: bool) -> Policy:
    carl = settings.carl
    limits = Limits(stale_seconds=carl.stale_seconds) if live else Limits.none()
    if carl.mode == "assist":
        return _assist(settings, limits, live=live)
    number = emergency_number(settings.context.place)
    manners = Manners(carl.name, carl.manner, carl.politics, carl.quote, number)
    table = TablePolicy(limits, manners, interpret)
    if carl.mode == "debate":
        return debate.DebatePolicy(debate.LIMITS, settings.debate.speakers, take_apart, table)
    return table


def voices(settings: Settings, inputs: int = 1) -> list[Voice]:
    """Those who are heard apart, on two channels. With none, everyone is heard together."""
    mode, own = settings.carl.mode, own_channel(settings.assist.own_voice)
    if mode == "assist" and own is not None:
        return [Voice(channel, OWNER if channel == own else OTHERS) for channel in (0, 1)]
    if mode == "debate" or (mode == "assist" and (inputs > 1 or settings.audio.second_device)):
        return [Voice(channel, name) for channel, name in enumerate(settings.debate.speakers)]
    return []


def _assist(settings: Settings, limits: Limits, *, live: bool) -> Policy:
    cooldown_seconds = settings.assist.cooldown_seconds if live else 0
    carl, number = settings.carl, emergency_number(settings.context.place)
    habits = assist.Habits(
        carl.name, cooldown_seconds, settings.assist.own_voice, carl.quote, number
    )
    # A card that is still on the screen need not come again. One that is printed must.
    seconds = assist.LINGER_SECONDS if live else 0
    return assist.AssistPolicy(
        replace(limits, repeat_seconds=seconds, linger_seconds=seconds), habits
    )


def timers(settings: Settings) -> Timers:
    return Timers(
        silence_seconds=60 * settings.carl.pause_after_minutes or math.inf,
        sitting_seconds=60 * settings.carl.sitting_minutes or math.inf,
        sleep_seconds=60 * settings.screen.sleep_after_minutes or math.inf,
        power_off_seconds=settings.button.power_off_seconds or math.inf,
    )
