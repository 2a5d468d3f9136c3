"""The `[gemini]` section, and the stages that `auto` gives to Gemini."""

from dataclasses import dataclass
from typing import Annotated

from carl_kiosk.config.kinds import MODELS, ORIGIN, number, optional
from carl_kiosk.config.settings import GEMINI_KEY, Billing, Settings


@dataclass(frozen=True, slots=True)
class Gemini:
    base_url: Annotated[str, ORIGIN] = "https://generativelanguage.googleapis.com"
    hear_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.5-transcribe-live",
        "gemini-transcribe-live-1",
    )
    spot_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.5-flash-lite",
        "gemini-flash-lite-latest",
        "gemini-3.8-flash",
    )
    check_models: Annotated[tuple[str, ...], MODELS] = (
        "gemini-3.8-flash",
        "gemini-flash-latest",
        "gemini-helium",
    )
    spots_per_minute: Annotated[float, number(1, 600)] = 12
    daily_cap_dollars: Annotated[float | None, optional(number(0, 10_000))] = 5


def serves_auto(settings: Settings, stage: str) -> bool:
    is_held_back = stage in needing_billing(settings) and settings.billing is not Billing.BILLED
    return _is_available(settings) and not is_held_back


def needing_billing(settings: Settings) -> tuple[str, ...]:
    """The stages at which `auto` would send Gemini more than a spotted fact."""
    mode = settings.mode_traits
    with_talk = (stage for stage in mode.stages if stage != "check" or mode.checks_carry_talk)
    return tuple(filter(settings.is_auto, with_talk)) if _is_available(settings) else ()


def daily_cap(settings: Settings) -> float | None:
    """In dollars. It stands in this section, and holds for every paid service."""
    return settings.of(Gemini).daily_cap_dollars


def _is_available(settings: Settings) -> bool:
    return GEMINI_KEY in settings.secrets and not settings.offline
