"""Any server with OpenAI's chat protocol as a provider: it spots and checks."""

from __future__ import annotations

from dataclasses import dataclass
from threading import Event
from typing import TYPE_CHECKING, Annotated

from carl_kiosk.config.kinds import ADDRESS, SWITCH, TEXT, number, optional
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.providers.provider import ApiKey, Provider, Resources, Wording

if TYPE_CHECKING:
    from carl_kiosk.net.language_model import LanguageModel

SERVICE = Phrase("the language model server")
_KEY = "OPENAI_API_KEY"
#: On the dear side for a fast model, so that the cap comes early rather than late.
_ASSUMED_DOLLARS_PER_MILLION_TOKENS = 2.0
_USUAL_TOKENS = 1500


@dataclass(frozen=True, slots=True)
class OpenAI:
    base_url: Annotated[str, ADDRESS] = "http://localhost:11434"
    model: Annotated[str | None, optional(TEXT)] = None
    small: Annotated[bool, SWITCH] = True
    dollars_per_million_tokens: Annotated[float | None, optional(number(0, 1000))] = None


def _lacks(settings: Settings) -> str | None:
    return None if settings.of(OpenAI).model else Phrase("the name of a model in [openai] model")


def _dollars_per_million_tokens(settings: Settings) -> float:
    server = settings.of(OpenAI)
    if server.dollars_per_million_tokens is not None:
        return server.dollars_per_million_tokens
    is_paid = settings.secrets.get(_KEY) and server.base_url.lower().startswith("https:")
    return _ASSUMED_DOLLARS_PER_MILLION_TOKENS if is_paid else 0


def _request_dollars(settings: Settings, stage: str) -> float:
    return _dollars_per_million_tokens(settings) * _USUAL_TOKENS / 1e6


def _language_model(resources: Resources, stage: str) -> LanguageModel:
    from carl_kiosk.providers.openai.chat import OpenAIModel, Tariff

    server, key = resources.settings.of(OpenAI), resources.settings.secrets.get(_KEY)
    price = _dollars_per_million_tokens(resources.settings)
    tariff = Tariff(resources.budget, price) if price else None
    return OpenAIModel(server.base_url, server.model or "", key, tariff)


def _test_key(key: str, settings: Settings) -> None:
    from carl_kiosk.net.language_model import Prompt
    from carl_kiosk.providers.openai.chat import OpenAIModel

    server = settings.of(OpenAI)
    if not server.model:
        raise Fault("Name a model in [openai] model first.")
    model = OpenAIModel(server.base_url, server.model, key)
    list(model.stream(Prompt("Reply with the one word OK.", "Hello."), Event()))


OPENAI = Provider(
    name="openai",
    label="Your own server",
    service=SERVICE,
    section=OpenAI,
    wording={
        "base_url": Wording(
            "Your own server’s address",
            "Any with OpenAI’s chat protocol, such as Ollama or llama.cpp.",
        ),
        "model": Wording("Your own server’s model"),
        "dollars_per_million_tokens": Wording(
            "Its price for a million tokens, in US dollars",
            "For the cost cap.",
            empty="2 with a key and https, else 0",
        ),
    },
    key=ApiKey(_KEY, "OpenAI-compatible server", _test_key, is_required=False),
    lacks=_lacks,
    models=lambda settings, stage: [settings.of(OpenAI).model or ""],
    request_dollars=_request_dollars,
    language_model=_language_model,
    is_small=lambda settings: settings.of(OpenAI).small,
)
