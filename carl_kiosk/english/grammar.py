"""A small parser for phrasings. It gives a meaning only to words that its rules account for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from carl_kiosk.english.phrasings import Grammar, Item, Rule


class Unsure(Exception):
    """Raised by a meaning when the words fit its pattern but make no sure sense."""


def require(condition: object) -> None:
    if not condition:
        raise Unsure


class Parser:
    """Keeps one meaning for each phrase and stretch of words, so its work is polynomial."""

    def __init__(self, grammar: Grammar, words: Sequence[str], **given: object) -> None:
        """Any meaning may name what is `given`."""
        self._grammar = grammar
        self._words = tuple(words)
        self._given = given
        self._found: dict[tuple[str, int], dict[int, Any]] = {}

    def whole(self, phrase: str) -> Any:
        """The meaning of all the words as this phrase, or None if they are not one."""
        return self.starting(phrase, 0).get(len(self._words))

    def every(self, phrase: str) -> Iterator[Any]:
        """Each meaning that all the words could have as this phrase."""
        for rule in self._grammar[phrase]:
            for end, found in self._matches(rule.items, 0):
                if end == len(self._words):
                    with suppress(Unsure):
                        yield self._meaning(rule, found, 0, end)

    def within(self, phrase: str) -> list[Any]:
        """Its meanings wherever it occurs among the words."""
        starts = range(len(self._words))
        return [meaning for at in starts for meaning in self.starting(phrase, at).values()]

    def starting(self, phrase: str, start: int) -> dict[int, Any]:
        """The meanings of the phrases that begin here, by where they end."""
        if phrase in ("word", "words"):
            ends = range(start + 1, len(self._words) + 1)[: 1 if phrase == "word" else None]
            return {end: " ".join(self._words[start:end]) for end in ends}
        if (phrase, start) not in self._found:
            self._found[phrase, start] = {}
            self._fill(phrase, start)
        return self._found[phrase, start]

    def _fill(self, phrase: str, start: int) -> None:
        meanings, rules, known = self._found[phrase, start], self._grammar[phrase], -1
        while known < len(meanings):
            known = len(meanings)
            for rule in rules:
                for end, found in self._matches(rule.items, start):
                    if end not in meanings:
                        with suppress(Unsure):
                            meanings[end] = self._meaning(rule, found, start, end)
            # A rule that begins with its own phrase may now reach further.
            rules = [rule for rule in rules if rule.items[0].phrase == phrase]

    def _meaning(self, rule: Rule, found: dict[str, Any], start: int, end: int) -> Any:
        return rule.mean({"text": " ".join(self._words[start:end])} | self._given | found)

    def _matches(self, items: tuple[Item, ...], start: int) -> list[tuple[int, dict[str, Any]]]:
        """Each way in which the items fit from here: where it ends, and its phrases' meanings."""
        ways: list[tuple[int, dict[str, Any]]] = [(start, {})]
        for phrase, label, choices, openers in items:
            before, ways = ways, []
            for at, found in before:
                if phrase:
                    ends = self.starting(phrase, at)
                    ways += [(end, {**found, label: meaning}) for end, meaning in ends.items()]
                elif at < len(self._words) and self._words[at] in openers:
                    fitting = (run for run in choices if self._words[at : at + len(run)] == run)
                    ways += [(at + len(run), found) for run in fitting if run]
                if choices and not choices[-1]:
                    ways.append((at, {**found, label: None}))
            if not ways:
                break
        return ways
