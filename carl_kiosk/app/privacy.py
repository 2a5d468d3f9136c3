"""The one line, at each start of listening, on what is kept and who receives it."""

from urllib.parse import urlsplit

from carl_kiosk.config.agents import remote_agents
from carl_kiosk.config.keeping import history_host, kept
from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import STAGES, Keep, Settings
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.providers.gemini.billing import held_back

_WHAT = {"hear": "Sound goes", "spot": "The words go", "check": "Questions and claims go"}
_KEPT = {
    Keep.NOTHING: "Nothing is kept",
    Keep.FACTS: "Only checked facts are kept",
    Keep.TRANSCRIPT: "A transcript is kept",
}
_NAMES = {
    "gemini": "Google",
    "deepgram": "Deepgram",
    "wikipedia": "Wikipedia",
    "searxng": "SearXNG",
    "vectara": "Vectara",
}


def privacy_line(settings: Settings) -> str:
    return " ".join(filter(None, (_kept_and_sent(settings), held_back(settings))))


def _kept_and_sent(settings: Settings) -> str:
    keep = kept(settings)
    is_debate = keep is Keep.FACTS and settings.carl.mode == "debate"
    what = "Claims and their ratings are kept" if is_debate else _KEPT[keep]
    if keep is not Keep.NOTHING and (host := history_host(settings)):
        return f"{what} on {host}. {_receivers(settings) or 'Nothing else leaves.'}"
    return f"{what}. {_receivers(settings) or 'Nothing leaves this device.'}"


def _receivers(settings: Settings) -> str:
    # Each is named once, with the most that it gets.
    gets: dict[str, str] = {}
    for stage in STAGES:
        if receiver := _receiver(settings, settings.engine(stage)):
            gets.setdefault(receiver, stage)
    is_assist = settings.carl.mode == "assist"
    for source in () if is_assist else online_sources(settings):
        gets.setdefault(_NAMES.get(source, source), "check")
    for url in remote_agents(settings).values() if settings.carl.mode == "debate" else ():
        gets.setdefault("your own agent" if is_loopback(url) else urlsplit(url).netloc, "check")
    by_stage = {stage: [who for who in gets if gets[who] == stage] for stage in STAGES}
    if is_assist:
        by_stage["check"] = []
    sentences = [f"{_WHAT[s]} to {' and '.join(who)}." for s, who in by_stage.items() if who]
    return " ".join([*sentences, *(_assist_receivers(settings) if is_assist else ())])


def _assist_receivers(settings: Settings) -> list[str]:
    engines = (settings.engine("check"), settings.assist.embeddings)
    who = dict.fromkeys(filter(None, (_receiver(settings, engine) for engine in engines)))
    return [f"Your documents and the talk go to {' and '.join(who)}."] if who else []


def _receiver(settings: Settings, engine: str) -> str | None:
    """None only for an engine that is known to be on this device."""
    if engine == "openai":
        url = settings.openai.base_url
        return None if is_loopback(url) else urlsplit(url).hostname or engine
    return None if engine == "local" else _NAMES.get(engine, engine)
