"""How old somebody is, and whether they are alive, from the dates that open their article."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from statistics import multimode

from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.judgement import VoiceCommand
from carl_kiosk.english.dates import MONTHS
from carl_kiosk.knowledge.passage import Passage, name_key, sentences

_MONTH = "|".join(MONTHS)
_DAY = rf"(?:\d\d? (?:{_MONTH}),? |(?:{_MONTH}) \d\d?,? )?\d{{4}}\b"
#: "(18 July 1918 – 5 December 2013) was", "(born June 18, 1942) is", and a dictionary's sentence.
_SPAN = re.compile(
    rf"[(;,] ?(?P<born>{_DAY})[^()\d]{{0,60}}?[-–—] ?(?P<died>{_DAY})[^()]*\)[^.()]{{0,80}}\bwas\b"
)
_BIRTH = re.compile(
    rf"\b[Bb]orn\b[^()\d]{{0,60}}?(?P<born>{_DAY})(?P<died>)[^()\d]*\)[^.]{{0,80}}\bis\b"
)
_ENTRY = re.compile(r" was born in (?P<born>\d{4})(?: and died in (?P<died>\d{4}))?\.$")
_OLDEST = 115


@dataclass(frozen=True, slots=True)
class _Day:
    """A date, or only its year."""

    year: int
    within: tuple[int, int] | None

    @classmethod
    def of(cls, words: str) -> "_Day":
        *day, year = map(int, re.findall(r"\d+", words))
        month = re.search(_MONTH, words)
        return cls(year, (MONTHS.index(month[0]) + 1, day[0]) if month else None)

    def __str__(self) -> str:
        month, day = self.within or (0, 0)
        return f"on {day} {MONTHS[month - 1]} {self.year}" if month else f"in {self.year}"

    def years_until(self, end: "_Day") -> str:
        years = end.year - self.year
        if self.within and end.within:
            return str(years - (end.within < self.within))
        return str(years) if end.within == (12, 31) else f"{years - 1} or {years}"


@dataclass(frozen=True, slots=True)
class _Life:
    passage: Passage
    born: _Day
    died: _Day | None

    @property
    def known_in(self) -> int:
        return _year_of(self.passage)


@dataclass(frozen=True, slots=True)
class Lives:
    """A Step. Any thread may use it."""

    openings: Callable[[str], list[Passage]]
    today: Callable[[], date | None]
    #: Whether a name could as well be that of somebody in the house.
    may_be_private: Callable[[str], bool]

    def settle(self, fact: Fact) -> Verdict | None:
        if not fact.errand or fact.command not in (VoiceCommand.AGE, VoiceCommand.ALIVE):
            return None
        if not (life := self._life_of(fact.errand.term)):
            return None
        if not (text := _said(life, self.today(), is_of_age=fact.command is VoiceCommand.AGE)):
            return None
        return life.passage.verdict(Outcome.ANSWER, text)

    def _life_of(self, name: str) -> _Life | None:
        """The one person whom the name plainly means, by the source that knows most of them."""
        found = [] if " " not in name and self.may_be_private(name) else self.openings(name)
        titled = [p for p in found if name_key(p.title) == name_key(name) and "(" not in p.title]
        lives = [life for passage in titled or found if (life := _life(passage))]
        # Of the Einsteins, the one whom most sources have.
        years = multimode(life.born.year for life in lives)
        if len(years) != 1:
            return None
        lives = [life for life in lives if life.born.year in years]
        best = max(lives, key=lambda each: (bool(each.died), each.known_in, bool(each.born.within)))
        # A newer source that gives no dates may still speak of them in the past.
        newer = (p for p in titled if _year_of(p) > best.known_in)
        is_outdated = any(re.match(r"(?:(?! is ).)* was ", p.text) for p in newer)
        return None if is_outdated and not best.died else best


def _year_of(passage: Passage) -> int:
    """When it was written, or 0 if that is not known."""
    return int((passage.source.as_of or "0")[:4])


def _life(passage: Passage) -> _Life | None:
    first = "".join(sentences(passage.text)[:1])
    found = _SPAN.search(first) or _BIRTH.search(first) or _ENTRY.search(passage.text)
    if not found:
        return None
    life = _Life(passage, _Day.of(found["born"]), _Day.of(found["died"]) if found["died"] else None)
    # The same brackets hold the years of a war or a reign.
    is_lifelong = not life.died or 15 <= life.died.year - life.born.year <= _OLDEST
    is_of_a_person = found.re is not _SPAN or life.born.within or " was a" in first
    return life if is_lifelong and is_of_a_person else None


def _said(life: _Life, today: date | None, *, is_of_age: bool) -> str | None:
    name, born = life.passage.title.partition(" (")[0], life.born
    if life.died:
        return f"{name} was born {born} and died {life.died}, aged {born.years_until(life.died)}."
    if not life.known_in or (today and today.year - born.year > _OLDEST):
        return None
    if not is_of_age:
        return f"{name} was alive in {life.known_in}, when my source was written. I know no later."
    if not today:
        return f"{name} was born {born}."
    age = born.years_until(_Day(today.year, (today.month, today.day)))
    if today.year - life.known_in <= 1:
        return f"{name} is {age}, born {born}."
    dated = f"My source is from {life.known_in}."
    return f"{name} was born {born}, so is {age} if still living. {dated}"
