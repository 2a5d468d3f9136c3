"""The engines that need a service. Each makes one attempt, and raises Outage if that fails."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from carl_kiosk.check import Checker
from carl_kiosk.config.prompts import Prompts
from carl_kiosk.config.settings import DEEPGRAM_KEY, GEMINI_KEY, OPENAI_KEY, Settings
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.events import Event
from carl_kiosk.hear import Hearer
from carl_kiosk.modes.assist.cards import Search
from carl_kiosk.net.language_model import LanguageModel
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.gemini.account import Account
from carl_kiosk.providers.gemini.billing import RememberedTier, TalkMeter
from carl_kiosk.providers.gemini.model_fallback import ModelFallback
from carl_kiosk.providers.gemini.prices import BudgetMeter
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.spot import Spotter

if TYPE_CHECKING:
    from carl_kiosk.modes.debate.agent_pool import AgentPool
    from carl_kiosk.modes.debate.rater import Judge

#: On the dear side for a fast model, so that the cap comes early rather than late.
_ASSUMED_DOLLARS_PER_MILLION_TOKENS = 2.0


class CloudEngines:
    def __init__(
        self, settings: Settings, local: LocalEngines, post: Callable[[Event], None]
    ) -> None:
        self._settings = settings
        self._local = local
        #: For the voices that Deepgram tells apart. No number is given twice.
        self._speaker_numbers = count(1)
        self.budget = Budget(settings.state_dir, settings.gemini.daily_cap_dollars, post)

    def hearer(self) -> Hearer:
        from carl_kiosk.hear.language import LabellingHearer

        is_deepgram = self._engine("hear", "gemini", "deepgram") == "deepgram"
        hearer = self._deepgram_hearer() if is_deepgram else self._gemini_hearer()
        return LabellingHearer(hearer, self._settings.carl.languages)

    def spotter(self, *, paced: bool) -> Spotter:
        from carl_kiosk.spot.llm.spotter import ModelSpotter

        debate = self._settings.carl.mode == "debate"
        if self._engine("spot", "gemini", "openai") == "openai":
            return ModelSpotter(self._openai(), self._prompts, debate=debate)
        gemini = self._settings.gemini
        model = self._gemini("spot", gemini.spot_models, tools=False)
        pace = gemini.spots_per_minute if paced else None
        return ModelSpotter(model, self._prompts, requests_per_minute=pace, debate=debate)

    def checker(self) -> Checker:
        from carl_kiosk.check.llm.checker import ModelChecker

        engine = self._settings.engine("check")
        # Google's search has no allow-list, and its terms forbid broadcasting.
        if engine == "gemini" and self._settings.carl.mode != "debate":
            model = self._gemini("check", self._settings.gemini.check_models, tools=True)
            return ModelChecker(model, self._prompts, "gemini")

        from carl_kiosk.check.llm.research import Research

        local = self._local
        research = Research(local.sources(), local.reranker(), local.exact_steps())
        return ModelChecker(self._without_search, self._prompts, engine, research)

    def judge(self, agent_pool: "AgentPool") -> "Judge":
        from carl_kiosk.modes.debate.llm_judge import ModelJudge

        engine = self._settings.engine("check")
        return ModelJudge(self._without_search, self._prompts, engine, agent_pool)

    def prompter(self, persona: Callable[[], str], search: Search) -> Checker:
        from carl_kiosk.modes.assist.llm_prompter import ModelPrompter

        engine = self._settings.engine("check")
        return ModelPrompter(self._without_search, self._prompts, engine, persona, search)

    def close(self) -> None:
        self.budget.close()
        if self._settings.engine("hear") == "deepgram":
            from carl_kiosk.providers.streaming.websocket import await_farewells

            await_farewells()

    def _engine(self, stage: str, *known: str) -> str:
        """Raises Mistake rather than send the talk to a service that nobody chose."""
        if (engine := self._settings.engine(stage)) not in known:
            raise Mistake(f"Carl has no engine called {engine} to {stage} with.")
        return engine

    def _gemini_hearer(self) -> Hearer:
        from carl_kiosk.providers.gemini.hearer import GeminiHearer

        fallback = ModelFallback(self._settings.gemini.hear_models)
        return GeminiHearer(
            self._account("hear"), fallback, languages=self._settings.carl.languages
        )

    def _deepgram_hearer(self) -> Hearer:
        from carl_kiosk.providers.deepgram import account
        from carl_kiosk.providers.deepgram.hearer import DeepgramHearer

        server, key = self._settings.deepgram, self._settings.secrets[DEEPGRAM_KEY]
        ours = account.Account(server.base_url, key, server.model, self._settings.carl.languages)
        return DeepgramHearer(ours, self._speaker_numbers, self.budget)

    def _account(self, stage: str) -> Account:
        settings, budget = self._settings, self.budget
        is_guarded = stage in settings.needing_billing
        meter = TalkMeter(budget, settings) if is_guarded else BudgetMeter(budget)
        key = settings.secrets[GEMINI_KEY]
        return Account(settings.gemini.base_url, key, meter, RememberedTier(settings))

    @cached_property
    def _prompts(self) -> Prompts:
        from carl_kiosk.providers.context import Context

        return Prompts(self._settings.state_dir / "prompts", Context(self._settings))

    @cached_property
    def _without_search(self) -> LanguageModel:
        """The checker's model, for Carl's own evidence."""
        if self._engine("check", "gemini", "openai") == "openai":
            return self._openai()

        from carl_kiosk.providers.gemini.rest import CHECKING, GeminiModel

        fallback = ModelFallback(self._settings.gemini.check_models)
        return GeminiModel(self._account("check"), fallback, tools=False, limits=CHECKING)

    def _gemini(self, stage: str, models: tuple[str, ...], *, tools: bool) -> LanguageModel:
        from carl_kiosk.providers.gemini.rest import GeminiModel

        return GeminiModel(self._account(stage), ModelFallback(models), tools=tools)

    def _openai(self) -> LanguageModel:
        from carl_kiosk.providers.openai.chat import OpenAIModel, Tariff

        server = self._settings.openai
        key = self._settings.secrets.get(OPENAI_KEY)
        if (price := server.dollars_per_million_tokens) is None:
            is_paid = key and server.base_url.lower().startswith("https:")
            price = _ASSUMED_DOLLARS_PER_MILLION_TOKENS if is_paid else 0
        tariff = Tariff(self.budget, price) if price else None
        return OpenAIModel(server.base_url, server.model or "", key, tariff)
