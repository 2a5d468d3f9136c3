"""An OpenAI-compatible chat server on loopback, with the habits of llama.cpp and Ollama.

with OpenAIChat() as server:                      # or OpenAIChat(lambda request: "CORRECT")
    server.say("FACT: Mars has two moons.")       # a whole reply
    server.say([opening(), reasoning("Hm"), words("FACT: Ma"), Hold(), finish(), DONE])
    ...  # server.url, MODEL
    server.requests[0].text, .instructions, .model, .body, .written_at
"""

import json

from tests.rigs.streaming import DROP, Hold, Pause, Reply, StreamingServer, json_reply, portal

__all__ = ["DROP", "Hold", "Pause", "Reply", "portal"]

MODEL = "llama3.2"
DONE = b"data: [DONE]\n\n"
_FIELDS = {
    "model": str,
    "messages": list,
    "stream": bool,
    "stream_options": dict,
    "max_tokens": int,
    "max_completion_tokens": int,
    "temperature": int | float,
    "reasoning_effort": str,
    "response_format": dict,
    "tools": list,
    "tool_choice": str,
}


class OpenAIChat(StreamingServer):
    """With no `key` it asks for none. `lacks` holds the request fields that it refuses."""

    def __init__(self, respond=None, *, key=None, models=(MODEL,), lacks=(), port=0, tls=None):
        super().__init__(respond, port=port, tls=tls)
        self.key = key
        self.models = set(models)
        self.lacks = set(lacks)

    def whole(self, text):
        return [opening(), words(text), finish(), usage(), DONE]

    def refuse(self, request):
        if request.path != "/v1/chat/completions":
            return Reply([b"404 page not found"], 404, "text/plain")
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return error(401, "Invalid API Key")
        if problem := self._problem(request.body):
            return error(400, problem)
        request.model = request.body["model"]
        messages = request.body["messages"]
        request.instructions = "".join(m["content"] for m in messages if m["role"] == "system")
        request.text = "".join(m["content"] for m in messages if m["role"] == "user")
        if request.model not in self.models:
            return error(404, f"model '{request.model}' not found")
        return None

    def _problem(self, body):
        if not isinstance(body, dict) or not all(map(body.get, ("model", "messages", "stream"))):
            return "model, messages and stream are required"
        for name, value in body.items():
            if name in self.lacks or not isinstance(value, _FIELDS.get(name, ())):
                return f"Unsupported parameter: '{name}'"
        for message in body["messages"]:
            has_role = message.get("role") in ("system", "user", "assistant", "tool")
            if not has_role or not isinstance(message.get("content"), str):
                return "invalid message"
        asked = [call["id"] for each in body["messages"] for call in each.get("tool_calls", ())]
        answered = [each.get("tool_call_id") for each in body["messages"] if each["role"] == "tool"]
        if asked != answered or not all(asked):
            return "each call must be followed by a message that answers its id"
        return None


def _chunk(choices):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": MODEL}
    return head | {"choices": choices}


def _delta(delta, finish_reason=None):
    return _chunk([{"index": 0, "delta": delta, "finish_reason": finish_reason}])


def opening():
    return _delta({"role": "assistant", "content": None})


def words(text):
    return _delta({"content": text})


def reasoning(text, field="reasoning"):
    """llama.cpp's field is "reasoning_content"."""
    return _delta({"content": "", field: text})


def fragment(index, arguments, name=None, call_id=None):
    call = {"index": index, "id": call_id, "function": {"name": name, "arguments": arguments}}
    return _delta({"tool_calls": [call]})


def calls(*asked):
    """A whole reply, from (name, arguments) pairs. The arguments come in two fragments."""
    steps = [opening()]
    for at, (name, arguments) in enumerate(asked):
        text = json.dumps(arguments)
        steps += [fragment(at, text[:5], name, f"call-{at}"), fragment(at, text[5:])]
    return [*steps, finish("tool_calls"), DONE]


def results(request):
    """What the functions gave."""
    return [json.loads(m["content"]) for m in request.body["messages"] if m["role"] == "tool"]


def finish(reason="stop"):
    return _delta({}, reason)


def usage():
    counts = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return _chunk([]) | {"usage": counts}


def late_error(status=500, message="The model crashed."):
    """A step: an error after HTTP 200."""
    return {"error": {"code": status, "message": message, "type": "server_error"}}


def error(status, message="Something went wrong.", *, headers=None):
    """A whole reply."""
    return json_reply(status, late_error(status, message), headers)


def no_credit():
    """OpenAI's own."""
    body = {"message": "You exceeded your current quota.", "code": "insufficient_quota"}
    return json_reply(429, {"error": body})


def eager_caller(asked, text):
    """A model behind Ollama, which ignores `tool_choice`: it calls whenever it is offered tools."""
    return lambda request: calls(asked) if "tools" in request.body else text
