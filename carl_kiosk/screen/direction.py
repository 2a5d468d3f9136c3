"""Which way each character runs, by the Unicode bidirectional algorithm (UAX #9).

A level is even for left to right and odd for right to left. python-bidi's compiled half reorders
characters, which would spoil their shaping, so the levels come from its Python half. That lacks
the rules for isolates and paired brackets, which are here.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import bidirectional, category

from bidi import algorithm
from bidi.mirror import MIRRORED

ISOLATORS = _OPEN, _CLOSE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"

_ISOLATE = re.compile(f"{_OPEN}([^{_CLOSE}]*){_CLOSE}?")
_SIGN = re.compile(r"(?<![^ (])[-−+](?=[0-9])")
_STRONG = {"L": False, "R": True, "AL": True}
#: To brackets, as to all neutrals, numbers count as right to left.
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_NAME_PARTS = {"L": "L", "R": "R", "AL": "R", "AN": "R", "NSM": "m"}


def isolated(text: str) -> str:
    """A name or a quotation that keeps its own direction, and leaves its neighbours theirs."""
    return _OPEN + bare(text) + _CLOSE


def bare(text: str) -> str:
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def is_right_to_left(text: str) -> bool:
    """Whether most words are. The first alone would mislead, as a sentence may open with a name."""
    if text.isascii():
        return False
    votes = [
        vote
        for word in _ISOLATE.sub("", text).split()
        for vote in [_STRONG[kind] for kind in map(bidirectional, word) if kind in _STRONG][:1]
    ]
    return bool(votes) and 2 * sum(votes) + votes[0] > len(votes)


def levels(text: str, base: int) -> list[int]:
    """The level of each character of a paragraph."""
    if base == 0 and not any(bidirectional(char) in ("R", "AL", "AN") for char in set(text)):
        return [0] * len(text)
    outside = _ISOLATE.sub(
        lambda isolate: "\N{OBJECT REPLACEMENT CHARACTER}" * len(isolate[0]), text
    )
    found = _resolve(outside, base)
    for isolate in _ISOLATE.finditer(text):
        around = found[isolate.start()]
        above = around + 1 if (around + 1) % 2 == is_right_to_left(isolate[1]) else around + 2
        inside = _resolve(isolate[1], above % 2)
        found[isolate.start(1) : isolate.end(1)] = [level + above // 2 * 2 for level in inside]
    return found


def visual_order(run_levels: Sequence[int]) -> list[int]:
    """The indices of a line's runs, from left to right."""
    order = list(range(len(run_levels)))
    for level in range(max(run_levels, default=0), 0, -1):
        start = 0
        for end in range(len(order) + 1):
            if end == len(order) or run_levels[order[end]] < level:
                order[start:end] = reversed(order[start:end])
                start = end + 1
    return order


def _resolve(text: str, base: int) -> list[int]:
    chars = [{"ch": char, "level": base, "type": _kind(char)} for char in text]
    _mark_up(text, chars, base)
    side = "LR"[base]
    run = {"sor": side, "eor": side, "start": 0, "length": len(chars)}
    storage: dict[str, Any] = {"chars": chars, "runs": [run]}
    algorithm.resolve_weak_types(storage)
    _resolve_brackets(chars, side)
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    return [char["level"] for char in storage["chars"]]


def _kind(char: str) -> str:
    kind = bidirectional(char)
    if kind == "BN":  # A joiner goes with its letter.
        return "NSM"
    return kind if kind and char not in ISOLATORS else "ON"


def _mark_up(text: str, chars: list[dict[str, Any]], base: int) -> None:
    """Change bidi classes as the LRM marks would, which a language model's text lacks."""
    # A sign stays at the left of its number.
    for sign in _SIGN.finditer(text):
        chars[sign.start()]["type"] = "EN"
    if base == 0:
        # A name in Arabic ends at its last letter, or the years after it would run backwards.
        sides = "".join(_NAME_PARTS.get(char["type"], ".") for char in chars)
        for name in re.finditer(r"Rm*(\.)(?=[.m]*(L|$))", sides):
            chars[name.start(1)]["type"] = "L"


def _resolve_brackets(chars: list[dict[str, Any]], side: str) -> None:
    """Rule N0: both brackets of a pair run the same way."""
    for start, end in sorted(_bracket_pairs([char["ch"] for char in chars])):
        if inside := {_SIDES[c["type"]] for c in chars[start:end] if c["type"] in _SIDES}:
            before = (_SIDES[c["type"]] for c in reversed(chars[:start]) if c["type"] in _SIDES)
            chars[start]["type"] = chars[end]["type"] = (
                side if side in inside else next(before, side)
            )


def _bracket_pairs(text: Sequence[str]) -> Iterator[tuple[int, int]]:
    places: list[int] = []
    closers: list[str] = []
    for at, char in enumerate(text):
        if category(char) == "Ps" and char in MIRRORED:
            places.append(at)
            closers.append(MIRRORED[char])
        elif char in closers:
            depth = len(closers) - 1 - closers[::-1].index(char)
            yield places[depth], at
            del places[depth:], closers[depth:]
