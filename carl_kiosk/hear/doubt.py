"""How far to believe each word of a transcript.

Whisper's probability for a token is split between what was said and how to write it. Only the
first is doubt: a rival that differs in case, punctuation or "20" against "twenty" is no rival.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from carl_kiosk.english.numbers import to_digits

if TYPE_CHECKING:
    # Deepgram's words are weighed here too, and need none of Whisper's libraries.
    from carl_kiosk.models.whisper import Step

#: The belief under which a word is doubtful. docs/measurements.md has what these catch.
_NUMBER_BELIEF = 0.7
#: "Thirteen" and "thirty" differ by little more than stress, and Whisper is too sure of them.
_TEEN_OR_TY_BELIEF = 0.9
_NAME_BELIEF = 0.5
#: A name that Whisper does not know comes out as plain words: "Leeds" as "leads".
_PLAIN_BELIEF = 0.25
#: A "not" that is lost or gained turns a true claim false, so a slighter doubt counts.
_TURNING = 0.15
#: As Whisper's tokens have it: "isn't" is " isn" and "'t".
_DENIAL = re.compile(
    r"(?i) (?:not|never|cannot|(?:is|are|was|were|do|does|did|has|have|had|could|would)n)|['’]t"
)

#: Words that begin sentences and are often swapped for one another, but are never a name.
_SMALL_WORDS = re.compile(
    r"(a|an|the|and|but|or|so|well|oh|um|uh|er|yes|yeah|no|ok|okay|i|you|he|she|it|we|they|my|our"
    r"|your|his|her|its|their|this|that|there|these|those|what|who|which|when|where|why|how|is|are"
    r"|was|were|do|does|did|has|have|had|in|on|at|of|to|for|with|as|if)('\w+)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+(?:(?:['’-]|(?<=\d)[.,:/](?=\d))\w+)*")


@dataclass(frozen=True)
class Word:
    text: str
    #: From 0 to 1, that this is what was said.
    belief: float
    #: Whether it may have been a "not" and is none, or the reverse.
    may_turn_the_sense: bool = False

    @property
    def doubtful(self) -> bool:
        if self.may_turn_the_sense:
            return True
        if figure := _figure(self.text):
            teen_or_ty = re.fullmatch("1[3-9]|[3-9]0", figure)
            return self.belief < (_TEEN_OR_TY_BELIEF if teen_or_ty else _NUMBER_BELIEF)
        if _SMALL_WORDS.fullmatch(self.text):
            return False
        return self.belief < (_NAME_BELIEF if self.text[0].isupper() else _PLAIN_BELIEF)


def weigh(steps: Sequence[Step]) -> list[Word]:
    text = "".join(step.piece for step in steps)
    placed = list(_placed(steps))
    words = []
    for found in _WORD.finditer(text):
        belief, turning = 1.0, 0.0
        for start, step in placed:
            if start < found.end() and start + len(step.piece) > found.start():
                belief *= _agreement(step, text[max(start, found.start()) : found.end()])
                turning += _turning(step)
            elif start == found.end():
                # A word is also in doubt if it nearly went on: 4 or 40, Niger or Nigeria.
                belief *= 1 - sum(p for rival, p in step.rivals if rival[:1].isalnum())
        words.append(Word(found[0], max(belief, _in_one_piece(placed, found)), turning >= _TURNING))
    return words


def confidence(words: Sequence[Word]) -> float:
    """The geometric mean of the beliefs, squared so that 0.5 falls where the sense gets lost."""
    return math.pow(math.prod(word.belief for word in words), 2 / len(words))


def _turning(step: Step) -> float:
    """The probability of the rivals that deny where it does not, or the reverse."""
    denies = bool(_DENIAL.fullmatch(step.piece))
    return sum(p for rival, p in step.rivals if bool(_DENIAL.fullmatch(rival)) != denies)


def _placed(steps: Sequence[Step]) -> Iterator[tuple[int, Step]]:
    start = 0
    for step in steps:
        yield start, step
        start += len(step.piece)


def _in_one_piece(placed: Sequence[tuple[int, Step]], word: re.Match[str]) -> float:
    """Whisper may spell out a word that it also thought likely as a single token."""
    return sum(
        probability
        for start, step in placed
        if start <= word.start() < start + len(step.piece)
        for rival, probability in step.rivals
        if rival.strip() == word[0]
    )


def _agreement(step: Step, rest: str) -> float:
    """The probability that `rest`, the word from this step on, starts as it was said."""
    agreeing, undecided = step.probability, 0.0
    for rival, probability in step.rivals:
        written = rival.strip()
        if written and not _WORD.search(written):
            undecided += probability  # Punctuation only puts the choice off.
        elif written and _same_start(written.casefold(), step.piece.strip().casefold(), rest):
            agreeing += probability
    return min(1.0, agreeing / max(1 - undecided, 1e-6))


def _same_start(rival: str, chosen: str, rest: str) -> bool:
    if rival == chosen or (chosen == "'s" and rival in ("is", "has")):
        return True
    ours, theirs = _figure(rest), _figure(rival)
    if not ours:
        return len(rival) > 2 and rest.casefold().startswith(rival)
    if rest[0].isdigit() == rival[0].isdigit():
        # "19" may begin 1989, but 4 is a rival to 40.
        return ours == theirs or (len(ours) > 2 and len(theirs) > 1 and ours.startswith(theirs))
    spelt, figure = (theirs, ours) if rest[0].isdigit() else (ours, theirs)
    return _may_begin("1" if rival == "a" else spelt, figure)


def _may_begin(spelt: str, figure: str) -> bool:
    """Whether a number word is how `figure` starts aloud: "twenty" for 25, "two" for 250."""
    if not spelt or not figure:
        return False
    tens = len(figure) == 2 and spelt == f"{figure[0]}0"
    return spelt == figure or tens or (len(figure) > 2 and figure.startswith(spelt))


def _figure(word: str) -> str:
    """The digits that a word stands for; empty if it is no number."""
    if word.casefold() in ("hundred", "thousand", "million", "billion", "trillion", "dozen"):
        word = f"a {word}"
    return "".join(re.findall(r"\d", to_digits(word)))
