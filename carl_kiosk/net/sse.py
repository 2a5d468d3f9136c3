"""Reads a stream of server-sent events, each a JSON object, however its bytes are split."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

T = TypeVar("T")

#: A comment, and the fields that neither service uses.
_IGNORED = (":", "event:", "id:", "retry:")
#: An unfinished object is parsed again at each line at the margin. No real one has many such.
_MOST_TRIES = 200


@dataclass(frozen=True, slots=True)
class Json:
    """A value from a server. Whatever is missing, or of the wrong type, reads as empty."""

    value: object = None

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        try:
            return cls(json.loads(text))
        except (ValueError, RecursionError):
            return cls()

    def __getitem__(self, key: str) -> "Json":
        return Json(self.value.get(key) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator["Json"]:
        return map(Json, self.value if isinstance(self.value, list) else ())

    def __contains__(self, key: str) -> bool:
        return self[key].value is not None

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def first(self) -> "Json":
        return next(iter(self), Json())

    @property
    def text(self) -> str:
        # JSON can spell half a surrogate pair, which no font, file or database will take.
        return self.value.encode(errors="replace").decode() if isinstance(self.value, str) else ""

    @property
    def line(self) -> str:
        return " ".join(self.text.split())

    def number(self, low: float, high: float, otherwise: T) -> float | T:
        found = self.value
        if isinstance(found, bool) or not isinstance(found, int | float):
            return otherwise
        return float(found) if low <= found <= high else otherwise

    @property
    def count(self) -> int:
        return self.value if isinstance(self.value, int) and self.value > 0 else 0


class Garbled(Exception):
    """The stream holds something that is not a JSON object."""


def events(chunks: Iterable[bytes]) -> Iterator[Json]:
    """Each object as soon as its last line is in, without waiting for the blank line after it."""
    pending: list[str] = []
    tries = 0
    for line in _lines(chunks):
        payload = _payload(line)
        if payload is None:
            continue
        if payload:
            pending.append(payload)
        # An indented line closes only an inner object, so parsing there would be wasted.
        may_be_whole = not payload or len(pending) == 1 or not payload[0].isspace()
        if pending and may_be_whole:
            event = Json.parse("\n".join(pending))
            if isinstance(event.value, dict):
                pending, tries = [], 0
                yield event
            elif not payload or (tries := tries + 1) > _MOST_TRIES:
                raise Garbled


def _payload(line: str) -> str | None:
    """The JSON on a line, which is empty at the end of an event. None for a line to pass over."""
    if line.startswith("data:"):
        data = line.removeprefix("data:").removeprefix(" ")
        return None if data.strip() in ("", "[DONE]") else data
    if line.startswith("error:"):
        # Older llama.cpp servers have a field of their own for errors.
        return f'{{"error":{line.removeprefix("error:")}}}'
    # Gemini writes a late error as bare JSON over several lines.
    return None if line.startswith(_IGNORED) else line


def _lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Splits before decoding: a chunk may end inside a character, and U+2028 ends no line."""
    rest = bytearray()
    for chunk in chunks:
        rest += chunk
        if b"\n" in chunk:
            *lines, rest = rest.split(b"\n")
            yield from map(_decode, lines)
    yield _decode(rest)
    yield ""


def _decode(line: bytearray) -> str:
    return line.decode("utf-8-sig", errors="replace").rstrip()
