"""Function calling in OpenAI's chat protocol."""

import json
from dataclasses import dataclass

from carl_kiosk.net.language_model import Call, Calling, Calls, Prompt
from carl_kiosk.net.sse import Json

_CHOICES = {Calling.MUST: "required", Calling.MAY: "auto", Calling.MAY_NOT: "none"}


def offer(prompt: Prompt) -> dict[str, object]:
    """The fields of a request that offer its functions."""
    tools = [
        {
            "type": "function",
            "function": {"name": f.name, "description": f.description, "parameters": f.parameters},
        }
        for f in prompt.functions
    ]
    return {"tools": tools, "tool_choice": _CHOICES[prompt.calling]} if tools else {}


def history(prompt: Prompt) -> list[object]:
    """The messages that follow the user's."""
    messages: list[object] = []
    for each in prompt.rounds:
        messages.append(each.calls.turn)
        for call, result in zip(each.calls.calls, each.results, strict=True):
            content = json.dumps(result, ensure_ascii=False)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
    return messages


@dataclass(slots=True)
class _Draft:
    index: int
    id: str
    name: str = ""
    arguments: str = ""
    #: Where Google's own compatible server puts its thought signature.
    extra: object = None


class CallReader:
    """Puts calls together from the fragments in which they are streamed."""

    def __init__(self, prompt: Prompt) -> None:
        self._round = len(prompt.rounds)
        self._drafts: list[_Draft] = []

    def add(self, fragments: Json) -> None:
        for fragment in fragments:
            draft, arguments = self._draft(fragment), fragment["function"]["arguments"]
            draft.name = draft.name or fragment["function"]["name"].text
            is_parsed = isinstance(arguments.value, dict)
            draft.arguments += json.dumps(arguments.value) if is_parsed else arguments.text
            draft.extra = fragment["extra_content"].value or draft.extra

    def calls(self) -> Calls | None:
        calls, written = [], []
        for at, draft in enumerate(self._drafts):
            # Some servers give no ids, and refuse to be sent back arguments that are not JSON.
            arguments = Json.parse(draft.arguments).value
            call = Call(draft.id or f"call_{self._round}_{at}", draft.name, arguments)
            function = {"name": call.name, "arguments": json.dumps(arguments or {})}
            extra = {"extra_content": draft.extra} if draft.extra else {}
            calls.append(call)
            written.append({"id": call.id, "type": "function", "function": function, **extra})
        turn = {"role": "assistant", "content": "", "tool_calls": written}
        return Calls(tuple(calls), turn) if calls else None

    def _draft(self, fragment: Json) -> _Draft:
        index, call_id = fragment["index"].count, fragment["id"].text
        draft = next((each for each in reversed(self._drafts) if each.index == index), None)
        # Some servers give every call the index 0, so a new id or a second name also begins one.
        if draft and (call_id == draft.id if call_id else not fragment["function"]["name"]):
            return draft
        self._drafts.append(_Draft(index, call_id))
        return self._drafts[-1]
