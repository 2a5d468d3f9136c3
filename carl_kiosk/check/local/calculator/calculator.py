"""The calculator: sums, percentages, units, cooking measures, times, dates and Roman numerals.

It settles a sentence only if its grammar accounts for every word. That one rule keeps it quiet
about negations, exchange rates, scores and plans for the day.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from carl_kiosk.check.local.calculator.findings import Claim, Finding, Leeway
from carl_kiosk.check.local.calculator.sentences import grammar
from carl_kiosk.check.local.calculator.speech import Speech
from carl_kiosk.core.facts import Fact, Outcome, Source, Verdict
from carl_kiosk.english.grammar import Parser, Unsure
from carl_kiosk.english.precision import Hedge
from carl_kiosk.english.units import Custom

SOURCES = (Source("Calculated"),)


@dataclass(frozen=True, slots=True)
class _Reading:
    finding: Finding
    #: Whether the answer that was given is fair. None if there was none, or it is unclear.
    fair: bool | None = None
    #: Whether it is also right as closely as it was spoken.
    is_right: bool = False


class Calculator:
    """Settles sums and conversions. It holds no state, so any thread may call it."""

    def __init__(self, today: Callable[[], date | None] = date.today) -> None:
        self._today = today

    def settle(self, fact: Fact) -> Verdict | None:
        """Answer the question or judge its answer. None if this is not surely a calculation."""
        asked = Speech.of("" if fact.is_claim else fact.question)
        said = None if fact.answer is None else Speech.of(fact.answer)
        today = self._today()
        readings: dict[Custom, _Reading] = {}
        for custom in Custom:
            if reading := _read(asked, said, custom, today):
                readings[custom] = reading
        nation = asked.nation or (said.nation if said else None)
        customs = [nation] if nation else [Custom.UK, Custom.US]
        sentences = [readings[c].finding.sentence for c in customs if c in readings]
        if not sentences or not (outcome := _outcome(list(readings.values()), asked, said)):
            return None
        if nation and outcome is Outcome.CORRECT and not readings[nation].is_right:
            # True, but not where the speaker said: neither wrong enough nor right.
            outcome = Outcome.UNVERIFIABLE
        return Verdict(outcome, _for_both(sentences[0], sentences[-1]), SOURCES)


def _read(
    asked: Speech, said: Speech | None, custom: Custom, today: date | None
) -> _Reading | None:
    def parse(words: tuple[str, ...], name: str) -> Any:
        return Parser(grammar(custom, today), words).whole(name)

    claim: Claim | None = parse(said.words, "claim") if said else None
    if claim is None:
        finding: Finding | None = parse(asked.words, "question")
        if said is None and finding is None:
            doubts = (parse(words, "claim") for words in _as_statements(asked.words))
            finding = next((doubt.finding for doubt in doubts if doubt), None)
        if finding is None:
            return None
        if said is None:
            return _Reading(finding)
        claim = Claim(finding, parse(said.words, "answer"))
    try:
        hedge = said.hedge if said and said.hedge is not Hedge.NONE else asked.hedge
        is_right = bool(claim.finding.judge(claim.said, Leeway(hedge, is_strict=True)))
        fair = is_right or claim.finding.judge(claim.said, Leeway(hedge))
        return _Reading(claim.finding, fair, is_right)
    except Unsure:
        return _Reading(claim.finding)


def _as_statements(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The words as they are and, for "Is a mile two kilometres?", with the verb in each place."""
    yield words
    if words[:1] in (("is",), ("are",), ("was",)):
        for at in range(2, len(words)):
            yield (*words[1:at], words[0], *words[at:])


def _outcome(readings: list[_Reading], asked: Speech, said: Speech | None) -> Outcome | None:
    if said is None:
        return Outcome.ANSWER
    if any(reading.is_right for reading in readings):
        return Outcome.CORRECT
    if any(reading.fair for reading in readings):
        return Outcome.UNVERIFIABLE
    two_ways = (asked.paired or said.paired) and not readings[0].finding.dated
    if two_ways or any(reading.fair is None for reading in readings):
        return None
    return Outcome.CORRECTION


def _for_both(uk: str, us: str) -> str:
    """One sentence, which names the two systems only if they differ."""
    if uk == us:
        return uk
    neutral_uk, neutral_us = (re.sub(r"\bU[KS] ", "", text) for text in (uk, us))
    return neutral_uk if neutral_uk == neutral_us else f"{uk[:-1]}, and {us[0].lower()}{us[1:]}"
