"""Building the search by meaning from the settings."""

from collections.abc import Callable
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING

from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import GEMINI_KEY, Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Event, Faulted, Impact
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.semantic.finder import Finder
from carl_kiosk.knowledge.semantic.index import DIMENSIONS, Embedder, Index, telling
from carl_kiosk.net.outage import Outage
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.gemini.account import Account, Meter
from carl_kiosk.providers.gemini.prices import BudgetMeter

if TYPE_CHECKING:
    from carl_kiosk.providers.local.engines import LocalEngines

_BY_KEYWORD = "Carl searches by keyword alone for now."
_NOTICE_SECONDS = 60.0


class AnnouncingMeter(BudgetMeter):
    """The search goes on by keyword without a word, so the cap has to speak for itself."""

    def __init__(self, budget: Budget, post: Callable[[Event], None]) -> None:
        super().__init__(budget)
        self._post = post

    def allow(self) -> None:
        try:
            super().allow()
        except Outage as outage:
            text = f"{outage} {_BY_KEYWORD}"
            self._post(Faulted("embeddings", text, Impact.WORKED_AROUND, _NOTICE_SECONDS))
            raise


def finder(
    settings: Settings,
    local: "LocalEngines",
    meter: Meter | None,
    say: Callable[[str], None] | None,
) -> Finder:
    """With `say` to tell of its progress, the index is finished first. Else it grows meanwhile."""
    library = Library(settings.state_dir, settings.assist.persona)
    index = Index(settings.state_dir, library, _embedder(settings, local, meter))
    if say:
        _build(index, say)
    else:
        index.follow()
    return Finder(library, index, local.reranker().scores, settings.assist.threshold)


def prepare(settings: Settings, persona: str | None, say: Callable[[str], None]) -> None:
    """Index what a persona sees, ahead of its use. A failure is told, and costs only time later."""
    from carl_kiosk.providers.local.engines import LocalEngines

    with closing(Budget(settings.state_dir, settings.gemini.daily_cap_dollars)) as budget:
        if settings.assist.embeddings == "gemini":
            say("[assist] embeddings = gemini sends the documents to Google.")
        embedder = _embedder(settings, LocalEngines(settings, say), BudgetMeter(budget))
        _build(Index(settings.state_dir, Library(settings.state_dir, persona), embedder), say)


def _build(index: Index, say: Callable[[str], None]) -> None:
    try:
        for entry in index.left_out():
            say(f"{entry.title} is too long to index by meaning, so it is searched by keyword.")
        index.build(telling(say))
    except (Fault, Mistake) as failure:
        say(f"{failure} {_BY_KEYWORD}")


def _embedder(
    settings: Settings, local: "LocalEngines", meter: Meter | None
) -> Callable[[], Embedder]:
    """Nothing is loaded, or fetched, until there is a document to embed."""
    if settings.assist.embeddings == "local" or meter is None:
        return local.embedder
    if settings.assist.embeddings != "gemini":
        raise Mistake(f"Carl has no embeddings called {settings.assist.embeddings}.")

    @cache
    def gemini() -> Embedder:
        from carl_kiosk.providers.gemini.embed import GeminiEmbedder

        base_url = settings.gemini.base_url
        if GEMINI_KEY not in settings.secrets or (settings.offline and not is_loopback(base_url)):
            raise Mistake(f"[assist] embeddings = gemini needs {GEMINI_KEY} and the network.")
        account = Account(base_url, settings.secrets[GEMINI_KEY], meter)
        return GeminiEmbedder(account, settings.assist.gemini_embedding_model, DIMENSIONS)

    return gemini
