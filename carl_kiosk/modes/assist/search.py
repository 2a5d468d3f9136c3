"""Building the search by meaning, with the embeddings that the settings name."""

from collections.abc import Callable
from contextlib import closing
from functools import cache

from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Faulted, Impact, Sending
from carl_kiosk.core.scene import Leaving
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.knowledge.library.search import Library
from carl_kiosk.knowledge.semantic.finder import Finder
from carl_kiosk.knowledge.semantic.index import Embedder, Index, telling
from carl_kiosk.net.outage import Outage
from carl_kiosk.providers.builder import EngineBuilder
from carl_kiosk.providers.conflicts import embedding_conflicts
from carl_kiosk.providers.registry import provider_named

_BY_KEYWORD = Phrase("Carl searches by keyword alone for now.")
_TOO_LONG = Phrase("{title} is too long to index by meaning, so it is searched by keyword.")
_NOTICE_SECONDS = 60.0


def finder(builder: EngineBuilder, *, live: bool) -> Finder:
    """Unless `live`, the index is finished first. Else it grows meanwhile."""
    settings = builder.settings
    if provider_named(settings.assist.embeddings).receiver(settings):
        builder.post(Sending("embeddings", Leaving.TEXT))
    library = Library(settings.state_dir, settings.assist.persona)
    index = Index(settings.state_dir, library, _embedder(builder))
    if live:
        index.follow()
    else:
        _build(index, builder.say)
    found = Finder(library, index, builder.local.reranker().scores, settings.assist.threshold)
    # The next settings may no longer let documents be sent.
    builder.on_close(found.close)
    return found


def prepare(settings: Settings, persona: str | None, say: Callable[[str], None]) -> None:
    """Index what a persona sees, ahead of its use. A failure is told, and costs only time later."""
    provider = provider_named(settings.assist.embeddings)
    if receiver := provider.receiver(settings):
        say(f"[assist] embeddings = {provider.name} sends the documents to {receiver}.")
    with closing(EngineBuilder(settings, say, lambda _: None)) as builder:
        library = Library(settings.state_dir, persona)
        _build(Index(settings.state_dir, library, _embedder(builder)), say)


def _build(index: Index, say: Callable[[str], None]) -> None:
    try:
        for entry in index.left_out():
            say(_TOO_LONG.format(title=entry.title))
        index.build(telling(say))
    except (Fault, Mistake) as failure:
        say(joined(str(failure), _BY_KEYWORD))


def _embedder(builder: EngineBuilder) -> Callable[[], Embedder]:
    """Nothing is loaded, or fetched, until there is a document to embed."""
    provider = provider_named(builder.settings.assist.embeddings)
    if provider.is_on_device:
        return builder.local.embedder
    if (build := provider.embedder) is None:
        raise Mistake(f"Carl has no embeddings called {provider.name}.")

    def announce(cap: Outage) -> None:
        text = joined(str(cap), _BY_KEYWORD)
        builder.post(Faulted("embeddings", text, Impact.WORKED_AROUND, _NOTICE_SECONDS))

    @cache
    def service() -> Embedder:
        # Documents can be added in any mode, and only this one's settings were tested at the start.
        if conflict := next(embedding_conflicts(builder.settings), None):
            raise Mistake(conflict)
        return build(builder.resources, announce)

    return service
