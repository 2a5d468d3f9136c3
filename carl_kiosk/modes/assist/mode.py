"""Assist mode as a value."""

from collections.abc import Sequence
from dataclasses import replace

from carl_kiosk.config.schema import ModeTraits
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.policy import Policy
from carl_kiosk.modes.assist.owner import OTHERS, OWNER, own_channel, turn_of
from carl_kiosk.modes.mode import Mode, ModeEngines
from carl_kiosk.modes.table.mode import limits, manners


def _policy(settings: Settings, *, live: bool) -> Policy:
    from carl_kiosk.modes.assist.policy import LINGER_SECONDS, AssistPolicy

    # A card that is still on the screen need not come again. One that is printed must.
    seconds = LINGER_SECONDS if live else 0
    bounds = replace(limits(settings, live=live), repeat_seconds=seconds, linger_seconds=seconds)
    cooldown_seconds = settings.assist.cooldown_seconds if live else 0
    return AssistPolicy(bounds, manners(settings), cooldown_seconds, settings.assist.own_voice)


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
