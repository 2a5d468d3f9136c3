"""Function calling in Gemini's protocol.

https://ai.google.dev/gemini-api/docs/thought-signatures
"""

from collections.abc import Sequence

from carl_kiosk.net.language_model import Call, Calling, Calls, Prompt
from carl_kiosk.net.sse import Json

_MODES = {Calling.MUST: "ANY", Calling.MAY: "AUTO", Calling.MAY_NOT: "NONE"}


def offer(prompt: Prompt) -> dict[str, object]:
    """The fields of a request that offer its functions."""
    declarations = [
        {"name": f.name, "description": f.description, "parametersJsonSchema": f.parameters}
        for f in prompt.functions
    ]
    return {
        "tools": [{"functionDeclarations": declarations}],
        "toolConfig": {"functionCallingConfig": {"mode": _MODES[prompt.calling]}},
    }


def history(prompt: Prompt) -> list[object]:
    """The turns that follow the user's. Calls made together must be answered together."""
    turns: list[object] = []
    for each in prompt.rounds:
        responses = [
            {"name": call.name, "response": result} | ({"id": call.id} if call.id else {})
            for call, result in zip(each.calls.calls, each.results, strict=True)
        ]
        parts = [{"functionResponse": response} for response in responses]
        turns += [each.calls.turn, {"role": "user", "parts": parts}]
    return turns


def calls_in(parts: Sequence[Json]) -> Calls | None:
    """The parts go back untouched: a thought signature that is lost or moved is refused."""
    asked = [part["functionCall"] for part in parts if "functionCall" in part]
    calls = tuple(Call(each["id"].text, each["name"].text, each["args"].value) for each in asked)
    # A stream may end on a part that is empty, which a request may not hold.
    kept = [part.value for part in parts if part and part.value != {"text": ""}]
    return Calls(calls, {"role": "model", "parts": kept}) if calls else None
