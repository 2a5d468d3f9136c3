"""Keeping other languages from the local spotter and checker, which would read them as English."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from carl_kiosk.check import Checker, Progress
from carl_kiosk.core.facts import Fact, Outcome, Spot, Talk, Verdict
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.talk import Utterance
from carl_kiosk.hear.language import language_of
from carl_kiosk.spot import Spotter


class EnglishSpotter:
    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        # Blanked, not left out: a reply must not seem to follow a question from further back.
        english = replace(
            talk,
            new=tuple(map(_blank_unless_english, talk.new)),
            earlier=tuple(map(_blank_unless_english, talk.earlier)),
        )
        return self._spotter.spot(english, cancelled)


class EnglishChecker:
    def __init__(self, checker: Checker, languages: Sequence[str]) -> None:
        self._checker = checker
        self._others = [code for code in languages if code != ENGLISH]

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        if _is_english(fact.utterance) and self._is_asked_in_english(fact):
            return self._checker.check(fact, progress)
        reason = "It is not in English, the only language that Carl checks on the device."
        return Verdict(Outcome.UNVERIFIABLE, reasons=(reason,))

    def _is_asked_in_english(self, fact: Fact) -> bool:
        """A reply of one name may pass for English, whatever the language of its question."""
        if fact.answer is None or not self._others:
            return True
        return language_of(fact.question, [ENGLISH, *self._others]) == ENGLISH


def _is_english(utterance: Utterance) -> bool:
    return utterance.language in (None, ENGLISH)


def _blank_unless_english(utterance: Utterance) -> Utterance:
    return utterance if _is_english(utterance) else replace(utterance, text="")
