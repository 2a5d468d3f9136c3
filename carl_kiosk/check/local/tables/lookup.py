"""Exact look-ups: the questions and claims that the almanac settles without any model.

A phrasing must match the whole sentence and every name in it must be known. Anything qualified
or in the past tense therefore matches nothing, and is left to others.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from carl_kiosk.check.local.tables import (
    attributes,
    contests,
    finding,
    names,
    places,
    rankings,
    words,
)
from carl_kiosk.check.local.tables.finding import Finding, Query
from carl_kiosk.check.local.tables.surroundings import InDoubt, Surroundings
from carl_kiosk.core.facts import LONGEST_BANNER, Fact, Outcome, Verdict
from carl_kiosk.english import units
from carl_kiosk.english.cleaning import as_statements, essential_words
from carl_kiosk.english.grammar import Parser
from carl_kiosk.english.phrasings import Grammar, read_grammar
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.almanac import Almanac
from carl_kiosk.knowledge.starter.integrity import watching

_NEGATION = re.compile(r"\b(?:not|never|nor|neither)\b")


@cache
def grammar() -> Grammar:
    modules = (attributes, contests, finding, names, places, rankings, words)
    known = {name: value for module in modules for name, value in vars(module).items()}
    return read_grammar({"units": vars(units), "tables/relations": known | attributes.read()})


class Lookup:
    """Any thread may use it. Raises Broken if the starter knowledge at `path` has been damaged."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._almanac = Almanac(path)

    def settle(self, fact: Fact) -> Verdict | None:
        """Answer the question or judge its answer. None if the almanac leaves any doubt."""
        with watching(self._path):
            return self._settle(fact)

    def _settle(self, fact: Fact) -> Verdict | None:
        talk = "\n".join(fact.talk)
        search = _Search(self._almanac, Surroundings(self._almanac, talk))
        asked = "" if fact.is_claim else _plain(fact.question)
        if fact.answer is None:
            findings = search.answers(asked)
        else:
            findings = search.judgements(asked, _plain(fact.answer))
        try:
            found = next((f for f in findings if len(f.sentence) <= LONGEST_BANNER), None)
        except InDoubt:
            # A reader of prose would only take the better-known namesake.
            return Verdict(Outcome.UNVERIFIABLE)
        if found is None:
            return None
        outcome = Outcome.ANSWER if fact.answer is None else _outcome(found)
        text, row = capitalised(found.sentence), found.row
        return Verdict(outcome, text, (row.source,), passage=row.text, article=row.title)


@dataclass(frozen=True, slots=True)
class _Search:
    almanac: Almanac
    surroundings: Surroundings

    def answers(self, question: str) -> Iterator[Finding]:
        yield from self._asked(question, None)
        yield from self._supposed([question])
        first, _, second = question.partition(" or ")
        offered = self._supposed([first, *_ending_in(first, second)] if second else [])
        yield from sorted(offered, key=lambda found: not found.holds)

    def judgements(self, question: str, answer: str) -> Iterator[Finding]:
        reply = self._parser(answer).whole("reply")
        if isinstance(reply, bool):
            # To "Is a whale not a fish?", both yes and no can mean that it is not.
            is_denied = _NEGATION.search(" ".join(question.split()[2:]))
            supposed = self._supposed([] if is_denied else [question])
            yield from (replace(found, holds=found.holds == reply) for found in supposed)
        elif reply:
            yield from self._claimed(answer)
            yield from self._asked(question, reply)
            yield from self._supposed(_chosen(question, reply))

    def _asked(self, question: str, reply: str | None) -> Iterator[Finding]:
        if not _NEGATION.search(f"{question} {reply}"):
            queries = (replace(q, value=reply) for q in self._parser(question).every("question"))
            yield from filter(None, map(self.surroundings.find, queries))

    def _supposed(self, questions: Iterable[str]) -> Iterator[Finding]:
        """What each yes-or-no question would claim."""
        for question in questions:
            for statement in as_statements(tuple(question.split())):
                yield from self._claimed(" ".join(statement))

    def _claimed(self, statement: str) -> Iterator[Finding]:
        affirmed = re.sub(r"(?<= )(is|'s|are) not ", r"\1 ", statement, count=1)
        query: Query
        for query in () if _NEGATION.search(affirmed) else self._parser(affirmed).every("claim"):
            found = self.surroundings.find(query)
            if found and affirmed == statement:
                yield found
            elif found and (query.is_undeniable or not found.holds):
                yield replace(found, holds=not found.holds)

    def _parser(self, text: str) -> Parser:
        return Parser(grammar(), text.split(), almanac=self.almanac, custom=units.UK)


def _plain(text: str) -> str:
    """Without brackets and dashes, since a name is known whatever signs are in it."""
    return " ".join(word for word in essential_words(text) if word not in "()-–'")


def _chosen(question: str, reply: str) -> list[str]:
    """The yes-or-no questions that a reply to "Is a whale a fish or a mammal?" says yes to."""
    first, _, second = question.partition(" or ")
    if second and first.endswith(f" {reply}"):
        return [first]
    return _ending_in(first, second) if f" {second}".endswith(f" {reply}") else []


def _ending_in(question: str, ending: str) -> list[str]:
    return [" ".join([*question.split()[:-count], ending]) for count in (1, 2, 3)]


def _outcome(found: Finding) -> Outcome:
    if found.is_near:
        return Outcome.UNVERIFIABLE
    return Outcome.CORRECT if found.holds else Outcome.CORRECTION
