"""Building each stage's engine from the settings.

Engines are imported where they are built: the libraries behind them take seconds to load on a Pi,
and memory that an all-cloud Carl need not spend.
"""

import logging
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from carl_kiosk.check import Checker
from carl_kiosk.config.agents import remote_agents
from carl_kiosk.config.loopback import is_loopback
from carl_kiosk.config.settings import STAGES, Settings
from carl_kiosk.core.commands import Command, Erase, StopListening
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Event, Sending
from carl_kiosk.core.scene import Leaving
from carl_kiosk.hear import Hearer
from carl_kiosk.hear.speakers import ChannelHearer, CreditingHearer
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.providers.cloud import CloudEngines
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.providers.failover import (
    BLIP_SECONDS,
    Failover,
    FailoverChecker,
    FailoverHearer,
    FailoverSpotter,
    Standby,
)
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.spot import Spotter

if TYPE_CHECKING:
    from carl_kiosk.knowledge.semantic.finder import Finder
    from carl_kiosk.modes.debate.agent_pool import AgentPool
    from carl_kiosk.modes.debate.rater import Judge

log = logging.getLogger(__name__)

Engine = TypeVar("Engine")

#: How long work waits for an engine that was named outright, and so has no stand-in.
_PATIENCE_SECONDS = {"hear": 20.0, "spot": 5.0, "check": 5.0}
_SERVICES = {"gemini": "Gemini", "deepgram": "Deepgram", "openai": "the language model server"}


class Engines:
    def __init__(
        self, settings: Settings, say: Callable[[str], None], post: Callable[[Event], None]
    ) -> None:
        """`say` is told of each slow step, such as a download; `post` of outages and costs."""
        self._settings = settings
        self._post = post
        self._local = LocalEngines(settings, say)
        self._cloud = CloudEngines(settings, self._local, post)
        #: The agents of a debate. Outside one, they are not loaded until the HTTP API asks.
        self.agent_pool = Standby(self._agent_pool)
        self._agents: AgentPool | None = None
        self._finder: Finder | None = None
        self._closed = False

    def hearer(self) -> Hearer:
        """For any number of channels: they share the local model, and have a connection each."""
        if self._settings.engine("hear") == "local":
            return CreditingHearer(self._local.hearer())
        cloud = ChannelHearer(self._cloud.hearer)
        return CreditingHearer(FailoverHearer(self._failover("hear", cloud, self._local.hearer)))

    def spotter(self, *, live: bool) -> Spotter:
        if self._settings.carl.mode == "assist":
            from carl_kiosk.modes.assist.engines import NoSpotter

            return NoSpotter()
        if self._settings.engine("spot") == "local":
            return self._local.spotter()
        cloud = self._cloud.spotter(paced=live)
        return FailoverSpotter(
            self._failover("spot", cloud, self._local.spotter), self._limit(live=live)
        )

    def checker(self, *, live: bool = True) -> Checker:
        if self._settings.carl.mode == "assist":
            return self._prompter(live=live)
        is_debate = self._settings.carl.mode == "debate"
        if online_sources(self._settings) or (is_debate and remote_agents(self._settings)):
            # Even a SearXNG on this machine passes the text on.
            self._post(Sending("evidence", Leaving.TEXT))
        answerer = self._table_checker(live=live)
        return self._rater(answerer, live=live) if is_debate else answerer

    def finder(self, *, live: bool) -> "Finder":
        """The search of the persona's documents, with the embeddings that the settings name."""
        from carl_kiosk.modes.assist.search import AnnouncingMeter

        if self._settings.assist.embeddings != "local":
            self._post(Sending("embeddings", Leaving.TEXT))
        meter = AnnouncingMeter(self._cloud.budget, self._post)
        self._finder = self._finder or self._local.finder(live=live, meter=meter)
        if self._closed:
            # The settings changed while it loaded, and may no longer let documents be sent.
            self._finder.close()
        return self._finder

    def mend_standbys(self) -> None:
        """Replace any damaged model now: by the time that it is needed, the network is down."""
        settings = self._settings
        if any(settings.is_auto(stage) and settings.engine(stage) != "local" for stage in STAGES):
            try:
                LocalEngines(settings, log.info).prepare()
            except (Fault, Mistake) as failure:
                log.warning("Carl may be unable to fall back on the device: %s", failure)

    def obey(self, command: Command) -> None:
        if isinstance(command, Erase | StopListening):
            self._local.searches.forget()

    def close(self) -> None:
        self._closed = True
        if self._finder:
            self._finder.close()
        self._cloud.close()

    def _table_checker(self, *, live: bool) -> Checker:
        engine = self._settings.engine("check")
        if engine == "local":
            return self._local.checker()
        failover = self._failover("check", self._cloud.checker(), self._local.checker)
        return FailoverChecker(failover, engine, self._limit(live=live))

    def _rater(self, answerer: Checker, *, live: bool) -> Checker:
        from carl_kiosk.modes.debate import engines as debate
        from carl_kiosk.modes.debate.rater import Rater

        agent_pool, engine = self._agent_pool(), self._settings.engine("check")
        local = debate.local_judge(self._settings, agent_pool)
        judge: Judge = local
        if engine != "local":
            failover = self._failover("check", self._cloud.judge(agent_pool), lambda: local)
            judge = debate.FailoverJudge(failover, has_stand_in=self._settings.is_auto("check"))
        return Rater(judge, engine, answerer, debate.timing(live=live))

    def _prompter(self, *, live: bool) -> Checker:
        from carl_kiosk.modes.assist import engines as assist

        finder = partial(self.finder, live=live)

        def local() -> Checker:
            return assist.local_prompter(self._settings, self._local, finder())

        engine = self._settings.engine("check")
        if engine == "local":
            if (lack := assist.lack_of_documents(self._settings)) and live:
                self._post(lack)
            elif lack:
                log.warning("%s", lack.text)
            return local()
        persona = partial(assist.persona_prompt, self._settings)
        cloud = self._cloud.prompter(persona, assist.dispensable(finder))
        return FailoverChecker(
            self._failover("check", cloud, local), engine, self._limit(live=live)
        )

    def _agent_pool(self) -> "AgentPool":
        from carl_kiosk.modes.debate import engines as debate

        self._agents = self._agents or debate.agent_pool(self._settings, self._local)
        return self._agents

    def _failover(self, stage: str, cloud: Engine, local: Callable[[], Engine]) -> Failover[Engine]:
        auto, engine = self._settings.is_auto(stage), self._settings.engine(stage)
        return Failover(
            stage,
            cloud,
            Standby(local) if auto else None,
            leaving=self._leaving(stage),
            post=self._post,
            patience_seconds=BLIP_SECONDS if auto else _PATIENCE_SECONDS[stage],
            service=_SERVICES.get(engine, engine),
        )

    def _limit(self, *, live: bool) -> TimeLimit:
        goes_stale = live and self._settings.carl.mode != "debate"
        return TimeLimit(self._settings.carl.stale_seconds if goes_stale else math.inf)

    def _leaving(self, stage: str) -> Leaving:
        if self._settings.engine(stage) == "openai" and is_loopback(self._settings.openai.base_url):
            return Leaving.NOTHING
        return Leaving.SOUND if stage == "hear" else Leaving.TEXT
