"""What the engines work with: models, knowledge and keys. Looking fetches and builds nothing."""

from collections.abc import Iterator

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.appliance.doctor.machine import Machine
from carl_kiosk.config.settings import GEMINI_KEY, Settings
from carl_kiosk.knowledge.starter import stamp
from carl_kiosk.knowledge.starter.synsets import wordnet_folder
from carl_kiosk.models import catalog
from carl_kiosk.models.manifest import Condition
from carl_kiosk.modes.registry import mode_of
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.providers.registry import provider_for, provider_named


def model_needs(settings: Settings) -> dict[catalog.Model, bool]:
    """Each model, and whether these settings may use it."""
    local = LocalEngines(settings, lambda _: None)
    has_documents = mode_of(settings).uses_documents
    return {
        local.whisper: _may_run_here(settings, "hear"),
        catalog.ENGLISH_WHISPER: _may_run_here(settings, "hear"),
        catalog.GATE: True,
        catalog.REWRITER: _may_run_here(settings, "spot"),
        catalog.RERANKER: _needs_evidence(settings) or has_documents,
        catalog.EMBEDDER: has_documents and provider_named(settings.assist.embeddings).is_on_device,
        catalog.WRITER: _may_run_here(settings, "check"),
        catalog.READER: _may_run_here(settings, "check"),
        catalog.ENTAILER: _may_run_here(settings, "check"),
    }


def examine_models(settings: Settings, *, thorough: bool) -> Iterator[Finding]:
    local = LocalEngines(settings, lambda _: None)
    for model, needed in model_needs(settings).items():
        condition = local.model_cache.condition(model, thorough=thorough)
        yield _finding("models", model.name, condition, needed, "Run `carl setup` while online.")


def examine_knowledge(settings: Settings, *, thorough: bool) -> Iterator[Finding]:
    path = stamp.path_in(settings.cache_dir)
    if not path.exists():
        condition = Condition.MISSING
    else:
        condition = Condition.DAMAGED if thorough and not stamp.is_whole(path) else Condition.WHOLE
    needed = _needs_evidence(settings)
    yield _finding("knowledge", "The starter knowledge", condition, needed, "Run `carl setup`.")
    if needed and wordnet_folder() is None:
        text = "Without WordNet, Carl lacks words, people and landmarks."
        yield Finding("knowledge", Health.NOTE, text, "Run `sudo apt install wordnet-base`.")


def is_stocked(settings: Settings) -> bool:
    """Whether the local engines would start without fetching or building anything."""
    local = LocalEngines(settings, lambda _: None)
    models = (
        local.whisper,
        catalog.ENGLISH_WHISPER,
        catalog.GATE,
        catalog.REWRITER,
        catalog.RERANKER,
        catalog.WRITER,
        catalog.READER,
        catalog.ENTAILER,
    )
    return all(map(local.model_cache.has, models)) and stamp.is_whole(
        stamp.path_in(settings.cache_dir)
    )


def _may_run_here(settings: Settings, stage: str) -> bool:
    return settings.is_auto(stage) or provider_for(settings, stage).is_on_device


def _needs_evidence(settings: Settings) -> bool:
    """Whether a check may use Carl's own knowledge, and not only a service's search."""
    searches = provider_for(settings, "check").searching_model
    return settings.is_auto("check") or not searches or settings.mode_traits.restricts_sites


def _finding(part: str, name: str, condition: Condition, needed: bool, mend: str) -> Finding:
    text = f"{name} is {condition.name.lower()}"
    if condition is Condition.WHOLE:
        return Finding(part, Health.OK, f"{text}.")
    if needed:
        return Finding(part, Health.FAILED, f"{text}.", mend)
    return Finding(part, Health.NOTE, f"{text}, and these engines do not use it.", mend)


def examine_keys(settings: Settings, machine: Machine) -> Finding:
    """Only the names of the keys are ever shown."""
    if settings.secrets:
        text = f"Set, and not tried: {', '.join(settings.secrets)}."
        mend = "`carl doctor --online` tries the service, as does Test beside a key on the phone."
        return Finding("keys", Health.NOTE, text, mend)
    if _holds_something(machine, "etc/carl/api-key"):
        mend = "Run `sudo carl doctor` to see what the service sees."
        return Finding("keys", Health.NOTE, "The service has a key, and this run has none.", mend)
    mend = f"Carl needs none. For Gemini, put a key with billing in .env as {GEMINI_KEY}."
    return Finding("keys", Health.OK, "None is set.", mend)


def _holds_something(machine: Machine, path: str) -> bool:
    try:
        return (machine.root / path).stat().st_size > 1
    except OSError:
        return False
