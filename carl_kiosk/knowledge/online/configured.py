"""Sources of evidence on the network. Each is off until its owner sets it up."""

from carl_kiosk.config.settings import VECTARA_KEY, Settings
from carl_kiosk.knowledge import Evidence
from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.online.searches import Searches
from carl_kiosk.knowledge.online.searxng import Searxng
from carl_kiosk.knowledge.online.vectara import Vectara
from carl_kiosk.knowledge.online.wikipedia import Wikipedia


def online_sources(
    settings: Settings, allowed: AllowList | None = None, *, searches: Searches | None = None
) -> dict[str, Evidence]:
    """Those in force, by the word with which their settings begin."""
    if settings.mode_traits.restricts_sites:
        allowed = allowed or AllowList(settings.debate.allow)
    online = settings.online
    sources: dict[str, Evidence] = {}
    if settings.offline:
        return sources
    if online.wikipedia_contact:
        sources["wikipedia"] = Wikipedia(
            online.wikipedia_url, online.wikipedia_contact, searches or Searches()
        )
    if online.searxng_url:
        sources["searxng"] = Searxng(online.searxng_url, allowed)
    if online.vectara_corpus:
        key = settings.secrets[VECTARA_KEY]
        sources["vectara"] = Vectara(online.vectara_url, online.vectara_corpus, key)
    return sources
