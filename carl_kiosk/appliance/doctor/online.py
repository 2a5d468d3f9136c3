"""Trying each stage and online source against its service, with no retry and no stand-in."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from threading import Event

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.appliance.doctor.history import examine_history_server
from carl_kiosk.appliance.doctor.records import examine_billing
from carl_kiosk.appliance.doctor.samples import QUESTION, spoken_question
from carl_kiosk.check import Progress
from carl_kiosk.config.keeping import history_url
from carl_kiosk.config.settings import GEMINI_KEY, STAGES, Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Fact, Outcome, Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge import Evidence, Query
from carl_kiosk.knowledge.online.configured import online_sources
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.cloud import CloudEngines
from carl_kiosk.providers.gemini.billing import probe
from carl_kiosk.providers.gemini.prices import BudgetMeter
from carl_kiosk.providers.local.engines import LocalEngines

_MENDS = {
    Cause.NETWORK: "Check the Wi-Fi or the cable, and [{engine}] base_url.",
    Cause.CLOCK: "Wait a minute on the network, or run `timedatectl` to see why it is not set.",
    Cause.BUSY: "Try again in a minute.",
    Cause.SLOW: "Try again in a minute. If it recurs, name a faster model under [{engine}].",
    Cause.NO_WORDS: "Try again in a minute. If it recurs, name another model under [{engine}].",
    Cause.BAD_KEY: "Put a working key in .env. Gemini's come from aistudio.google.com/apikey.",
    Cause.MINUTE_QUOTA: "Try again in a minute. If it recurs, lower [gemini] spots_per_minute.",
    Cause.DAY_QUOTA: "It renews at midnight Pacific time.",
    Cause.QUOTA: "Look at the project's credit, spending limit and quotas at aistudio.google.com.",
    Cause.NO_BILLING: "Turn on billing for the key's project, at aistudio.google.com/apikey.",
    Cause.NO_CREDIT: "Add credit in the service's console.",
    Cause.CAP: "Raise [gemini] daily_cap_dollars, or wait until tomorrow.",
    Cause.UNCOUNTED: "`carl doctor` says where the file is.",
    Cause.NO_MODEL: "Name a model that is served under [{engine}] in config.ini.",
    Cause.REFUSED: "See the warning above; a newer Carl or other models may be needed.",
}
_ENGINE_MENDS = {
    ("deepgram", Cause.BAD_KEY): "Put a key from console.deepgram.com in .env as DEEPGRAM_API_KEY.",
    ("deepgram", Cause.NO_MODEL): "Name a [deepgram] model that has all of [carl] languages.",
}
_SOURCE_MENDS = {
    ("wikipedia", Cause.REFUSED): "Check [online] wikipedia_contact and wikipedia_url.",
    ("searxng", Cause.REFUSED): "Add json to search.formats in SearXNG's settings.yml.",
    ("vectara", Cause.BAD_KEY): "Put a key that may query the corpus in .env, as VECTARA_API_KEY.",
    ("vectara", Cause.REFUSED): "Check [online] vectara_corpus.",
}
_SEARCH = Query(("Mars",), ("Mars", "moons"), "How many moons does Mars have?")


def examine_services(
    settings: Settings, say: Callable[[str], None] = lambda _: None
) -> Iterator[Finding]:
    """`say` is told of each slow step, such as a download."""
    if uses_gemini := settings.needing_billing or "gemini" in map(settings.engine, STAGES):
        settings, finding = _try_billing(settings)
        yield finding
    stages = [stage for stage in STAGES if settings.engine(stage) != "local"]
    sources = online_sources(settings)
    if history_url(settings):
        yield examine_history_server(settings)
    elif not (stages or sources or uses_gemini):
        mend = f"To use Gemini, put {GEMINI_KEY}=... in .env and leave [engines] at auto."
        yield Finding("online", Health.FAILED, "Every stage is local: nothing to try.", mend)
        return
    for name, source in sources.items():
        yield _try_source(name, source, settings.online.wait_seconds)
    if not stages:
        return
    trials = {"hear": _hear, "spot": _spot, "check": _check}
    cloud = CloudEngines(settings, LocalEngines(settings, say), lambda _: None)
    with closing(cloud), ThreadPoolExecutor() as side_by_side:
        yield from side_by_side.map(
            lambda stage: _try(stage, settings.engine(stage), partial(trials[stage], cloud)), stages
        )


def _try_billing(settings: Settings) -> tuple[Settings, Finding]:
    with closing(Budget(settings.state_dir, settings.gemini.daily_cap_dollars)) as budget:
        try:
            settings = replace(settings, billing=probe(settings, BudgetMeter(budget)))
        except Fault as fault:
            return settings, _failure("billing", "gemini", fault)
    return settings, next(examine_billing(settings))


def _try(stage: str, engine: str, trial: Callable[[], str]) -> Finding:
    began = time.monotonic()
    try:
        result = trial()
    except Fault as fault:
        return _failure(stage, engine, fault)
    return Finding(stage, Health.OK, f"{engine} {result} in {time.monotonic() - began:.1f} s")


def _failure(part: str, engine: str, fault: Fault) -> Finding:
    mend = "Run this again with CARL_LOG_LEVEL=debug to see the exchange."
    if isinstance(fault, Outage):
        mend = _ENGINE_MENDS.get((engine, fault.cause), _MENDS[fault.cause])
    return Finding(part, Health.FAILED, str(fault), mend.format(engine=engine))


def _try_source(name: str, source: Evidence, wait_seconds: float) -> Finding:
    began = time.monotonic()
    try:
        passages = source.search(_SEARCH)
    except Outage as outage:
        mend = _SOURCE_MENDS.get(
            (name, outage.cause), f"Check the network and [online] {name}_url."
        )
        if outage.cause in (Cause.BUSY, Cause.MINUTE_QUOTA):
            mend = _MENDS[Cause.BUSY]
        return Finding(name, Health.FAILED, str(outage), mend)
    took = time.monotonic() - began
    text = f"found {len(passages)} passage{'s' * (len(passages) != 1)} in {took:.1f} s"
    if took > wait_seconds:
        return Finding(name, Health.NOTE, text, "That is too late: raise [online] wait_seconds.")
    return Finding(name, Health.OK if passages else Health.NOTE, text)


def _hear(cloud: CloudEngines) -> str:
    hearer = cloud.hearer()
    try:
        text = " ".join(each.text for each in hearer.hear(spoken_question()) if each.final)
    finally:
        hearer.rest()
    if not text:
        raise Fault("It took the recording, and wrote no words.")
    return f"heard “{text}”"


def _spot(cloud: CloudEngines) -> str:
    spots = cloud.spotter(paced=False).spot(Talk((Utterance(QUESTION, number=1),)), Event())
    if not spots:
        raise Fault(f"It found no question in “{QUESTION}”.")
    return f"spotted “{spots[0].question}”"


def _check(cloud: CloudEngines) -> str:
    verdict = cloud.checker().check(Fact(1, QUESTION, None, Utterance(QUESTION)), Progress())
    if verdict.outcome is not Outcome.ANSWER:
        raise Fault(f"Its verdict on “{QUESTION}” was {verdict.outcome}, and not an answer.")
    return f"answered “{verdict.text}”{' after a search' if verdict.grounded else ''}"
