"""Building a debate's spotter, agents and judges."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from carl_kiosk.check import Checker
from carl_kiosk.check.local.checker import LocalChecker
from carl_kiosk.check.local.confidence import CAUTIONS
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.events import Sending
from carl_kiosk.core.facts import Outcome, Spot, Verdict
from carl_kiosk.core.scene import Leaving
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.online.allowlist import AllowList
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.knowledge.online.fetch import Fetcher
from carl_kiosk.knowledge.online.searxng import Searxng
from carl_kiosk.knowledge.online.wikipedia import Wikipedia
from carl_kiosk.knowledge.sources import Sources
from carl_kiosk.modes.debate.addresses import remote_agents
from carl_kiosk.modes.debate.agent_pool import AgentPool
from carl_kiosk.modes.debate.agents import Agent, Tool
from carl_kiosk.modes.debate.check_state import CheckState, Timing
from carl_kiosk.modes.debate.claim_parts import take_apart
from carl_kiosk.modes.debate.corpus import KnowledgeAgent, ServiceAgent
from carl_kiosk.modes.debate.local_judge import DISSENT, LocalJudge
from carl_kiosk.modes.debate.rater import Judge, Rater
from carl_kiosk.modes.debate.reader import Reader
from carl_kiosk.modes.debate.remote import RemoteAgent
from carl_kiosk.modes.debate.spotter import DebateSpotter, JudgingSpotter
from carl_kiosk.modes.debate.web import SearchAgent
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.builder import EngineBuilder
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.providers.failover import Failover, Standby
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.providers.local.english_only import EnglishChecker, EnglishSpotter
from carl_kiosk.spot import Spotter

#: For `carl check` and `ask`. It is well short of the time after which a worker is taken to hang.
_PATIENCE_SECONDS = 120.0
#: A debate's claims wait their turn, and never go stale.
_NO_LIMIT = TimeLimit(math.inf)


def spotter(builder: EngineBuilder, *, live: bool) -> Spotter:
    if live:
        # The policy calls it on the main thread, which must not wait for its tables to load.
        take_apart(Spot.claim("Rents rose in Lima", Utterance("")))

    def local() -> Spotter:
        return EnglishSpotter(DebateSpotter(builder.local.gate(), builder.local.rewriter()))

    return JudgingSpotter(builder.spotter(local, _NO_LIMIT, live=live, debate=True), builder.gate())


def checker(builder: EngineBuilder, *, live: bool) -> Checker:
    settings, provider = builder.settings, builder.provider("check")
    if remote_agents(settings):
        builder.post(Sending("evidence", Leaving.TEXT))
    answerer, agents = builder.fact_checker(_NO_LIMIT), shared_agent_pool(builder)
    local = LocalJudge(agents, CAUTIONS[settings.carl.caution])
    judge: Judge = local
    if not provider.is_on_device:
        from carl_kiosk.modes.debate.llm_judge import ModelJudge

        service: Judge = ModelJudge(
            builder.checking_model,
            builder.prompts,
            provider.name,
            agents,
            is_small=builder.is_small("check"),
            referee=builder.referee(),
        )
        failover = builder.failover("check", service, lambda: local)
        judge = FailoverJudge(failover, has_stand_in=settings.is_auto("check"))
    timing = Timing(patience_seconds=0 if live else _PATIENCE_SECONDS)
    return Rater(judge, provider.name, answerer, timing)


def shared_agent_pool(builder: EngineBuilder) -> AgentPool:
    """The HTTP API offers the same agents, in any mode."""
    return builder.shared("agents", partial(agent_pool, builder.settings, builder.local))


class FailoverJudge:
    def __init__(self, failover: Failover[Judge], *, has_stand_in: bool) -> None:
        self._failover = failover
        self._has_stand_in = has_stand_in

    def rate(self, state: CheckState) -> Verdict:
        rated = list(self._failover.run(lambda judge: self._rate(judge, state), state.cancelled))
        return rated[0] if rated else Verdict(Outcome.DROPPED)

    def _rate(self, judge: Judge, state: CheckState) -> Iterator[Verdict]:
        if state.closed.is_set():
            return
        verdict = judge.rate(state)
        # A service that is always too slow is of no more use than one that is down.
        if self._has_stand_in and judge is self._failover.cloud and not state.seconds_left:
            raise Outage(self._failover.service, Cause.SLOW)
        yield verdict


def agent_pool(settings: Settings, local: LocalEngines) -> AgentPool:
    """The models that weigh prose are loaded at their first use: a language model needs none."""
    local, allowed = local.without_network(), AllowList(settings.debate.allow)
    reader = Reader(local.retriever(), _weigher(settings, local))
    knowledge = KnowledgeAgent(local.exact_steps(), Standby(local.checker), local.sources(), reader)
    corpus: list[Agent] = [knowledge]
    web: list[Agent] = []
    for source in online_sources(settings, allowed, searches=local.searches).values():
        if isinstance(source, Wikipedia):
            web.append(ServiceAgent(source, reader, allowed))
        elif isinstance(source, Searxng):
            web.append(SearchAgent(source, Fetcher(allowed), reader))
        else:
            corpus.append(ServiceAgent(source, reader))
    agents = {Tool.CORPUS: corpus, Tool.WEB: web}
    for name, url in remote_agents(settings).items():
        tool = Tool[name.upper()]
        agents[tool] = [RemoteAgent(tool, url, allowed)]
    return AgentPool(agents)


def _weigher(settings: Settings, local: LocalEngines) -> Callable[[Sources], Checker]:
    return lambda sources: EnglishChecker(
        LocalChecker((), local.prose(sources), DISSENT), settings.carl.languages
    )
