"""Assist mode as a value."""

from collections.abc import Sequence
from dataclasses import replace

from carl_kiosk.config.emergency import emergency_number
from carl_kiosk.config.schema import ModeTraits
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.policy import Limits, Policy
from carl_kiosk.modes.assist.owner import OTHERS, OWNER, own_channel, turn_of
from carl_kiosk.modes.mode import Mode, ModeEngines


def _policy(settings: Settings, *, live: bool) -> Policy:
    from carl_kiosk.modes.assist.policy import LINGER_SECONDS, AssistPolicy, Habits

    carl, assist = settings.carl, settings.assist
    cooldown_seconds = assist.cooldown_seconds if live else 0
    number = emergency_number(settings.context.place)
    habits = Habits(carl.name, cooldown_seconds, assist.own_voice, carl.quote, number)
    limits = Limits(stale_seconds=carl.stale_seconds) if live else Limits.none()
    # A card that is still on the screen need not come again. One that is printed must.
    seconds = LINGER_SECONDS if live else 0
    return AssistPolicy(replace(limits, repeat_seconds=seconds, linger_seconds=seconds), habits)


def _engines() -> ModeEngines:
    from carl_kiosk.modes.assist import engines

    return engines


def _voices(settings: Settings, inputs: int) -> Sequence[str]:
    if (own := own_channel(settings.assist.own_voice)) is not None:
        return [OWNER if channel == own else OTHERS for channel in (0, 1)]
    return settings.debate.speakers if inputs > 1 or settings.audio.second_device else ()


ASSIST = Mode(
    name="assist",
    label="Assisting you",
    about="Prompts you from your own documents, in a call or a game.",
    traits=ModeTraits(checks_carry_talk=True, stages=("hear", "check")),
    policy=_policy,
    engines=_engines,
    voices=_voices,
    uses_documents=True,
    timeline_turn=lambda utterance, settings: turn_of(utterance, settings.assist.own_voice),
)
