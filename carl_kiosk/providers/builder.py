"""Building each stage's engine from its provider, behind a failover if that is a service.

Engines are imported where they are built: the libraries behind them take seconds to load on a Pi,
and memory that an all-cloud Carl need not spend.
"""

import threading
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from carl_kiosk.check import Checker
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Event, Faulted, Impact, Sending
from carl_kiosk.core.scene import Leaving
from carl_kiosk.core.wording import Phrase, joined
from carl_kiosk.hear import Hearer
from carl_kiosk.hear.speakers import ChannelHearer, CreditingHearer
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.net.language_model import LanguageModel
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.providers.failover import (
    BLIP_SECONDS,
    Failover,
    FailoverChecker,
    FailoverHearer,
    FailoverSpotter,
    Standby,
)
from carl_kiosk.providers.gemini.settings import daily_cap
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.providers.provider import Provider, Resources
from carl_kiosk.providers.registry import provider_for
from carl_kiosk.spot import Rewriter, Spotter
from carl_kiosk.spot.gate import Gate

if TYPE_CHECKING:
    from carl_kiosk.check.llm.referee import Referee
    from carl_kiosk.spot.llm.spotter import ModelSpotter

T = TypeVar("T")

#: How long work waits for an engine that was named outright, and so has no stand-in.
_PATIENCE_SECONDS = {"hear": 20.0, "spot": 5.0, "check": 5.0}
#: All later talk waits behind a request that waits for the rewriter to load.
_REWRITER_SECONDS = 3.0
_BY_RULES = Phrase("Tact and orders rest on a few rules alone.")


class EngineBuilder:
    """A mode puts its spotter and its checker together from these parts."""

    def __init__(
        self,
        settings: Settings,
        say: Callable[[str], None],
        post: Callable[[Event], None],
        patience_seconds: float | None = None,
    ) -> None:
        """`say` is told of each slow step, such as a download; `post` of outages and costs.

        `patience_seconds` is for work that can wait longer for a named engine than talk can.
        """
        self._patience_seconds = patience_seconds
        self.settings = settings
        self.say = say
        self.post = post
        self.local = LocalEngines(settings, say)
        self.resources = Resources(settings, Budget(settings.state_dir, daily_cap(settings), post))
        self._shared: dict[str, Any] = {}
        self._closers: list[Callable[[], None]] = []
        self._closed = threading.Event()

    def provider(self, stage: str) -> Provider:
        return provider_for(self.settings, stage)

    def is_small(self, stage: str) -> bool:
        return self.provider(stage).is_small(self.settings)

    def hearer(self) -> Hearer:
        """For any number of channels: they share the local model, and have a connection each."""
        if self.provider("hear").is_on_device:
            return CreditingHearer(self.local.twice_hearer())
        service: Hearer = ChannelHearer(self.service_hearer)
        failover = self.failover("hear", service, self.local.twice_hearer)
        return CreditingHearer(FailoverHearer(failover))

    def gate(self) -> Gate:
        """With a service to do the checking, Carl can start without the gate's model."""
        from carl_kiosk.english.inflection import can_be

        # The dictionary is slow to load, and the first utterance must not wait for it.
        can_be("ready", "JJ")
        try:
            model = self.local.gate()
        except (Fault, Mistake) as failure:
            if self.provider("check").is_on_device:
                raise
            self.post(Faulted("gate", joined(str(failure), _BY_RULES), Impact.WORKED_AROUND))
            model = None
        rewriter = Standby(self.local.rewriter, _REWRITER_SECONDS)
        return Gate(self.settings.carl.name, model, partial(_if_able, rewriter))

    def spotter(
        self, local: Callable[[], Spotter], limit: TimeLimit, *, live: bool, debate: bool = False
    ) -> Spotter:
        if self.provider("spot").is_on_device:
            return local()
        service = self.service_spotter(paced=live, debate=debate, local=Standby(local))
        return FailoverSpotter(self.failover("spot", service, local), limit, service.is_idle)

    def checker(
        self, local: Callable[[], Checker], service: Callable[[], Checker], limit: TimeLimit
    ) -> Checker:
        if (provider := self.provider("check")).is_on_device:
            return self.local.with_errands(local())
        failover = self.failover("check", service(), local)
        return self.local.with_errands(FailoverChecker(failover, provider.name, limit))

    def fact_checker(self, limit: TimeLimit) -> Checker:
        """The one that answers questions and corrects claims."""
        if online_sources(self.settings):
            # Even a SearXNG on this machine passes the text on.
            self.post(Sending("evidence", Leaving.TEXT))
        return self.checker(self.local.checker, self.service_checker, limit)

    def failover(self, stage: str, service: T, local: Callable[[], T]) -> Failover[T]:
        is_auto, provider = self.settings.is_auto(stage), self.provider(stage)
        sent = Leaving.SOUND if stage == "hear" else Leaving.TEXT
        patience_seconds = self._patience_seconds or _PATIENCE_SECONDS[stage]
        return Failover(
            stage,
            service,
            Standby(local) if is_auto else None,
            leaving=sent if provider.receiver(self.settings) else Leaving.NOTHING,
            post=self.post,
            patience_seconds=BLIP_SECONDS if is_auto else patience_seconds,
            service=provider.service,
        )

    def service_hearer(self) -> Hearer:
        from carl_kiosk.hear.language import LabellingHearer

        build = self._required(self.provider("hear").hearer, "hear")
        return LabellingHearer(build(self.resources), self.settings.carl.languages)

    def service_spotter(
        self, *, paced: bool, debate: bool = False, local: Callable[[], Spotter] | None = None
    ) -> "ModelSpotter":
        from carl_kiosk.spot.llm.spotter import ModelSpotter

        provider, model = self.provider("spot"), self._language_model("spot")
        pace = provider.spots_per_minute(self.settings) if paced else None
        return ModelSpotter(
            model, self.prompts, pace, debate=debate, is_small=self.is_small("spot"), local=local
        )

    def service_checker(self) -> Checker:
        from carl_kiosk.check.llm.checker import ModelChecker

        provider = self.provider("check")
        # A service's own search has no allow-list, and Google's terms forbid broadcasting.
        if provider.searching_model and not self.settings.mode_traits.restricts_sites:
            model = provider.searching_model(self.resources)
            return ModelChecker(model, self.prompts, provider.name)

        from carl_kiosk.check.llm.research import Research

        model, local = self.checking_model, self.local
        research = Research(local.retriever(), local.exact_steps())
        is_small, referee = self.is_small("check"), self.referee()
        return ModelChecker(
            model, self.prompts, provider.name, research, is_small=is_small, referee=referee
        )

    def referee(self) -> "Referee | None":
        """None unless the check stage's model is a small one."""
        from carl_kiosk.check.llm.referee import Referee

        entailer = Standby(self.local.entailer)
        return Referee(lambda *texts: entailer().infer(*texts)) if self.is_small("check") else None

    @cached_property
    def checking_model(self) -> LanguageModel:
        """The check stage's model, with no search of its own."""
        return self._language_model("check")

    @cached_property
    def prompts(self) -> Prompts:
        from carl_kiosk.providers.context import Context

        return Prompts(self.settings.state_dir / "prompts", Context(self.settings))

    def shared(self, name: str, build: Callable[[], T]) -> T:
        """What `build` gave the first time that it worked."""
        if name not in self._shared:
            self._shared[name] = build()
        built: T = self._shared[name]
        return built

    def on_close(self, close: Callable[[], None]) -> None:
        """It is called at once if the settings changed while its engine was loading."""
        self._closers.append(close)
        if self._closed.is_set():
            close()

    def close(self) -> None:
        self._closed.set()
        for close in self._closers:
            close()
        self.resources.budget.close()
        for provider in map(self.provider, STAGES):
            provider.close()

    def _language_model(self, stage: str) -> LanguageModel:
        return self._required(self.provider(stage).language_model, stage)(self.resources, stage)

    def _required(self, build: T | None, stage: str) -> T:
        if build is None:
            raise Mistake(f"Carl has no engine called {self.provider(stage).name} to {stage} with.")
        return build


def _if_able(rewriter: Callable[[], Rewriter]) -> Rewriter | None:
    """Without it, a request is checked in its speaker's own words."""
    try:
        return rewriter()
    except Fault:
        return None
