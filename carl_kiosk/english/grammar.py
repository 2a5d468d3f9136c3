"""A small parser for rules that are written as patterns of words.

In a pattern, `a|b` is either word, `a_b` is two words in a row, a final `?` makes an item
optional, and `<name>` is any phrase of that name. The meanings of the phrases go to the rule's
action, which gives the meaning of the whole. A rule may begin with its own name.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

Action = Callable[..., Any]
#: For each name, its patterns. Where two cover the same words, the earlier stands.
Rules = Mapping[str, Mapping[str, Action]]
#: The name of the phrase that is any one word, for actions that read a word's spelling.
ANY_WORD = "word"


class Unsure(Exception):
    """Raised by an action when the words fit its pattern but make no sure sense."""


def same(meaning: object) -> object:
    return meaning


def always(meaning: object) -> Action:
    return lambda *_: meaning


def merged(*parts: Rules) -> Rules:
    rules: dict[str, dict[str, Action]] = {}
    for part in parts:
        for name, patterns in part.items():
            rules.setdefault(name, {}).update(patterns)
    return rules


class _Item(NamedTuple):
    phrase: str | None
    choices: tuple[tuple[str, ...], ...] = ()


@cache
def _items(pattern: str) -> tuple[_Item, ...]:
    def item(text: str) -> _Item:
        if text.startswith("<"):
            return _Item(text.strip("<>"))
        choices = tuple(tuple(choice.split("_")) for choice in text.rstrip("?").split("|"))
        return _Item(None, (*choices, ()) if text.endswith("?") else choices)

    return tuple(map(item, pattern.split()))


class Parser:
    """Keeps one meaning for each name and stretch of words, so its work is polynomial."""

    def __init__(self, rules: Rules, words: Sequence[str]) -> None:
        self._rules = rules
        self._words = tuple(words)
        self._found: dict[tuple[str, int], dict[int, Any]] = {
            (ANY_WORD, at): {at + 1: word} for at, word in enumerate(words)
        }

    def whole(self, name: str) -> Any:
        """The meaning of all the words as a phrase of this name, or None if they are not one."""
        return self._phrases(name, 0).get(len(self._words))

    def longest(self, name: str, start: int) -> tuple[Any, int]:
        """The meaning of the longest phrase that begins here, or None, and where it ends."""
        found = self._phrases(name, start)
        end = max(found, default=start)
        return found.get(end), end

    def _phrases(self, name: str, start: int) -> dict[int, Any]:
        """The meanings of the phrases that begin here, by where they end."""
        if (name, start) in self._found:
            return self._found[name, start]
        found = self._found[name, start] = {}
        patterns = self._rules.get(name, {})
        while patterns:
            known = len(found)
            for pattern, action in patterns.items():
                for end, meanings in self._matches(_items(pattern), start):
                    if end not in found:
                        try:
                            found[end] = action(*meanings)
                        except Unsure:
                            continue
            if len(found) == known:
                break
            patterns = {p: action for p, action in patterns.items() if p.startswith(f"<{name}>")}
        return found

    def _matches(self, items: tuple[_Item, ...], at: int) -> Iterator[tuple[int, tuple[Any, ...]]]:
        if not items:
            yield at, ()
        elif items[0].phrase:
            for middle, meaning in list(self._phrases(items[0].phrase, at).items()):
                for end, rest in self._matches(items[1:], middle):
                    yield end, (meaning, *rest)
        else:
            for choice in items[0].choices:
                if self._words[at : at + len(choice)] == choice:
                    yield from self._matches(items[1:], at + len(choice))
