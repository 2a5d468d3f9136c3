"""Providers that the settings choose, and that cannot work as they are set up."""

from collections.abc import Iterator

from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.wording import Phrase
from carl_kiosk.providers.provider import Provider
from carl_kiosk.providers.registry import PROVIDERS, provider_for, provider_named

_NEEDS = Phrase("{setting} needs {need}.")


def engine_conflicts(settings: Settings) -> Iterator[str]:
    for provider in PROVIDERS:
        stages = ", ".join(stage for stage in STAGES if provider_for(settings, stage) is provider)
        if stages and (need := _unmet_need(provider, settings, Phrase("auto or local"))):
            yield _NEEDS.format(setting=f"[engines] {stages} = {provider.name}", need=need)


def embedding_conflicts(settings: Settings) -> Iterator[str]:
    provider = provider_named(settings.assist.embeddings)
    if need := _unmet_need(provider, settings, "local"):
        yield _NEEDS.format(setting=f"[assist] embeddings = {provider.name}", need=need)


def _unmet_need(provider: Provider, settings: Settings, offline_choices: str) -> str | None:
    if provider.is_forbidden(settings):
        return Phrase(
            "the network: with --offline it must be {offline_choices}",
            offline_choices=offline_choices,
        )
    if (key := provider.key) and key.is_required and key.variable not in settings.secrets:
        return Phrase("{variable}, in .env or the environment", variable=key.variable)
    return provider.lacks(settings)
