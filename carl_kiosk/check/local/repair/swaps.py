"""Repairs: one term of a claim blanked, and filled from a line with another of its sort."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from carl_kiosk.check.local.repair.claim import DEED, Claim, is_negated
from carl_kiosk.check.local.repair.lines import LEAD_PASSAGES
from carl_kiosk.check.local.repair.matching import FAR, Match, bears_out
from carl_kiosk.check.local.repair.terms import Lexicon, Sort, Term, forms_in, words_of
from carl_kiosk.english.inflection import can_be, singular
from carl_kiosk.english.prose import capitalised, with_article
from carl_kiosk.knowledge.almanac import Kind, bare
from carl_kiosk.knowledge.thesaurus import Thesaurus

_AKIN = 0.6
#: Words after which only one value is true. A firm is founded in one place, but vodka is made in
#: many, and from many things.
_ONE_VALUE = re.compile(
    rf"(?:\b(?:born|died|buried|located|situated|headquartered|originat\w+|began"
    rf"|started|happened|occurred|took place|c[oa]mes?|{DEED}"
    r"|is|are|was|were)(?: an? [\w -]+?)? (?:in|from|to|by|at)"
    r"|\b(?:is|are|was|were)(?: (?:an?|the) [\w -]+? (?:of|from|for)| an?| the)?"
    r"|\b(?:studies|measures|flows into|speciali[sz]es in)) (?:the |an? )?$"
)
#: How a sentence credits somebody with a deed, before the name and after it.
_CREDITED = re.compile(r"\b(?:by|work of|attributed to) (?:[\w-]+ ){0,5}$|^(?:[^,]+, )?$")
_CREDITS = re.compile(r"'s |,? (?:who|was the|became the|[a-z]+ed|wrote)\b")
_EXTENT = re.compile(r" (?:(?P<l>long)|(?P<h>high|tall)|(?P<d>deep)|(?P<w>wide))\b")
_NEAR_ITS_EVENT = 4
_BEFORE = re.compile(r"\b(in|from|by|of|to|at|on|into|with|for) (?:the |an? )?$")
_ARTICLE = re.compile(r"\b(?:an?|the) $", re.IGNORECASE)
#: A firm has a factory in many lands, and a land has many neighbours and former owners.
_ONE_OF_SEVERAL = re.compile(
    r"^ha(?:s|ve|d) an? |^(?:was|were) (?:once )?part of |\b(?:near|(?:close|next) to|filmed) "
)
#: Only after these is a year the very date of something, and no bound.
_DATED = re.compile(r"\b(?:in|in the|(?:in|on) (?:the )?(?:\w+ (?:of )?)?[A-Z]\w+(?: \w+)?,?) $")


@dataclass(frozen=True, slots=True)
class Swap:
    match: Match
    said: Term
    filler: Term
    #: From 0 to 1, how much the two are of one sort.
    kinship: float

    @property
    def claim(self) -> Claim:
        return self.match.claim

    @property
    def distance(self) -> int:
        """In terms, from the filler to the claim's verb or noun, or failing those its subject."""
        found, at = self.match.found, self.match.terms.index(self.filler)
        telling = [term for term in found if found[term] and term.start >= self.claim.verb_at]
        return min([FAR, *(abs(at - spot) for term in telling or found for spot in found[term])])

    @property
    def is_sound(self) -> bool:
        """Whether the filler plays the part in its line that the blank does in the claim."""
        match, line = self.match, self.match.line
        if self.is_subject:
            if match.verb_is_missing:
                return line.text[: self.filler.start].endswith(" by ")
            is_credited = _CREDITED.search(line.text[: self.filler.start])
            return bool(is_credited or _CREDITS.match(line.text, self.filler.end))
        if self.said.sort is Sort.YEAR:
            has_event = any(term.start >= self.claim.verb_at for term in match.found)
            is_near = self.distance <= _NEAR_ITS_EVENT if has_event else match.lead_in <= 1
            return is_near and not (match.verb_is_missing and not line.is_opening)
        if self.said.figure:
            ours = _EXTENT.match(self.claim.text, self.said.end)
            theirs = _EXTENT.match(line.text, self.filler.end)
            return not (ours and theirs) or ours.lastgroup == theirs.lastgroup
        if self.said.place and any(term.sort is Sort.PERSON for term in match.subject):
            # People have several countries, and namesakes in others.
            return False
        if self.said.place and match.verb_is_missing:
            # To be Swiss is not to have been founded in Switzerland.
            return False
        if self.kinship < _AKIN and not line.is_opening:
            return False
        return self.has_one_value

    @property
    def unmatched(self) -> list[Term]:
        """What else the claim says that the line does not."""
        return [term for term in self.match.missing if term != self.said]

    @property
    def is_subject(self) -> bool:
        return self.said.start < self.claim.verb_at

    @property
    def has_one_value(self) -> bool:
        before = self.claim.text[: self.said.start]
        return self.is_subject or bool(self.said.figure or _ONE_VALUE.search(before))

    @property
    def has_same_preposition(self) -> bool:
        ours = _BEFORE.search(self.claim.text[: self.said.start])
        theirs = _BEFORE.search(self.match.line.text[: self.filler.start])
        return bool(ours and theirs and ours[1] == theirs[1])

    @property
    def promise(self) -> float:
        """A cheap score, with no model, for choosing which repairs the model is given."""
        line = self.match.line
        standing: float = (
            bool(line.link) + line.is_opening + (line.passage.position < LEAD_PASSAGES)
        )
        standing -= 0 if self.is_subject else self.match.lead_in / 3
        fit = 3 * self.kinship + self.has_one_value + self.has_same_preposition / 2
        return standing + fit - 2 * len(self.unmatched) - self.distance / 4 - line.is_namesake

    @property
    def repaired(self) -> str:
        before, after = self.claim.text[: self.said.start], self.claim.text[self.said.end :]
        words = self._words()
        article = _ARTICLE.search(before)
        if article and article[0].lower() != "the ":
            before = before[: article.start()]
            words = with_article(singular(words) if words.islower() else words)
        elif self.said.is_name and not self._is_adjective():
            place = self.filler.place
            theirs = self.match.line.text[: self.filler.start].lower()
            takes_the = theirs.endswith("the ") and not (place and place.is_region)
            before = before[: article.start()] if article else before
            words = f"the {words}" if takes_the else words
        return capitalised(f"{before}{words}{after}")

    def _is_adjective(self) -> bool:
        return self.said.sort is Sort.PEOPLE and not self.said.text.endswith("ns")

    def _words(self) -> str:
        place = self.filler.place if self.said.place else None
        if place and self._is_adjective():
            return self.filler.text if self.filler.sort is Sort.PEOPLE else place.adjective
        if place and place.is_region and "America" not in self.filler.text:
            return place.name
        if place and self.filler.sort is Sort.PEOPLE:
            return place.name
        if place and place.country and self.said.place and self.said.place.kind is Kind.COUNTRY:
            is_town = place.kind is Kind.CITY and self.said.end == len(self.claim.text)
            return f"{self.filler.text}, {bare(place.country)}" if is_town else self.filler.text
        return (
            self.filler.text
            if self.filler.is_name or self.filler.start
            else self.filler.text.lower()
        )


def find_swaps(match: Match, lexicon: Lexicon) -> Iterator[Swap]:
    """The repairs that a line offers. None if it is negated, or only reports what others say."""
    if match.claim.is_a_possibility or match.is_doubtful or is_negated(match.line.text):
        return
    claim, terms = match.claim, (*match.found, *match.missing)
    said_forms = forms_in(claim.text)
    fillers = [
        term
        for term in match.terms
        if not said_forms.issuperset(words_of(term.text))
        and not any(bears_out(term, ours) for ours in terms)
    ]
    for said in match.missing:
        if not _may_blank(claim, said, match):
            continue
        swaps = (Swap(match, said, each, _rivalry(said, each, lexicon)) for each in fillers)
        yield from _unambiguous([swap for swap in swaps if swap.kinship and swap.is_sound])


def _unambiguous(swaps: Sequence[Swap]) -> Sequence[Swap]:
    """Of the ways to fill one blank from one line, those among which the model can choose."""
    if len(swaps) > 1 and swaps[0].said.sort is Sort.AMOUNT:
        # It cannot tell the length of a canal from that of its channels.
        if swaps[0].unmatched:
            return []
        return [min(swaps, key=lambda swap: (swap.distance, -swap.filler.start))]
    # "Paris, France" puts a town right with the town, and a country with the country.
    places = [swap.filler.place for swap in swaps if swap.kinship == 1 and swap.filler.place]
    return [
        swap
        for swap in swaps
        if swap.kinship == 1
        or not (swap.filler.place and any(map(swap.filler.place.overlaps, places)))
    ]


def _may_blank(claim: Claim, said: Term, match: Match) -> bool:
    others = [term for term in match.missing if term != said]
    # Any word that the line lacks may be the one that makes the claim true: "partly", "replica".
    may_lack_verb = len(match.found) > 1 or match.line.is_opening
    if said.start == claim.verb_at or not all(
        may_lack_verb and term.start == claim.verb_at for term in others
    ):
        return False
    if said.start < claim.verb_at:
        is_whole_subject = claim.text[: claim.verb_at].strip() == said.text
        is_sole = is_whole_subject and claim.fits_one_subject
        return is_sole and said.is_name
    subject = match.subject
    if not subject:
        return False
    if not (any(term.is_name for term in subject) or match.has_the_very_noun):
        return False
    if match.is_about_one_at_hand or (said.figure and match.line.is_namesake):
        return False
    between = claim.text[claim.verb_at : said.start]
    # Whoever wrote one book may have written another, and been in more than one film.
    if (
        said.is_name
        and not said.place
        and re.fullmatch(rf"(?:{DEED}|\w+ in) (?:[Tt]he )?", between)
    ):
        return False
    if said.place and _ONE_OF_SEVERAL.search(between):
        return False
    if said.sort is Sort.YEAR:
        return bool(_DATED.search(between))
    if said.figure and not said.figure.is_measure and not claim.is_past:
        # A spider's legs stay as they are, but Jupiter's moons and Tesco's shops grow in number.
        is_generic = re.match(r"(?:An?|The) .*|.*s $", claim.text[: claim.verb_at])
        return bool(is_generic) and not any(term.is_name for term in subject)
    return True


def _rivalry(said: Term, filler: Term, lexicon: Lexicon) -> float:
    """From 0 to 1, how surely the two are of one sort and cannot be the same."""
    thesaurus = lexicon.thesaurus
    if said.figure or filler.figure:
        return float(
            bool(said.figure and filler.figure and said.figure.agrees(filler.figure) is False)
        )
    if said.place and filler.place:
        needs_adjective = said.sort is Sort.PEOPLE and filler.sort is Sort.PLACE
        if said.place.overlaps(filler.place) or (needs_adjective and not filler.place.adjective):
            return 0
        return 1 if said.place.kind is filler.place.kind else _AKIN
    if said.is_name != filler.is_name or thesaurus.overlap(said.text, filler.text):
        return 0
    return (_of_names if said.is_name else _of_words)(said, filler, thesaurus)


def _of_names(said: Term, filler: Term, thesaurus: Thesaurus) -> float:
    is_plural = filler.text.endswith("s") and thesaurus.is_person(filler.text[:-1])
    if said.sort is Sort.PLACE or filler.place or (is_plural and not said.text.endswith("s")):
        return 0
    if said.sort is filler.sort is Sort.PERSON:
        return 1
    kinship = thesaurus.kinship(said.text, filler.text)
    is_unknown = said.sort is filler.sort is Sort.NAME
    return kinship if kinship >= _AKIN else _AKIN / 2 * is_unknown


def _of_words(said: Term, filler: Term, thesaurus: Thesaurus) -> float:
    if filler.text in thesaurus.opposites(said.text):
        return 1
    # People have many trades, and it is the surprising one that comes up at dinner.
    if not said.sort is filler.sort is Sort.NOUN or any(
        map(thesaurus.is_person, (said.text, filler.text))
    ):
        return 0
    if can_be(said.text, "JJ") != can_be(filler.text, "JJ") and not said.text.endswith("s"):
        return 0
    kinship = thesaurus.kinship(said.text, filler.text)
    return kinship if kinship >= _AKIN else 0
