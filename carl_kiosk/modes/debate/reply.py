"""A language model's verdict, which is believed only as far as retrieved evidence is behind it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from carl_kiosk.check.llm.plain import plain
from carl_kiosk.core.ratings import Alignment, Label
from carl_kiosk.modes.debate.agents import Item
from carl_kiosk.net.sse import Json

LONGEST_REPLY = 20_000
SIDES = {
    Label.TRUE: Alignment.SUPPORTS,
    Label.MOSTLY_TRUE: Alignment.SUPPORTS,
    Label.MOSTLY_FALSE: Alignment.CONTRADICTS,
    Label.FALSE: Alignment.CONTRADICTS,
}
_LABELS: dict[str, Label | None] = {label.lower(): label for label in Label} | {"skip": None}
_UNSTATED_CONFIDENCE = 0.5
_MOST_TRIES = 200
_TRAILING_COMMA = re.compile(r",(\s*[}\]])")
_NOT_FOR_THE_SCREEN = re.compile(r" ?[(\[](?:E\d+(?:,| and)? ?)+[)\]]| ?\(?(?:https?://|www\.)\S+")


@dataclass(frozen=True, slots=True)
class Reply:
    #: None if the claim is not a matter of public fact.
    label: Label | None
    confidence: float
    rationale: str
    #: Each is on the side for which it was cited, unless Carl has weighed it itself.
    cited: tuple[Item, ...]


def item_id(item: Item, items: Sequence[Item]) -> str:
    return f"E{[each.key for each in items].index(item.key) + 1}"


def schema(ids: Iterable[str]) -> dict[str, object]:
    """The sentence comes first, so that the label is chosen with it in view."""
    fields = {
        "rationale": {"type": "string"},
        "label": {"enum": [*Label, "Skip"]},
        "sources": {"type": "array", "items": {"enum": [*ids]}, "minItems": 1, "maxItems": 2},
    }
    return {
        "type": "object",
        "properties": fields,
        "required": [*fields],
        "additionalProperties": False,
    }


def read_reply(text: str, items: Sequence[Item]) -> Reply | None:
    """The last valid verdict in the text, in whatever fences or prose. It can cite only `items`."""
    replies = (_valid(found, items) for found in reversed(list(_objects(text))))
    return next(filter(None, replies), None)


def _objects(text: str) -> Iterator[Json]:
    text, decoder = _TRAILING_COMMA.sub(r"\1", text), json.JSONDecoder(strict=False)
    for brace in list(re.finditer(r'\{\s*"', text))[-_MOST_TRIES:]:
        with suppress(ValueError, RecursionError):
            yield Json(decoder.raw_decode(text, brace.start())[0])


def _valid(found: Json, items: Sequence[Item]) -> Reply | None:
    name = re.sub(r"[\s_-]+", " ", found["label"].text).strip().lower()
    if name not in _LABELS:
        return None
    label = _LABELS[name]
    rationale = _NOT_FOR_THE_SCREEN.sub("", plain(found["rationale"].text)).strip()
    if not rationale and label not in (None, Label.UNVERIFIABLE):
        return None
    lists = {
        "supporting": Alignment.SUPPORTS,
        "contradicting": Alignment.CONTRADICTS,
        "sources": SIDES.get(label or Label.MIXED, Alignment.NEUTRAL),
    }
    cited: dict[object, Item] = {}
    for key, side in lists.items():
        for item in filter(None, (_retrieved(each, items) for each in found[key])):
            is_weighed = item.finding and item.takes_a_side
            sided = item if is_weighed else Item(replace(item.exhibit, alignment=side))
            cited.setdefault(item.key, sided)
    return Reply(label, _confidence(found["confidence"]), rationale, tuple(cited.values()))


def _retrieved(citation: Json, items: Sequence[Item]) -> Item | None:
    """Models cite by id, as they are asked to, or by a bare number or an address."""
    names = {citation.text.strip(), citation["id"].text, citation["url"].text, f"E{citation.count}"}
    names.discard("")
    return next((each for each in items if names & {item_id(each, items), each.exhibit.url}), None)


def _confidence(stated: Json) -> float:
    with suppress(ValueError):
        stated = Json(float(stated.text.strip("% ")))
    share = stated.number(0, 100, _UNSTATED_CONFIDENCE)
    return share if share <= 1 else share / 100
