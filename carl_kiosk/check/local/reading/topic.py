"""A question, and the articles that it names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from carl_kiosk.check.local.reading import terms
from carl_kiosk.english.inflection import can_be
from carl_kiosk.english.questions import Question
from carl_kiosk.knowledge.passage import Passage, name_key

#: What a keyword counts for. The same deed has many verbs, and a name has few spellings.
_NAME, _NOUN, _VERB = 1.5, 1.0, 0.7
_WORD_WITHIN = re.compile(r"(?<=[\w,] )[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class Link:
    """How the question names an article."""

    name: str
    #: How many more prominent articles of the same source bear the name.
    rank: int


@dataclass(frozen=True)
class Topic:
    question: Question

    @cached_property
    def names(self) -> frozenset[str]:
        """The keywords that are written with a capital."""
        words = (*self.question.kind, *self.question.clause)
        capitalised = " ".join(word for word in words if word[0].isupper())
        return frozenset(terms.words_of(capitalised)).intersection(terms.keywords(self.question))

    @cached_property
    def weights(self) -> dict[str, float]:
        return {
            word: _NAME if word in self.names else _VERB if can_be(word, "VBD", "VBN") else _NOUN
            for word in terms.keywords(self.question)
        }

    def missing(self, found: frozenset[str]) -> list[str]:
        return [word for word in self.weights if found.isdisjoint(terms.alike(word))]

    def coverage(self, found: frozenset[str]) -> float:
        """The share of the question for which these words account."""
        return 1 - sum(self.weights[word] for word in self.missing(found)) / sum(
            self.weights.values()
        )

    def linked(self, passages: Sequence[Passage]) -> Iterator[tuple[Passage, Link | None]]:
        """Each passage, with how the question names its article, if it does.

        `passages` are the results of one search, so the most prominent namesake comes first.
        """
        subjects = set(map(name_key, terms.query(self.question).subjects))
        bearers: dict[str, list[object]] = {}
        for passage in passages:
            keys = [name_key(name) for name in (passage.title, *passage.aliases)]
            name = max((key for key in keys if key in subjects), key=len, default="")
            if not name or self._is_only_surname(name, passage):
                yield passage, None
                continue
            # A dictionary gives each sense of a word an opening of its own, under one title.
            article = (passage.title, passage.aliases, passage.source)
            seen = bearers.setdefault(name, [])
            if passage.position == 0 or article not in seen:
                seen.append(article)
            rank = len(seen) - 1 if passage.position == 0 else seen.index(article)
            yield passage, Link(name, rank)

    def _is_only_surname(self, name: str, passage: Passage) -> bool:
        """Whether a common noun matches only a surname, as "baker" does Josephine Baker."""
        is_surname = passage.title.endswith(f" {name.title()}") and passage.title.istitle()
        return is_surname and name not in self.names and can_be(name, "NN")


def with_capitals(text: str, results: Sequence[Sequence[Passage]]) -> str:
    """Text in lower case, with its names spelt as the passages spell them."""
    passages = list(chain.from_iterable(results))
    names = {name.partition(" (")[0] for each in passages for name in (each.title, *each.aliases)}
    for name in sorted(names, key=lambda name: (-len(name), name)):
        first, *others = name.removeprefix("The ").split() or [""]
        if others and first[0].isupper() and others[-1][0].isupper():
            spelt = " ".join((first, *others)).replace("\\", "")
            text = re.sub(rf"\b{re.escape(spelt.lower())}\b", spelt, text)
    written = Counter(word for each in passages for word in _WORD_WITHIN.findall(each.text))
    written.update(name for name in names if not can_be(name.lower(), "NN", "VB", "JJ", "NNS"))

    def spell(word: re.Match[str]) -> str:
        if word[0] in terms.FUNCTION_WORDS or can_be(word[0], "VBD") or not word[0].islower():
            return word[0]
        best = max(word[0].capitalize(), word[0].upper(), key=written.__getitem__)
        # An everyday word needs more to show that it is a name here.
        doubt = 3 * written[word[0]] + (4 if can_be(word[0], "NN", "NNS", "JJ") else 0)
        return best if written[best] > doubt else word[0]

    return _WORD_WITHIN.sub(spell, text)
