"""The calculator: sums, percentages, units, cooking measures, times, dates and Roman numerals.

It settles a sentence only if its grammar accounts for every word. That one rule keeps it quiet
about negations, exchange rates, scores and plans for the day.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cache, partial
from typing import Self

from dateutil.easter import easter

from carl_kiosk.check.local.calculator import (
    amounts,
    arithmetic,
    dates,
    days,
    figures,
    findings,
    kitchen,
    measures,
    properties,
    roman,
    sums,
    times,
)
from carl_kiosk.check.local.calculator.findings import Claim, Finding
from carl_kiosk.core.facts import Fact, Outcome, Source, Verdict
from carl_kiosk.english import units
from carl_kiosk.english.cleaning import as_statements, essential_words, plain_words
from carl_kiosk.english.grammar import Parser, Unsure
from carl_kiosk.english.phrasings import Grammar, read_grammar
from carl_kiosk.english.precision import Closeness, Hedge, closest, without_hedges
from carl_kiosk.english.quantities import FALLING, RISING
from carl_kiosk.english.units import Custom

SOURCES = (Source("Calculated"),)

_PLACE = re.compile(r" in (?:the )?(?:uk|britain|england|us|usa|states|america)$")
_NATIONS = {
    Custom.UK: re.compile(r"\b(?:uk|british|britain|english|england|imperial)\b"),
    Custom.US: re.compile(r"\b(?:(?<!of )us|usa|states|american?)\b"),
}


@cache
def grammar() -> Grammar:
    topics = (figures, days, measures, sums, kitchen, dates, roman, times, properties)
    shared = vars(units) | vars(amounts) | vars(arithmetic) | vars(days) | vars(findings)
    shared["easter"] = easter
    files = {f"calculator/{t.__name__.rpartition('.')[2]}": shared | vars(t) for t in topics}
    return read_grammar({"units": vars(units), **files, "calculator/sentences": shared})


@dataclass(frozen=True, slots=True)
class _Speech:
    words: tuple[str, ...]
    hedge: Hedge
    #: Whether a number came in two halves: "seventeen fifty" is 1750 or 17.50.
    is_paired: bool
    #: Whose pints and gallons, if the speaker named one country.
    nation: Custom | None

    @classmethod
    def of(cls, text: str) -> Self:
        plain, hedge = without_hedges(" ".join(essential_words(text)))
        named = [nation for nation, names in _NATIONS.items() if names.search(plain)]
        made = set(re.findall(r"\b\d{4}\b", plain)) - set(re.findall(r"\d+", text.replace(",", "")))
        is_paired = bool(made) and not re.search("(?i)hundred|thousand", text)
        words = tuple(_PLACE.sub("", plain).split())
        return cls(words, hedge, is_paired, named[0] if len(named) == 1 else None)


class Calculator:
    """Settles sums and conversions. It holds no state, so any thread may call it."""

    def __init__(self, today: Callable[[], date | None] = date.today) -> None:
        self._today = today

    def settle(self, fact: Fact) -> Verdict | None:
        """Answer the question or judge its answer. None if this is not surely a calculation."""
        asked = _Speech.of("" if fact.is_claim else fact.question)
        said = _Speech.of(fact.answer or "")
        nation, today = asked.nation or said.nation, self._today()
        hedge = asked.hedge if said.hedge is Hedge.NONE else said.hedge
        readings: dict[Custom, tuple[Finding, Closeness | None]] = {}
        for custom in Custom:
            parser = partial(Parser, grammar(), custom=custom, today=today, heard=fact.question)
            if claim := _claim(parser, asked, None if fact.answer is None else said):
                if not (meant := _meant(claim.finding, fact, parser)):
                    return Verdict(Outcome.UNVERIFIABLE)
                readings[custom] = _judged(meant, claim.said, hedge)
        shown = [readings[c] for c in ([nation] if nation else _NATIONS) if c in readings]
        if not shown:
            return None
        text = _for_both(shown[0][0].sentence, shown[-1][0].sentence)
        found = [closeness for _, closeness in readings.values()]
        two_ways = (asked.is_paired or said.is_paired) and not shown[0][0].dated
        if fact.answer is None:
            return None if two_ways else Verdict(Outcome.ANSWER, text, SOURCES)
        if closest(found) in (Closeness.RIGHT, Closeness.NEAR):
            # What is true only in another country than the one named is neither right nor wrong.
            is_right = (shown[0][1] if nation else closest(found)) is Closeness.RIGHT
            return Verdict(Outcome.CORRECT if is_right else Outcome.UNVERIFIABLE, text, SOURCES)
        return None if two_ways or None in found else Verdict(Outcome.CORRECTION, text, SOURCES)


def _claim(parser: Callable[..., Parser], asked: _Speech, said: _Speech | None) -> Claim | None:
    """What the words are about, with the answer that they give, if any."""
    claim: Claim | None = parser(said.words).whole("claim") if said else None
    if claim:
        return claim
    if finding := parser(asked.words).whole("question"):
        return Claim(finding, parser(said.words).whole("answer") if said else None)
    doubts = (parser(words).whole("claim") for words in (asked.words, *as_statements(asked.words)))
    return None if said else next((Claim(each.finding, None) for each in doubts if each), None)


def _meant(finding: Finding, fact: Fact, parser: Callable[..., Parser]) -> list[Finding]:
    """The temperature and the difference, the likelier first. Neither if the talk leaves doubt."""
    if finding.change is None:
        return [finding]
    cues: set[str] = set()
    for turn in fact.talk:
        words = parser(plain_words(turn)[:100])
        phrases = ("figure", "change", "level")
        found = {p for p in phrases if finding.degrees in (each.value for each in words.within(p))}
        if found == {"figure"} and (RISING.search(turn) or FALLING.search(turn)):
            return []
        cues |= found
    if "change" in cues:
        return [] if "level" in cues else [finding.change, finding]
    return [finding, finding.change]


def _judged(meant: list[Finding], said: object, hedge: Hedge) -> tuple[Finding, Closeness | None]:
    try:
        found, *others = (finding.judge(said, hedge) for finding in meant)
    except Unsure:
        return meant[0], None
    if found is Closeness.WRONG and (other := closest(others)) and other < found:
        # "30°C is 54°F" is not corrected, but only of one degree is the difference surely meant.
        return meant[1], other if meant[0].degrees == 1 else Closeness.NEAR
    return meant[0], found


def _for_both(uk: str, us: str) -> str:
    """One sentence, which names the two systems only if they differ."""
    neutral_uk, neutral_us = (re.sub(r"\bU[KS] ", "", text) for text in (uk, us))
    if neutral_uk == neutral_us:
        return uk if uk == us else neutral_uk
    subject, _, result = us.partition(" is ")
    if uk.startswith(f"{subject} is "):
        return f"{uk[:-1]}, or {result}"
    return f"{uk[:-1]}, and {us[0].lower()}{us[1:]}"
