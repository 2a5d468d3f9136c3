"""Any server that speaks OpenAI's chat protocol, such as Ollama or llama.cpp."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import product
from threading import Event
from urllib.parse import urlsplit

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.wording import Phrase
from carl_kiosk.net.http import Cancelled, Client, Refusal
from carl_kiosk.net.http_connection import Limits
from carl_kiosk.net.language_model import Calling, NoFunctions, Piece, Prompt, ToolUse, Words
from carl_kiosk.net.outage import Cause, Outage
from carl_kiosk.net.sse import Json
from carl_kiosk.providers.budget import Budget
from carl_kiosk.providers.openai import calls as openai_calls
from carl_kiosk.providers.openai.provider import SERVICE

_BLOCKED = Phrase("The reply from {service} was blocked.")
_CUT_SHORT = Phrase("The reply from {service} was cut short.")
#: A home computer may have to load its model first, and then read the prompt on a CPU.
_LIMITS = Limits(silence_seconds=90, total_seconds=180)
#: Half of Ollama's default context, with room for a model that insists on thinking.
_TOKENS = 2048
#: What to ask for, best first. A server that finds one invalid is offered the next.
_OPTIONS: tuple[dict[str, object], ...] = (
    {"max_tokens": _TOKENS, "temperature": 0, "reasoning_effort": "none"},
    {"max_tokens": _TOKENS, "temperature": 0},
    {"max_completion_tokens": _TOKENS},
)
#: Servers do not agree on a word for a reply that ended well.
_GOOD_ENDINGS = ("stop", "eos", "eos_token", "end_turn", "tool_calls")
#: Where servers that set thoughts apart from the content put them.
_THOUGHTS = ("reasoning", "reasoning_content")
_TOO_LONG = re.compile(r"context[ _](size|length|window)", re.IGNORECASE)
_ABOUT_FUNCTIONS = re.compile(r"^(?!.*reasoning).*\btool", re.IGNORECASE | re.DOTALL)
_OPEN, _CLOSE = "<think>", "</think>"
_TAG = re.compile(f"({_OPEN}|{_CLOSE})")
#: Servers differ in whether they count a stream's tokens, and some refuse to be asked.
_CHARS_A_TOKEN = 4


@dataclass(frozen=True, slots=True)
class Tariff:
    """What a paid server charges, for tokens in and out alike."""

    budget: Budget
    dollars_per_million_tokens: float


class OpenAIModel:
    """A LanguageModel."""

    def __init__(
        self, base_url: str, model: str, key: str | None, tariff: Tariff | None = None
    ) -> None:
        self._tariff = tariff
        self._url = _endpoint(base_url)
        self._model = model
        self._key = key
        self._client = Client(SERVICE, {"Authorization": f"Bearer {key}"} if key else {}, _LIMITS)
        #: The first of the options that the server has been seen to accept.
        self._accepted = 0
        self._takes_schemas = True

    def stream(self, prompt: Prompt, cancelled: Event) -> Iterator[Piece]:
        if self._tariff:
            self._tariff.budget.allow(SERVICE)
        schemas = [prompt.schema, None] if prompt.schema and self._takes_schemas else [None]
        with suppress(Cancelled):
            # A refusal seldom says whether it is of an option or of the schema.
            for choice, schema in product(range(self._accepted, len(_OPTIONS)), schemas):
                try:
                    yield from self._request(choice, schema, prompt, cancelled)
                    return
                except Refusal as refusal:
                    refusal.report(SERVICE, self._key, prompt.text)
                    if prompt.functions and not prompt.rounds and _lacks_functions(refusal):
                        raise NoFunctions(
                            Phrase("The language model cannot call functions.")
                        ) from None
                    if refusal.status not in (400, 422) or _TOO_LONG.search(refusal.message):
                        raise _classify(refusal) from None
            raise Outage(SERVICE, Cause.REFUSED)

    def _request(
        self, choice: int, schema: object, prompt: Prompt, cancelled: Event
    ) -> Iterator[Piece]:
        if cancelled.is_set():
            raise Cancelled
        body = self._body(choice, schema, prompt)
        characters = len(json.dumps(body, ensure_ascii=False))
        thoughts, asked, is_whole = _Thoughts(), openai_calls.CallReader(prompt), False
        with self._client.post(self._url, body, cancelled) as reply, ExitStack() as after:
            after.callback(lambda: self._charge(characters if reply.is_accepted else 0))
            for event in reply.events():
                self._accepted = choice
                self._takes_schemas &= schema == prompt.schema
                if error := event["error"]:
                    refusal = Refusal(error["code"].count or 500, error)
                    refusal.report(SERVICE, self._key, prompt.text)
                    raise _classify(refusal)
                step = event["choices"].first
                characters += sum(len(step["delta"][name].text) for name in ("content", *_THOUGHTS))
                ending = step["finish_reason"].text
                if ending and ending not in _GOOD_ENDINGS:
                    is_blocked = ending == "content_filter"
                    raise reply.fault(_BLOCKED if is_blocked else _CUT_SHORT)
                yield from thoughts.strip(step["delta"], is_last=bool(ending))
                asked.add(step["delta"]["tool_calls"])
                if ending:
                    is_whole = True
                    reply.mark_whole()
            if not is_whole or thoughts.is_open:
                raise reply.fault(_CUT_SHORT)
        calls = asked.calls()
        if calls and prompt.functions and prompt.calling is Calling.MAY_NOT:
            # Ollama ignores `tool_choice`. Others refuse past calls unless the tools come too.
            yield ToolUse()
            yield from self._request(choice, schema, replace(prompt, functions=()), cancelled)
        elif calls:
            yield calls
        elif thoughts.were_all:
            raise Outage(SERVICE, Cause.NO_WORDS)

    def _body(self, choice: int, schema: object, prompt: Prompt) -> dict[str, object]:
        messages = [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.text},
            *openai_calls.history(prompt),
        ]
        body = {"model": self._model, "messages": messages, "stream": True, **_OPTIONS[choice]}
        body |= openai_calls.offer(prompt)
        if schema:
            named = {"name": "reply", "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return body

    def _charge(self, characters: int) -> None:
        if tariff := self._tariff:
            tokens = characters / _CHARS_A_TOKEN
            tariff.budget.spend(tokens * tariff.dollars_per_million_tokens / 1e6)


class _Thoughts:
    """Takes out the <think> blocks that some servers leave in the text, split as they may be."""

    def __init__(self) -> None:
        self.is_open = False
        self._held = ""
        self._has_thought = self._has_words = False

    @property
    def were_all(self) -> bool:
        """Whether the model thought, and then said nothing."""
        return self._has_thought and not self._has_words

    def strip(self, delta: Json, *, is_last: bool) -> Iterator[Piece]:
        self._has_thought |= any(delta[name].text for name in _THOUGHTS)
        text = delta["content"].text
        text, self._held = self._held + text, ""
        head, bracket, tail = text.rpartition("<")
        start = bracket + tail
        if not is_last and any(tag.startswith(start) and tag != start for tag in (_OPEN, _CLOSE)):
            text, self._held = head, start
        for part in _TAG.split(text):
            if part == _CLOSE:
                self._has_thought, self._has_words = True, self._has_words and self.is_open
            if part == _CLOSE and not self.is_open:
                # The server's template opened the block, so all before this was thought.
                yield ToolUse()
            elif part in (_OPEN, _CLOSE):
                self.is_open = part == _OPEN
            elif part and not self.is_open:
                self._has_words |= not part.isspace()
                yield Words(part)


def _endpoint(base_url: str) -> str:
    """Servers give their address as an origin, with a version, or as the whole endpoint."""
    base = base_url.rstrip("/").removesuffix("/chat/completions")
    has_version = re.search(r"/v\d", urlsplit(base).path)
    return f"{base}{'' if has_version else '/v1'}/chat/completions"


def _lacks_functions(refusal: Refusal) -> bool:
    """Ollama says so with a 400, and llama.cpp with a 500."""
    return refusal.status in (400, 422, 500) and bool(_ABOUT_FUNCTIONS.match(refusal.message))


def _classify(refusal: Refusal) -> Fault:
    status = refusal.status
    if _TOO_LONG.search(refusal.message):
        return Fault(Phrase("The language model's context is too small for Carl's prompt."))
    # OpenAI tells of spent credit with a 429, as if it would pass.
    if status == 402 or refusal.error["code"].text == "insufficient_quota":
        return Outage(SERVICE, Cause.NO_CREDIT)
    if status in (401, 403):
        return Outage(SERVICE, Cause.BAD_KEY)
    if status == 404 and "model" in refusal.message.lower():
        return Outage(SERVICE, Cause.NO_MODEL)
    # A home server's 429 is a full queue, and its 503 a model that is still loading.
    if status >= 500 or status in (408, 429):
        return Outage(SERVICE, Cause.BUSY, refusal.retry_seconds)
    return Outage(SERVICE, Cause.REFUSED)
