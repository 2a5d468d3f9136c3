"""Which of a claim's terms one sentence of a source bears out."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from rapidfuzz import fuzz

from carl_kiosk.check.local.repair.claim import Claim
from carl_kiosk.check.local.repair.lines import Line
from carl_kiosk.check.local.repair.terms import Lexicon, Sort, Term, forms_in, words_of
from carl_kiosk.english.inflection import can_be, lemmas

#: In terms. Beyond this, two of them have nothing to do with each other.
FAR = 8
CLOSE = 2
_MAX_LINES = 16
#: Out of 100. A name this much like another is the same one, spelt or heard another way.
_LIKENESS = 80
_DOUBT = re.compile(
    r"\b(?:myths?|mistaken\w*|erroneous\w*|misconception|falsely|wrongly|claim(?:s|ed)|alleged\w*"
    r"|suggest\w*|propos\w+|would|might|replica|rumou?r\w*|if|whether|possibl[ey]|disputed)\b"
)


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    claim: Claim
    line: Line
    #: The line's own terms.
    terms: Sequence[Term]
    #: The claim's terms that the line has, each with its places among the line's.
    found: Mapping[Term, Sequence[int]]
    missing: Sequence[Term]

    @property
    def coverage(self) -> float:
        return len(self.found) / (len(self.found) + len(self.missing))

    @property
    def subject(self) -> list[Term]:
        """The claim's terms that come before its verb."""
        return [term for term in (*self.found, *self.missing) if term.start < self.claim.verb_at]

    @property
    def is_on_subject(self) -> bool:
        """Whether the line is from the article on the claim's subject."""
        return any(map(self.line.is_about, self.subject))

    @property
    def has_the_very_noun(self) -> bool:
        """Whether a claim about apples has a line on them, not on Fiona Apple or crab apples."""
        if self.line.is_namesake:
            return False
        named = self.line.subject if self.is_on_subject else ""
        if not named and self.lead_in <= 1:
            named = self.terms[self.lead_in].text
        said = forms_in(self.claim.text[: self.claim.verb_at])
        return bool(named) and all(lemmas(word) & said for word in words_of(named))

    @property
    def is_about_one_at_hand(self) -> bool:
        """Whether the subject is a thing in the room ("the soup"), and no kind ("the femur")."""
        subject = self.claim.text[: self.claim.verb_at]
        is_definite = subject.startswith("The ") and subject[1:].islower()
        return is_definite and not self.line.text.startswith(subject.strip())

    @property
    def lead_in(self) -> int:
        """How many terms the line has before it names the claim's subject."""
        places = [at for term in self.subject for at in self.found.get(term, ())]
        return min([*places, FAR])

    @property
    def spread(self) -> int:
        """How many other terms stand among the claim's, where those are closest together."""
        spots = [places for places in self.found.values() if places]
        widths = (
            max(min((at for at in places if at >= start), default=math.inf) for places in spots)
            - start
            for start in chain.from_iterable(spots)
        )
        return int(max(0, min(min(widths, default=FAR) + 1 - len(spots), FAR)))

    @property
    def is_direct(self) -> bool:
        """Whether the line has the whole claim, and says it of the claim's subject.

        The model takes any sentence with all of a claim's words to entail it.
        """
        if self.missing:
            return False
        if self.line.is_opening and self.line.link:
            return self.is_on_subject or self.spread <= 2 * CLOSE
        others = (at for term in self.found if term not in self.subject for at in self.found[term])
        return self.lead_in <= min([1, *others]) and self.spread <= 2 * CLOSE

    @property
    def verb_is_missing(self) -> bool:
        return any(
            term.start == self.claim.verb_at or can_be(term.text, "VBN") for term in self.missing
        )

    @property
    def is_doubtful(self) -> bool:
        """Whether the line reports something without vouching for it."""
        return bool(_DOUBT.search(self.line.text))


def matches(
    claim: Claim, terms: Sequence[Term], lines: Sequence[Line], lexicon: Lexicon
) -> Iterator[Match]:
    """A match for each of the few most relevant lines only, since finding terms is slow."""
    worded = {line: [term for term in terms if _is_worded(term, line, lexicon)] for line in lines}

    def rank(line: Line) -> float:
        return len(worded[line]) + bool(line.link) / 2 + 1 / (1 + line.depth)

    relevant = [line for line in lines if len(worded[line]) >= (1 if line.link else 2)]
    for line in sorted(relevant, key=rank, reverse=True)[:_MAX_LINES]:
        theirs = lexicon.terms(line.text)
        spots = {
            ours: [at for at, other in enumerate(theirs) if _stands_for(other, ours, line, lexicon)]
            for ours in terms
        }
        found = {ours: at for ours, at in spots.items() if at or ours in worded[line]}
        yield Match(claim, line, theirs, found, [term for term in terms if term not in found])


def _stands_for(theirs: Term, ours: Term, line: Line, lexicon: Lexicon) -> bool:
    if bears_out(theirs, ours):
        return True
    if ours.figure or theirs.figure:
        return False
    said, read = words_of(ours.text), forms_in(theirs.text)
    if line.is_about(ours) and read >= set(words_of(line.subject)[-1:]):
        return True
    if ours.is_name:
        return read.issuperset(said)
    return any(lexicon.alike(word) & read for word in said[-1:])


def bears_out(theirs: Term, ours: Term) -> bool:
    """Whether the source's figure, place or name is ours, or a closer account of it."""
    if ours.figure and theirs.figure:
        return ours.figure.is_near(theirs.figure)
    if ours.place and theirs.place:
        return theirs.place.lies_in(ours.place)
    if not (ours.is_name and theirs.is_name):
        return False
    said, read = words_of(ours.text), words_of(theirs.text)
    if ours.sort is Sort.PERSON and 1 in (len(said), len(read)):
        said, read = said[-1:], read[-1:]
    return fuzz.ratio(" ".join(said), " ".join(read)) >= _LIKENESS


def _is_worded(term: Term, line: Line, lexicon: Lexicon) -> bool:
    if term.figure:
        return False
    words = words_of(term.text)
    if term.is_name:
        return all(lemmas(word) & line.forms for word in words)
    return all(lexicon.alike(word) & line.forms for word in words)
