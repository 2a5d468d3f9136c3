"""Percentages and sums of money, compared in code.

Debates are full of figures that change, which the verifier leaves alone. A sentence counts here
only if it has one figure, and says it of just what the claim does, for the same time.
"""

import re
from dataclasses import dataclass
from datetime import date
from typing import Self

from carl_kiosk.core.ratings import Alignment
from carl_kiosk.english import quantities as figures
from carl_kiosk.english.cleaning import plain_words
from carl_kiosk.english.inflection import singular
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.precision import Closeness, Hedge, closeness, without_hedges
from carl_kiosk.english.words import FUNCTION_WORDS
from carl_kiosk.knowledge.passage import Passage

_UNITS = ("percent", "dollars", "pounds", "euros")
#: As a ratio. This near, a figure supports the claim, if only roughly.
_SUPPORTS_WITHIN = 1.05
#: Words that leave the measure as it was.
_IDLE = frozenset(
    ["rate", "overall", "total", "now", "currently", "stand", "stood", "dollar", "pound", "euro"]
)
#: The other function words narrow it: "above", "each", "other".
_SMALL = FUNCTION_WORDS - frozenset(
    ["above", "below", "each", "every", "few", "most", "only", "other", "own"]
)
_NOT_PLAIN = re.compile(
    r"\b(?:will|would|could|may|might|if|over|under|than|up to|at least|at most|from"
    r"|not|never|no|none|nobody|nothing|neither|cannot|without)\b|n['’]t\b|\?"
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
        is_plain = not (_NOT_PLAIN.search(rest.lower()) or figures.timeframe(rest))
        has_one_figure = len(re.findall(r"\d[\d.]*", rest)) == 1
        if not (quantity and quantity.unit in _UNITS and is_plain and has_one_figure):
            return None
        topic = figures.FALLING.sub("", figures.RISING.sub("", figures.without_figures(text)))
        topic, hedge = without_hedges(topic.lower())
        return cls(
            _words(topic) - _IDLE,
            quantity.value,
            quantity.unit,
            None if re.search(r"\bto [$£€]?\d", rest) else quantity.direction,
            when and (_YEAR_TO_DATE if _THIS_YEAR.search(when) else when.lower()),
            hedge=hedge,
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
        found = closeness(self.value, theirs.value, self.hedge)
        is_close = high <= low * _SUPPORTS_WITHIN or self.value == round(theirs.value)
        if is_close or found is Closeness.RIGHT:
            return Alignment.SUPPORTS
        return Alignment.CONTRADICTS if found is Closeness.WRONG else Alignment.NEUTRAL

    def is_right_by(self, sentence: str) -> bool:
        theirs = Statistic.read(sentence)
        return bool(theirs and closeness(self.value, theirs.value, self.hedge) is Closeness.RIGHT)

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
    words = (word for word in plain_words(text) if word.isalnum() and word not in _SMALL)
    return frozenset(map(singular, words))
