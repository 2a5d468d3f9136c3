"""The engines that run on the device."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from carl_kiosk.check import Checker
from carl_kiosk.check.local.checker import LocalChecker, Step
from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.check.local.linking import Linker
from carl_kiosk.config import clock
from carl_kiosk.config.settings import Online, Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.judgement import POSSIBLE
from carl_kiosk.knowledge import Evidence
from carl_kiosk.knowledge.almanac import Almanac
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.knowledge.online.searches import Searches
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.models import catalog, tuning
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.cores import usable_threads
from carl_kiosk.providers.local.english_only import EnglishChecker, EnglishSpotter
from carl_kiosk.spot import Rewriter, Spotter

if TYPE_CHECKING:
    from carl_kiosk.check.local.headings import Headings
    from carl_kiosk.check.local.prose.weigher import Prose
    from carl_kiosk.check.retrieval import Retriever
    from carl_kiosk.hear.local import LocalHearer
    from carl_kiosk.hear.twice import TwiceHearer
    from carl_kiosk.models.embedder import LocalEmbedder
    from carl_kiosk.models.entailer import Entailer
    from carl_kiosk.models.gate import GateModel
    from carl_kiosk.models.piper import Piper
    from carl_kiosk.models.reranker import Reranker

Loaded = TypeVar("Loaded")


class LocalEngines:
    def __init__(self, settings: Settings, say: Callable[[str], None]) -> None:
        self._settings = settings
        self._say = say
        self._threads = settings.local.threads or usable_threads()
        self.whisper = catalog.whisper(
            tuning.whisper_size(settings.local.whisper, settings.cache_dir)
        )
        self.model_cache = ModelCache(
            settings.cache_dir / "models",
            source=settings.local.models_dir,
            offline=settings.offline,
            say=say,
        )
        self.searches = Searches()
        self.loaded: dict[catalog.Model, Any] = {}
        self._loading = threading.Lock()

    def without_network(self) -> Self:
        """The same engines, on the same loaded models, with no online source of evidence."""
        twin = copy(self)
        twin._settings = replace(self._settings, online=Online())
        return twin

    def prepare(self) -> None:
        """Fetch and build all that these engines need, without loading it."""
        self.model_cache.keep_only(catalog.every_model())
        for_text = (catalog.RERANKER, catalog.READER, catalog.ENTAILER, catalog.EMBEDDER)
        whispers = (self.whisper, catalog.ENGLISH_WHISPER)
        for model in (*whispers, catalog.GATE, catalog.REWRITER, catalog.WRITER, *for_text):
            self.model_cache.path(model)
        self._starter_knowledge()

    def hearer(self) -> "LocalHearer":
        from carl_kiosk.hear.local import LocalHearer

        return self._once(LocalHearer, self.whisper).for_table(self._settings.carl.languages)

    def twice_hearer(self) -> "TwiceHearer":
        from carl_kiosk.hear.local import LocalHearer
        from carl_kiosk.hear.twice import TwiceHearer

        first, second = self.hearer(), self._once(LocalHearer, catalog.ENGLISH_WHISPER)
        try:
            gate = self.gate()
        except (Fault, Mistake):
            # Carl can start without it, and says so where the talk is judged.
            gate = None

        def may_be_fact(earlier: Sequence[str], text: str) -> bool:
            return not gate or gate.odds(earlier, text)["matter"]["fact"] >= POSSIBLE

        return TwiceHearer(first.hear_take, second.hear_take, may_be_fact, self._settings.carl.name)

    def voice(self) -> "Piper":
        from carl_kiosk.models.piper import Piper

        # Not `_once`, whose lock would keep every other model waiting for a download.
        if catalog.VOICE not in self.loaded:
            self.loaded[catalog.VOICE] = Piper(self.model_cache.path(catalog.VOICE), self._threads)
        piper: Piper = self.loaded[catalog.VOICE]
        return piper

    def gate(self) -> "GateModel":
        from carl_kiosk.models.gate import GateModel

        return self._once(GateModel, catalog.GATE)

    def rewriter(self) -> Rewriter:
        from carl_kiosk.models.t5 import T5
        from carl_kiosk.spot.local.rewriter import LocalRewriter

        return LocalRewriter(self._once(T5, catalog.REWRITER))

    def spotter(self) -> Spotter:
        from carl_kiosk.spot.local.spotter import LocalSpotter

        return EnglishSpotter(LocalSpotter(self.gate(), self.rewriter()))

    def checker(self) -> Checker:
        from carl_kiosk.check.local.lives import Lives
        from carl_kiosk.check.local.tables.names import may_be_private

        is_private = partial(may_be_private, self.almanac())
        lives = Lives(self.retriever().openings, clock.today, is_private)
        steps = [*self.exact_steps(), self._rows(), lives]
        needed = CAUTIONS[self._settings.carl.caution]
        checker = LocalChecker(steps, self.prose(), needed, self.linker(), self._has_encyclopedia)
        return EnglishChecker(checker, self._settings.carl.languages)

    def with_errands(self, checker: Checker) -> Checker:
        from carl_kiosk.check.errands.checker import ErrandChecker

        return ErrandChecker(checker, clock.now, cache(self.almanac), cache(self.sources))

    def almanac(self) -> Almanac:
        return Almanac(self._starter_knowledge())

    def linker(self) -> Linker:
        return Linker(self.sources(), self.is_unknown)

    def is_unknown(self, word: str) -> bool:
        """Whether it is neither English nor a common name."""
        from carl_kiosk.english.words import is_english

        return word.isalpha() and not (is_english(word) or self.reranker().knows(word))

    def prose(self, sources: Sources | None = None) -> "Prose":
        from carl_kiosk.check.local.prose.weigher import Prose
        from carl_kiosk.check.local.prose.writer import Writer
        from carl_kiosk.check.retrieval import Retriever
        from carl_kiosk.models.reader import Reader
        from carl_kiosk.models.t5 import T5

        entailer = self.entailer()
        return Prose(
            Retriever(sources or self.sources(), self.reranker(), self.headings.allow),
            self.almanac(),
            self._once(Reader, catalog.READER),
            Writer(self._once(T5, catalog.WRITER), entailer.is_fluent),
            entailer,
        )

    def retriever(self, sources: Sources | None = None) -> "Retriever":
        from carl_kiosk.check.retrieval import Retriever

        return Retriever(sources or self.sources(), self.reranker())

    def exact_steps(self) -> list[Step]:
        from carl_kiosk.check.local.calculator.calculator import Calculator
        from carl_kiosk.check.local.tables.lookup import Lookup

        return [Calculator(clock.today), Lookup(self._starter_knowledge())]

    def sources(self) -> Sources:
        from carl_kiosk.knowledge.library.search import Library
        from carl_kiosk.knowledge.starter.integrity import StarterStore

        on_device: list[Evidence] = [
            StarterStore(self._starter_knowledge()),
            Library(self._settings.state_dir, self._settings.assist.persona),
        ]
        online = list(online_sources(self._settings, searches=self.searches).values())
        return Sources(on_device, online, online_seconds=self._settings.online.wait_seconds)

    def embedder(self) -> "LocalEmbedder":
        from carl_kiosk.models.embedder import LocalEmbedder

        return self._once(LocalEmbedder, catalog.EMBEDDER)

    def entailer(self) -> "Entailer":
        from carl_kiosk.models.entailer import Entailer

        return self._once(Entailer, catalog.ENTAILER)

    def reranker(self) -> "Reranker":
        from carl_kiosk.models.reranker import Reranker

        return self._once(Reranker, catalog.RERANKER)

    def _rows(self) -> Step:
        from carl_kiosk.check.local.rows import Rows
        from carl_kiosk.knowledge.library.search import Library

        library = Library(self._settings.state_dir, self._settings.assist.persona)
        return Rows(library.search_documents, self.headings.allow)

    @cached_property
    def headings(self) -> "Headings":
        from carl_kiosk.check.local.headings import Headings

        return Headings(self.entailer, self.embedder)

    def _has_encyclopedia(self) -> bool:
        from carl_kiosk.knowledge.library.encyclopedia import has_encyclopedia

        return has_encyclopedia(self._settings.state_dir) or bool(online_sources(self._settings))

    def _once(self, load: Callable[[Path, int], Loaded], model: catalog.Model) -> Loaded:
        # A debate's agents ask for their models side by side.
        with self._loading:
            if model not in self.loaded:
                self.loaded[model] = load(self.model_cache.path(model), self._threads)
        loaded: Loaded = self.loaded[model]
        return loaded

    def _starter_knowledge(self) -> Path:
        from carl_kiosk.knowledge.starter.install import starter_knowledge

        return starter_knowledge(self._settings.cache_dir, self._say)
