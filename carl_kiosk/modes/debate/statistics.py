"""Percentages and sums of money, compared in code.

Debates are full of figures that change, which the repair gate leaves alone. A sentence counts here
only if it has one figure, and says it of just what the claim does, for the same time.
"""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

from carl_kiosk.check.local.repair.claim import is_negated
from carl_kiosk.check.local.repair.terms import is_small, words_of
from carl_kiosk.core.ratings import Alignment
from carl_kiosk.english import quantities as figures
from carl_kiosk.english.inflection import singular
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.precision import Hedge, hedge_in, is_right_as_spoken
from carl_kiosk.english.questions import word_set
from carl_kiosk.knowledge.passage import Passage

_UNITS = ("percent", "dollars", "pounds", "euros")
#: As ratios. Within the first a figure supports the claim, if only roughly.
_NEAR_WITHIN, _WRONG_BEYOND, _WRONG_BEYOND_IF_ROUGH = 1.05, 1.15, 1.35
_ROUGH = word_set("about around roughly approximately nearly almost")
#: Words that leave the measure as it was.
_IDLE = _ROUGH | word_set("rate overall total now currently stand stood per dollar pound euro")
_NOT_PLAIN = re.compile(
    r"\b(?:will|would|could|may|might|if|over|under|than|up to|at least|at most|from)\b|\?"
)
_AGAINST_LAST_YEAR = re.compile(
    r",? compared (?:with|to) (?:the same period )?(?:last|the (?:prior|previous)) year\b"
)
_THIS_YEAR = re.compile(r"this year|year.to.date|so far", re.IGNORECASE)
_A_DATE = re.compile(r"(?:in|as of) (?:\w+ )?(\d{4})", re.IGNORECASE)
_YEAR_TO_DATE = "year to date"


@dataclass(frozen=True, slots=True)
class Statistic:
    #: The words for what is measured, and where.
    measure: frozenset[str]
    value: float
    unit: str
    #: Of a change. A level has none.
    direction: str | None
    when: str | None
    hedge: Hedge
    is_present: bool

    @classmethod
    def read(cls, sentence: str) -> Self | None:
        text = _AGAINST_LAST_YEAR.sub("", to_digits(sentence))
        quantity, when = figures.quantity(text), figures.timeframe(text)
        rest = text.replace(when or "\n", ";")
        is_plain = not (is_negated(rest) or _NOT_PLAIN.search(rest) or figures.timeframe(rest))
        has_one_figure = len(re.findall(r"\d[\d.]*", rest)) == 1
        if not (quantity and quantity.unit in _UNITS and is_plain and has_one_figure):
            return None
        topic = figures.FALLING.sub("", figures.RISING.sub("", figures.without_figures(text)))
        return cls(
            _words(topic) - _IDLE,
            quantity.value,
            quantity.unit,
            None if re.search(r"\bto [$£€]?\d", rest) else quantity.direction,
            when and (_YEAR_TO_DATE if _THIS_YEAR.search(when) else when.lower()),
            hedge=hedge_in(" ".join(_ROUGH.intersection(words_of(topic)))),
            is_present=bool(re.search(r"\b(?:is|are|stands)\b", rest)),
        )

    def side_of(self, sentence: str, passage: Passage, today: date | None) -> Alignment:
        """Whether a sentence of the passage is for this claim, against it, or neither."""
        theirs = Statistic.read(sentence)
        if not (theirs and self._is_comparable(theirs, passage, today)):
            return Alignment.NEUTRAL
        if self.direction != theirs.direction:
            return Alignment.CONTRADICTS
        low, high = sorted((self.value, theirs.value))
        if (
            high <= low * _NEAR_WITHIN
            or self.value == round(theirs.value)
            or self.is_right_by(sentence)
        ):
            return Alignment.SUPPORTS
        beyond = _WRONG_BEYOND if self.hedge is Hedge.NONE else _WRONG_BEYOND_IF_ROUGH
        return Alignment.CONTRADICTS if high > low * beyond else Alignment.NEUTRAL

    def is_right_by(self, sentence: str) -> bool:
        theirs = Statistic.read(sentence)
        return theirs is not None and is_right_as_spoken(self.value, theirs.value, self.hedge)

    def _is_comparable(self, theirs: Self, passage: Passage, today: date | None) -> bool:
        is_same_kind = self.unit == theirs.unit and bool(self.direction) == bool(theirs.direction)
        # A page about one town need not name it in every sentence.
        is_same_measure = theirs.measure <= self.measure <= theirs.measure | _words(passage.title)
        if not (theirs.measure and is_same_kind and is_same_measure):
            return False
        if self.when and re.search(r"\b(?:in|between) .*\d{4}", self.when):
            return self.when == theirs.when
        # Any other time is reckoned from today, so the source must be of today too.
        dated = _A_DATE.fullmatch(theirs.when or "")
        year = dated[1] if dated else (passage.source.as_of or "")[:4]
        if not (today and year.isdigit()):
            return False
        if self.when:
            return self.when == theirs.when and int(year) == today.year
        is_level_now = self.is_present and not self.direction and bool(dated or theirs.is_present)
        return is_level_now and today.year - int(year) <= 1


def _words(text: str) -> frozenset[str]:
    return frozenset(singular(word) for word in words_of(text) if not is_small(word))
