"""The keys that the page can take, and the smallest real request that tries each."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from threading import Event

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import (
    DEEPGRAM_KEY,
    GEMINI_KEY,
    OPENAI_KEY,
    VECTARA_KEY,
    Billing,
    Settings,
)
from carl_kiosk.core.errors import Fault
from carl_kiosk.net.language_model import Prompt
from carl_kiosk.net.outage import Outage
from carl_kiosk.providers.gemini.account import Usage
from carl_kiosk.providers.gemini.billing import about_free_key, probe

SERVICES = {
    GEMINI_KEY: "Gemini",
    DEEPGRAM_KEY: "Deepgram",
    OPENAI_KEY: "OpenAI-compatible server",
    VECTARA_KEY: "Vectara",
}


def try_key(name: str, key: str, settings: Settings) -> str:
    """What to tell the owner of a key that works. Else raises Fault. No talk is sent."""
    trials: dict[str, tuple[str, Callable[[str, Settings], str | None]]] = {
        GEMINI_KEY: (settings.gemini.base_url, _gemini),
        DEEPGRAM_KEY: (settings.deepgram.base_url, _deepgram),
        OPENAI_KEY: (settings.openai.base_url, _openai),
        VECTARA_KEY: (settings.online.vectara_url, _vectara),
    }
    address, trial = trials[name]
    if settings.offline and not is_loopback(address):
        raise Fault("Trying a key needs the network, which --offline forbids.")
    return " ".join(filter(None, ("The key works.", trial(key, settings))))


class _Unmetered:
    """A trial is a dozen tokens, and must work on a day when the cap has been reached."""

    def allow(self) -> None:
        pass

    def add(self, usage: Usage) -> None:
        pass


def _gemini(key: str, settings: Settings) -> str:
    settings = replace(settings, secrets={**settings.secrets, GEMINI_KEY: key})
    if probe(settings, _Unmetered()) is Billing.BILLED:
        return "It has billing."
    return about_free_key(replace(settings, billing=Billing.FREE))


def _deepgram(key: str, settings: Settings) -> None:
    """Deepgram judges the key, the model and the languages before it takes any sound."""
    from carl_kiosk.providers.deepgram import account
    from carl_kiosk.providers.deepgram.connection import Connection
    from carl_kiosk.providers.deepgram.timing import Timing
    from carl_kiosk.providers.streaming.closes import Closed

    server = settings.deepgram
    ours = account.Account(server.base_url, key, server.model, settings.carl.languages)
    with closing(Connection(ours, Timing())) as connection:
        try:
            connection.open()
        except Closed as closed:
            raise Outage(account.SERVICE, closed.cause) from None


def _openai(key: str, settings: Settings) -> None:
    from carl_kiosk.providers.openai.chat import OpenAIModel

    if not settings.openai.model:
        raise Fault("Name a model in [openai] model first.")
    model = OpenAIModel(settings.openai.base_url, settings.openai.model, key)
    list(model.stream(Prompt("Reply with the one word OK.", "Hello."), Event()))


def _vectara(key: str, settings: Settings) -> None:
    from carl_kiosk.knowledge import Query
    from carl_kiosk.knowledge.online.vectara import Vectara

    if not settings.online.vectara_corpus:
        raise Fault("Save the key, and name a corpus in [online] vectara_corpus first.")
    corpus = Vectara(settings.online.vectara_url, settings.online.vectara_corpus, key)
    corpus.search(Query(("Mars",), ("Mars",), "Mars"))
