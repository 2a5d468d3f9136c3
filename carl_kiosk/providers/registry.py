"""Every provider, and which of them the settings choose for a stage."""

from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import OTHER_SECRETS, Settings
from carl_kiosk.providers.deepgram.provider import DEEPGRAM
from carl_kiosk.providers.gemini.provider import GEMINI
from carl_kiosk.providers.local.provider import LOCAL
from carl_kiosk.providers.openai.provider import OPENAI
from carl_kiosk.providers.provider import Provider
from carl_kiosk.providers.wyoming.provider import WYOMING

#: In the order of the phone's menus, and of their sections in `config.ini`.
PROVIDERS = (LOCAL, GEMINI, DEEPGRAM, OPENAI, WYOMING)

SECRETS = (*(each.key.variable for each in PROVIDERS if each.key), *OTHER_SECRETS)


def provider_named(name: str) -> Provider:
    """An unknown one counts as a receiver, and can build nothing."""
    unknown = Provider(name=name, label=name, service=name)
    return next((each for each in PROVIDERS if each.name == name), unknown)


def provider_for(settings: Settings, stage: str) -> Provider:
    """The one that a stage tries first."""
    if stage not in settings.mode_traits.stages:
        return LOCAL
    if settings.is_auto(stage):
        return next((each for each in PROVIDERS if each.serves_auto(settings, stage)), LOCAL)
    return provider_named(getattr(settings.engines, stage))


def engines(settings: Settings) -> dict[str, str]:
    """The name of each stage's provider."""
    return {stage: provider_for(settings, stage).name for stage in STAGES}


def served_stages(settings: Settings) -> list[str]:
    """Those that try a service first."""
    return [stage for stage in STAGES if not provider_for(settings, stage).is_on_device]
