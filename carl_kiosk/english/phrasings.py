"""Reading the phrasings in `assets/phrasings/`, whose README describes their language."""

import ast
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, product
from typing import Any, NamedTuple

from carl_kiosk.config.paths import ASSETS


class Item(NamedTuple):
    """One step of a pattern: a phrase, or else a choice of runs of words."""

    phrase: str | None
    #: What the rule's meaning calls the phrase.
    label: str
    #: An empty run makes the step optional.
    choices: tuple[tuple[str, ...], ...]
    #: The words with which the runs begin.
    openers: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Rule:
    items: tuple[Item, ...]
    meaning: ast.expr
    #: The functions and constants that the meaning may name.
    names: Mapping[str, Any]

    def mean(self, found: Mapping[str, Any]) -> Any:
        """Its meaning, given those of its phrases."""
        return self._value(self.meaning, found)

    def _value(self, node: ast.expr, found: Mapping[str, Any]) -> Any:
        match node:
            case ast.Name(name):
                return found[name] if name in found else self.names[name]
            case ast.Call(ast.Name(name), arguments):
                return self.names[name](*(self._value(each, found) for each in arguments))
        return ast.literal_eval(node)


#: For each phrase, its rules. Where two cover the same words, the earlier stands.
Grammar = dict[str, list[Rule]]


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / "phrasings" / f"{name}.toml").read_text("utf-8"))


def read_grammar(files: Mapping[str, Mapping[str, Any]]) -> Grammar:
    """The rules of these files, each with the names that its meanings may use."""
    grammar: Grammar = {}
    for file, names in files.items():
        for phrase, meanings in read_data(file).items():
            pairs = meanings.items() if isinstance(meanings, dict) else [("text", meanings)]
            for meaning, patterns in pairs:
                node = ast.parse(meaning, mode="eval").body
                rules = (Rule(tuple(_items(pattern)), node, names) for pattern in patterns)
                grammar.setdefault(phrase, []).extend(rules)
    return grammar


def _items(pattern: str) -> Iterator[Item]:
    seen: Counter[str] = Counter()
    for step in pattern.split():
        text, nothing = step.removesuffix("?"), ((),) if step.endswith("?") else ()
        if text.startswith("<"):
            seen[phrase := text.strip("<>")] += 1
            yield Item(phrase, f"{phrase}{seen[phrase] if seen[phrase] > 1 else ''}", nothing)
        else:
            runs = (product(*map(_forms, choice.split("_"))) for choice in text.split("|"))
            choices = tuple(chain.from_iterable(runs))
            yield Item(None, "", choices + nothing, frozenset(run[0] for run in choices))


def _forms(word: str) -> tuple[str, ...]:
    if word[1:].endswith("*"):
        return word[:-1], f"{word[:-1]}s"
    return ("is", "'s") if word == "is" else (word,)
