"""The seam between the stages and any language model."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from threading import Event
from typing import Protocol

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Source


@dataclass(frozen=True, slots=True)
class Function:
    """Something that Carl offers to do for the model."""

    name: str
    description: str
    #: A JSON schema.
    parameters: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    #: Whatever JSON the model wrote.
    arguments: object


@dataclass(frozen=True, slots=True)
class Calls:
    """The last piece of a reply that asks for functions to be run, side by side."""

    calls: tuple[Call, ...]
    #: The reply in the service's own form, to be sent back with the results.
    turn: object = field(compare=False)


@dataclass(frozen=True, slots=True)
class Round:
    calls: Calls
    #: One for each call.
    results: tuple[Mapping[str, object], ...]


class Calling(Enum):
    MUST = auto()
    MAY = auto()
    MAY_NOT = auto()


class NoFunctions(Fault):
    """The model cannot be offered functions."""


@dataclass(frozen=True, slots=True)
class Prompt:
    instructions: str
    #: What was said and found. It is never mixed into the instructions.
    text: str
    functions: tuple[Function, ...] = ()
    calling: Calling = Calling.MAY
    #: The calls that the model has made since the text, with their results.
    rounds: tuple[Round, ...] = ()
    #: A JSON schema for the reply. A service may ignore it, so the text must ask for the same.
    schema: Mapping[str, object] | None = None


@dataclass(frozen=True, slots=True)
class Words:
    """The next part of the reply. Thoughts and code are not words."""

    text: str


@dataclass(frozen=True, slots=True)
class ToolUse:
    """The model turned to a tool, so what it wrote before was not yet its reply."""


@dataclass(frozen=True, slots=True)
class Grounding:
    """The live search that stands behind the reply."""

    sources: tuple[Source, ...]
    queries: tuple[str, ...]
    #: HTML that the service's terms require beside the reply.
    suggestions: str | None = field(default=None, compare=False)


Piece = Words | ToolUse | Grounding | Calls


class LanguageModel(Protocol):
    def stream(self, prompt: Prompt, cancelled: Event) -> Iterator[Piece]:
        """The reply as it arrives. It ends without an error only if it is whole, or cancelled.

        Raises Outage if the service is not working, and Fault if this one reply was blocked or cut
        short. It makes one attempt: trying again is for the caller. Any thread may call this.
        """


def whole(pieces: Iterable[Piece], most_chars: int) -> tuple[str, Calls | None]:
    """A reply's words and calls. One that runs on is hung up on, and loses its last line."""
    text, calls = "", None
    for piece in pieces:
        match piece:
            case Words():
                text += piece.text
            case ToolUse():
                text = ""
            case Calls():
                calls = piece
        if len(text) > most_chars:
            return text[:most_chars].rpartition("\n")[0], None
    return text, calls
