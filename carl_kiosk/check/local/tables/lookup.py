"""Exact look-ups: the questions and claims that the almanac settles without any model.

A phrasing must match the whole sentence and every name in it must be known. Anything qualified
or in the past tense therefore matches nothing, and is left to others.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from carl_kiosk.check.local.tables import paraphrases, wording
from carl_kiosk.check.local.tables.finding import Finding
from carl_kiosk.check.local.tables.relations import RELATIONS
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.almanac import Almanac

_MAX_HEARD_CHARS = 200
_MAX_BANNER_CHARS = 200


class Lookup:
    """Any thread may use it. Raises Fault if the starter knowledge at `path` cannot be read."""

    def __init__(self, path: Path) -> None:
        self._almanac = Almanac(path)

    def settle(self, fact: Fact) -> Verdict | None:
        """Answer the question or judge its answer. None if the almanac leaves any doubt."""
        question, answer = "" if fact.is_claim else fact.question, fact.answer
        if max(len(question), len(answer or "")) > _MAX_HEARD_CHARS:
            return None
        asked = wording.plain(question)
        if answer is None:
            findings = ((Outcome.ANSWER, finding) for finding in self._answers(asked))
        else:
            judgements = self._judgements(asked, wording.plain(answer))
            findings = ((_outcome(finding, holds), finding) for holds, finding in judgements)
        for outcome, finding in findings:
            if len(finding.sentence) <= _MAX_BANNER_CHARS:
                text, row = capitalised(finding.sentence), finding.row
                return Verdict(outcome, text, (row.source,), passage=row.text)
        return None

    def _answers(self, question: str) -> Iterator[Finding]:
        yield from self._asked(question, None)
        for statement in wording.as_statements(question):
            yield from self._claimed(statement)
        offered = self._supposed(wording.alternatives(question))
        yield from sorted(offered, key=lambda finding: not finding.holds)

    def _judgements(self, question: str, answer: str) -> Iterator[tuple[bool, Finding]]:
        if (agrees := wording.yes_or_no(answer)) is not None:
            for statement in wording.as_statements(question):
                yield from ((found.holds == agrees, found) for found in self._claimed(statement))
        elif answer:
            yield from ((found.holds, found) for found in self._claimed(answer))
            replies = self._asked(question, wording.short_reply(answer))
            yield from ((found.holds, found) for found in replies)
            chosen = self._supposed(wording.chosen(question, wording.short_reply(answer)))
            yield from ((found.holds, found) for found in chosen)

    def _supposed(self, questions: list[str]) -> Iterator[Finding]:
        for question in questions:
            for statement in wording.as_statements(question):
                yield from self._claimed(statement)

    def _asked(self, question: str, reply: str | None) -> Iterator[Finding]:
        if wording.is_negated(f"{question} {reply}"):
            return
        for text, relation in product(paraphrases.readings(self._almanac, question), RELATIONS):
            for match in wording.matches(relation.asks, text):
                if finding := relation.settle(self._almanac, match["subject"], reply):
                    yield finding

    def _claimed(self, statement: str) -> Iterator[Finding]:
        affirmed = wording.affirmed(statement)
        if wording.is_negated(affirmed):
            return
        for text, relation in product(paraphrases.readings(self._almanac, affirmed), RELATIONS):
            for match in wording.matches(relation.claims, text):
                finding = relation.settle(self._almanac, match["subject"], match["value"])
                if finding and affirmed == statement:
                    yield finding
                elif finding and (relation.undeniable or not finding.holds):
                    yield replace(finding, holds=not finding.holds)


def _outcome(finding: Finding, holds: bool) -> Outcome:
    if finding.is_near:
        return Outcome.UNVERIFIABLE
    return Outcome.CORRECT if holds else Outcome.CORRECTION
