"""Building assist mode's prompters."""

import logging
from collections.abc import Callable
from functools import partial
from threading import Event

from carl_kiosk.check import Checker
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.events import Faulted, Impact
from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge.library.catalogue import Catalogue
from carl_kiosk.knowledge.personas import PLAIN_PROMPT, Personas, seen_by
from carl_kiosk.knowledge.semantic.finder import Finder
from carl_kiosk.modes.assist.cards import Search
from carl_kiosk.modes.assist.local_prompter import LocalPrompter
from carl_kiosk.modes.assist.search import finder
from carl_kiosk.providers.builder import EngineBuilder
from carl_kiosk.providers.deadline import TimeLimit
from carl_kiosk.providers.failover import Standby
from carl_kiosk.providers.local.english_only import EnglishChecker
from carl_kiosk.spot import Spotter

log = logging.getLogger(__name__)

_NOTICE_SECONDS = 60.0
#: A large model can pass over a passage that does not fit, so it is shown doubtful ones too.
_MODEL_LEEWAY = 6.0


class _NoSpotter:
    """Stands where the other modes have a spotter. The policy sends it nothing."""

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        return []


def spotter(builder: EngineBuilder, *, live: bool) -> Spotter:
    return _NoSpotter()


def checker(builder: EngineBuilder, *, live: bool) -> Checker:
    settings, provider = builder.settings, builder.provider("check")
    documents = partial(shared_finder, builder, live=live)

    def local() -> Checker:
        rank, rewriter = builder.local.reranker().scores, builder.local.rewriter()
        prompter = LocalPrompter(documents().find, rank, rewriter, builder.local.headings.allow)
        return EnglishChecker(prompter, settings.carl.languages)

    def service() -> Checker:
        from carl_kiosk.modes.assist.llm_prompter import ModelPrompter

        is_small = builder.is_small("check")
        persona = partial(_persona_prompt, settings)
        search = _dispensable(documents, 0 if is_small else _MODEL_LEEWAY)
        return ModelPrompter(
            builder.checking_model,
            builder.prompts,
            provider.name,
            persona,
            search,
            is_small=is_small,
        )

    if provider.is_on_device and (lack := _lack_of_documents(settings)):
        if live:
            builder.post(lack)
        else:
            log.warning("%s", lack.text)
    return builder.checker(local, service, TimeLimit.of(settings, live=live))


def shared_finder(builder: EngineBuilder, *, live: bool) -> Finder:
    return builder.shared("finder", partial(finder, builder, live=live))


def _lack_of_documents(settings: Settings) -> Faulted | None:
    """With no documents the local engine is silent, and would seem broken."""
    if seen_by(settings.assist.persona, Catalogue(settings.state_dir).entries()):
        return None
    text = Phrase(
        "Carl has no documents to prompt from: add some from the phone, or with carl knowledge."
    )
    return Faulted("documents", text, Impact.WORKED_AROUND, _NOTICE_SECONDS)


def _dispensable(build: Callable[[], Finder], leeway: float) -> Search:
    """The search for a language model, which starts even if the search cannot."""
    standby = Standby(build)
    try:
        return partial(build().find, leeway=leeway)
    except (Fault, Mistake) as failure:
        log.warning("The documents cannot be searched yet: %s", failure)
        return lambda text: standby().find(text, leeway)


def _persona_prompt(settings: Settings) -> str:
    try:
        return Personas(settings.state_dir).read(settings.assist.persona).prompt
    except Mistake:
        # It has just been removed.
        return PLAIN_PROMPT
