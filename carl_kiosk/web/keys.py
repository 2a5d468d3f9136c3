"""The keys that the page can take, and the smallest real request that tries each."""

from collections.abc import Callable

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import VECTARA_KEY, Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.providers.provider import ApiKey
from carl_kiosk.providers.registry import PROVIDERS


def _vectara(key: str, settings: Settings) -> None:
    from carl_kiosk.knowledge import Query
    from carl_kiosk.knowledge.online.vectara import Vectara

    if not settings.online.vectara_corpus:
        raise Fault("Save the key, and name a corpus in [online] vectara_corpus first.")
    corpus = Vectara(settings.online.vectara_url, settings.online.vectara_corpus, key)
    corpus.search(Query(("Mars",), ("Mars",), "Mars"))


#: Each key, and what gives the address to which it is sent.
_KEYS: list[tuple[ApiKey, Callable[[Settings], str]]] = [
    *((each.key, each.address) for each in PROVIDERS if each.key),
    (ApiKey(VECTARA_KEY, "Vectara", _vectara), lambda settings: settings.online.vectara_url),
]
SERVICES = {key.variable: key.label for key, _ in _KEYS}


def try_key(name: str, text: str, settings: Settings) -> str:
    """What to tell the owner of a key that works. Else raises Fault. No talk is sent."""
    key, address = next(each for each in _KEYS if each[0].variable == name)
    if settings.offline and not is_loopback(address(settings)):
        raise Fault("Trying a key needs the network, which --offline forbids.")
    return " ".join(filter(None, ("The key works.", key.test(text, settings))))
