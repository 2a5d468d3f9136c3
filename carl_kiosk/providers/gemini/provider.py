"""Gemini as a provider: it hears, spots, checks and embeds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from carl_kiosk.config.settings import GEMINI_KEY, Billing, Settings
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.gemini import billing
from carl_kiosk.providers.gemini.account import SERVICE, Account, Usage
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from carl_kiosk.providers.gemini.prices import AnnouncingMeter, BudgetMeter, dollars
from carl_kiosk.providers.gemini.settings import Gemini, needing_billing, serves_auto
from carl_kiosk.providers.provider import ApiKey, Provider, Resources, Wording

if TYPE_CHECKING:
    from carl_kiosk.hear import Hearer
    from carl_kiosk.knowledge.semantic.index import Embedder
    from carl_kiosk.net.language_model import LanguageModel

_IN_ORDER = "In order of preference, with commas between."


def _models(settings: Settings, stage: str) -> tuple[str, ...]:
    models: tuple[str, ...] = getattr(settings.of(Gemini), f"{stage}_models")
    return models


def _request_dollars(settings: Settings, stage: str) -> float:
    model = _models(settings, stage)[0]
    return dollars(
        Usage(model, 1400, 20) if stage == "spot" else Usage(model, 1000, 400, searches=1)
    )


def _hearer(resources: Resources) -> Hearer:
    from carl_kiosk.providers.gemini.hearer import GeminiHearer

    settings = resources.settings
    models = ModelFallback(_models(settings, "hear"))
    return GeminiHearer(_account(resources, "hear"), models, languages=settings.carl.languages)


def _language_model(resources: Resources, stage: str) -> LanguageModel:
    from carl_kiosk.providers.gemini.rest import CHECKING, GeminiModel

    models = ModelFallback(_models(resources.settings, stage))
    limits = CHECKING if stage == "check" else None
    return GeminiModel(_account(resources, stage), models, tools=False, limits=limits)


def _searching_model(resources: Resources) -> LanguageModel:
    from carl_kiosk.providers.gemini.rest import GeminiModel

    models = ModelFallback(resources.settings.of(Gemini).check_models)
    return GeminiModel(_account(resources, "check"), models, tools=True)


def _embedder(resources: Resources, on_cap: Callable[[Outage], None]) -> Embedder:
    from carl_kiosk.knowledge.semantic.index import DIMENSIONS
    from carl_kiosk.providers.gemini.embed import GeminiEmbedder

    settings, meter = resources.settings, AnnouncingMeter(resources.budget, on_cap)
    account = Account(settings.of(Gemini).base_url, settings.secrets[GEMINI_KEY], meter)
    return GeminiEmbedder(account, settings.assist.gemini_embedding_model, DIMENSIONS)


def _account(resources: Resources, stage: str) -> Account:
    settings, budget = resources.settings, resources.budget
    is_guarded = stage in needing_billing(settings)
    meter = billing.TalkMeter(budget, settings) if is_guarded else BudgetMeter(budget)
    key = settings.secrets[GEMINI_KEY]
    return Account(settings.of(Gemini).base_url, key, meter, billing.RememberedTier(settings))


class _Unmetered:
    """A trial is a dozen tokens, and must work on a day when the cap has been reached."""

    def allow(self) -> None:
        pass

    def add(self, usage: Usage) -> None:
        pass


def _test_key(key: str, settings: Settings) -> str:
    settings = replace(settings, secrets={**settings.secrets, GEMINI_KEY: key})
    if billing.probe(settings, _Unmetered()) is Billing.BILLED:
        return "It has billing."
    return billing.about_free_key(replace(settings, billing=Billing.FREE))


GEMINI = Provider(
    name="gemini",
    label=SERVICE,
    service=SERVICE,
    company="Google",
    section=Gemini,
    wording={
        "hear_models": Wording("Gemini’s models for hearing", _IN_ORDER),
        "spot_models": Wording("Gemini’s models for picking out", _IN_ORDER),
        "check_models": Wording("Gemini’s models for checking", _IN_ORDER),
    },
    key=ApiKey(GEMINI_KEY, SERVICE, _test_key),
    serves_auto=serves_auto,
    advice={
        Cause.BAD_KEY: "Put a working key in .env. Gemini's come from aistudio.google.com/apikey.",
        Cause.MINUTE_QUOTA: "Try again in a minute. If it recurs, lower [gemini] spots_per_minute.",
        Cause.DAY_QUOTA: "It renews at midnight Pacific time.",
        Cause.QUOTA: "Look at the project's quotas at aistudio.google.com.",
        Cause.NO_CREDIT: "Add prepaid credit at ai.studio/projects, or pay the project's bill.",
        Cause.SPENDING_LIMIT: "Raise the monthly cap at ai.studio/spend, or in Cloud Billing.",
        Cause.NO_BILLING: "Turn on billing for the key's project, at aistudio.google.com/apikey.",
    },
    models=_models,
    request_dollars=_request_dollars,
    hearer=_hearer,
    language_model=_language_model,
    searching_model=_searching_model,
    spots_per_minute=lambda settings: settings.of(Gemini).spots_per_minute,
    embedder=_embedder,
)
