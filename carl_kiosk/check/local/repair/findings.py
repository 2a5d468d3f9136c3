"""The evidence for a claim and against it, with the features by which each finding is weighed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Protocol

from carl_kiosk.check.local.checker import Explain
from carl_kiosk.check.local.confidence import Signals
from carl_kiosk.check.local.namesakes import is_far_off, is_of_a_life
from carl_kiosk.check.local.repair.banner import MAX_BANNER_CHARS, quote
from carl_kiosk.check.local.repair.claim import Claim
from carl_kiosk.check.local.repair.lines import LEAD_PASSAGES, Line
from carl_kiosk.check.local.repair.matching import CLOSE, Match, bears_out, matches
from carl_kiosk.check.local.repair.swaps import Swap, find_swaps
from carl_kiosk.check.local.repair.terms import Lexicon, Sort, Term, forms_in, words_of
from carl_kiosk.knowledge.almanac import bare
from carl_kiosk.models.entailer import Inference

#: The kinds of finding, each with a confidence scale of its own.
ENTAILED, REPAIRED = "claim-entailed", "claim-repaired"

_MAX_SUPPORTS = 3
_MAX_SWAPS = 4
_MAX_SWAPS_A_LINE = 2
_LEAST_COVERAGE = 0.6
#: The model's probabilities.
_LIKELY = 0.5
_SURE = 0.75
_PLAIN = 0.95


class Entails(Protocol):
    def infer(self, premise: str, hypothesis: str) -> Inference: ...


@dataclass(frozen=True, slots=True)
class Finding:
    #: The name of the scale that weighs its signals.
    scale: str
    #: Whether it bears the claim out.
    holds: bool
    #: The fact, in a sentence that stands alone.
    text: str
    line: Line
    signals: Signals
    #: Whether a figure in the claim is neither right as it was spoken nor plainly wrong.
    is_near: bool = False


class Inquiry:
    """Weighs one claim against the sentences that were found for it."""

    def __init__(
        self,
        claim: Claim,
        lines: Sequence[Line],
        lexicon: Lexicon,
        model: Entails,
        explain: Explain,
    ) -> None:
        self._claim = claim
        self._lines = lines
        self._lexicon = lexicon
        self._explain = explain
        self._terms = lexicon.terms(claim.text)
        self._matches = list(matches(claim, self._terms, lines, lexicon))
        self._infer = cache(lambda line, text: model.infer(line.premise, f"{text}."))

    def findings(self) -> list[Finding]:
        """Its confirmations and repairs.

        Only sure support confirms. Weaker support still rules out a repair, or weakens it.
        """
        claim = self._claim
        support = dict(self._entailed(claim.text, holds=True))
        found: list[Finding] = []
        plain = [match for match in support if _is_plain(match, support[match])]
        direct = [match for match in support if match.is_direct]
        if plain or direct:
            self._explain(f"“{(plain or direct)[0].line.text}” supports it.")
            found = [
                support[match]
                for match in direct
                if match in plain or (match.line.is_opening and _is_sure(support[match]))
            ]
        elif claim.may_have_changed:
            self._explain("It may have changed since the sources were written, so it stands.")
        elif not claim.is_negated:
            found = list(_opposed(self._agreed(list(self._repairs())), list(support.values())))
        elif (denied := claim.affirmed()) and not support:
            found = [
                each
                for match, each in self._entailed(denied, holds=False)
                if match.is_direct
                and _is_plain(match, each)
                and not each.is_near
                and _is_verbatim(match)
            ]
        if not found:
            self._explain("No sentence says just that, and none puts it right.")
        return found

    def _entailed(self, statement: str, *, holds: bool) -> Iterator[tuple[Match, Finding]]:
        covering = [
            match
            for match in self._matches
            if match.coverage >= _LEAST_COVERAGE
            and not any(term.is_name or term.figure for term in match.missing)
            and not any(term in match.missing for term in match.subject)
            and not (match.is_doubtful or match.is_about_one_at_hand)
        ]
        covering.sort(key=lambda match: (-match.coverage, not match.line.link, match.line.depth))
        for match in covering[:_MAX_SUPPORTS]:
            text = _with_their_figures(statement, match) if holds else statement
            entails = self._infer(match.line, text).entails
            if entails >= _LIKELY and len(text) < MAX_BANNER_CHARS:
                signals = _standing(match.line) | {
                    "entails": _odds(entails),
                    "on_subject": match.is_on_subject,
                }
                is_near = not all(_is_right(term, match) for term in match.found)
                finding = Finding(ENTAILED, holds, f"{text}.", match.line, signals, is_near)
                yield match, finding
                if match.is_direct and _is_plain(match, finding):
                    return

    def _agreed(self, repairs: Sequence[tuple[Swap, Finding]]) -> list[Finding]:
        """Sentences that give different years are about different things of one name."""
        if len({swap.filler.text for swap, _ in repairs if swap.said.sort is Sort.YEAR}) > 1:
            self._explain("The sources give different years.")
            return []
        return [finding for _, finding in repairs]

    def _repairs(self) -> Iterator[tuple[Swap, Finding]]:
        swaps = [
            swap
            for match in self._matches
            for swap in find_swaps(match, self._lexicon)
            if not (_is_later_than_source(swap) or self._is_in_lead(swap))
            and not self._may_mean_a_namesake(swap)
        ]
        swaps.sort(key=lambda swap: -swap.promise)
        if not swaps:
            self._explain("No sentence offers another name, place, figure or kind in its place.")
        by_line = ([swap for swap in swaps if swap.match is match] for match in self._matches)
        hopeful = [swap for same in by_line for swap in same[:_MAX_SWAPS_A_LINE]]
        for swap in sorted(hopeful, key=lambda swap: -swap.promise)[:_MAX_SWAPS]:
            line = swap.match.line
            tried = f"Tried “{swap.filler.text}” for “{swap.said.text}”, from “{line.text}”"
            original = self._infer(line, self._claim.text)
            if original.contradicts < _LIKELY and not swap.said.figure:
                self._explain(f"{tried}: the sentence does not contradict the claim.")
            elif (repaired := self._infer(line, swap.repaired)).contradicts >= _LIKELY:
                self._explain(f"{tried}: the sentence contradicts that too.")
            elif not (text := _correction(swap, repaired)):
                self._explain(f"{tried}: it makes no sure sentence.")
            else:
                self._explain(f"{tried}: entailed at {repaired.entails:.0%}.")
                signals = self._signals(swap, swaps, repaired, original)
                yield swap, Finding(REPAIRED, False, text, line, signals)

    def _signals(
        self, swap: Swap, swaps: Sequence[Swap], repaired: Inference, original: Inference
    ) -> Signals:
        rivals = [other for other in swaps if other.said == swap.said and other is not swap]
        same = [other for other in rivals if _is_same(other.filler, swap.filler)]
        sort = swap.said.sort
        return _standing(swap.match.line) | {
            "entails": _odds(repaired.entails),
            "contradicts": _odds(original.contradicts),
            "kinship": swap.kinship,
            "same_preposition": swap.has_same_preposition,
            "seconded": math.log1p(len({other.match.line for other in same})),
            "met_together": self._met_together(swap),
            "figure": swap.said.figure is not None,
            "common_word": sort in (Sort.NOUN, Sort.WORD),
            "subject": swap.is_subject,
        }

    def _is_in_lead(self, swap: Swap) -> bool:
        """Whether the subject's article opens with the place in doubt, even in an aside.

        People are born in one country, settle in a second and are claimed by a third.
        """
        if not (place := swap.said.place):
            return False
        names = filter(None, (swap.said.text, bare(place.name), place.adjective))
        leads = " ".join(
            line.passage.text
            for line in self._lines
            if line.is_opening
            and not line.is_namesake
            and any(map(line.is_about, swap.match.subject))
        )
        return any(name in leads for name in names)

    def _may_mean_a_namesake(self, swap: Swap) -> bool:
        """Whether the claim may be true of another of its subject's name, known or not."""
        about = [line for line in self._lines if any(map(line.is_about, swap.match.subject))]
        namesakes = [line.passage.text for line in about if line.is_namesake]
        if any(swap.said.text in text for text in namesakes):
            return True
        # The sources may not agree on whom a surname means: Frédéric Chopin, or Kate.
        meant = (words_of(line.subject) for line in about if not line.is_namesake)
        if len({name[0] for name in meant if name[1:]}) > 1 and swap.match.line in about:
            return True
        ours, theirs = swap.said.figure, swap.filler.figure
        if not (ours and theirs and swap.said.sort is Sort.YEAR):
            return False
        return (
            is_of_a_life(self._claim.text)
            or any(term.sort is Sort.PERSON for term in swap.match.subject)
            or (bool(namesakes) and is_far_off(ours.low, theirs.low))
        )

    def _met_together(self, swap: Swap) -> float:
        """From 0 to 1, the most of the claim that any line has beside the words in doubt."""
        anchors = [
            term
            for term in swap.match.found
            if (term.start < self._claim.verb_at) != swap.is_subject
            and term.start != self._claim.verb_at
        ]
        return max(
            (
                match.coverage
                for match in self._matches
                if swap.said in match.found
                and all(term in match.found or match.line.is_about(term) for term in anchors)
            ),
            default=0.0,
        )


def _correction(swap: Swap, repaired: Inference) -> str | None:
    """The speaker's own sentence put right or, if that might say too much, the source's."""
    is_to_the_point = swap.is_subject or (swap.match.is_on_subject and swap.match.lead_in <= CLOSE)
    needed = [swap.filler, *(swap.match.terms[at[0]] for at in swap.match.found.values() if at)]
    quoted = quote(swap.match.line, max(term.end for term in needed)) if is_to_the_point else None
    is_sure = repaired.entails >= _SURE
    # A noun out of its sentence may have the wrong number, or be one of a list.
    if quoted and (not is_sure or (swap.said.sort is Sort.NOUN and swap.match.line.depth <= 1)):
        return quoted
    return f"{swap.repaired}." if is_sure and len(swap.repaired) < MAX_BANNER_CHARS else None


def _with_their_figures(statement: str, match: Match) -> str:
    """The statement with the source's figures in place of those that agree with them.

    The entailment model cannot round or convert.
    """
    for ours in reversed(list(match.found)):
        if theirs := _their_amount(ours, match):
            statement = statement[: ours.start] + theirs.text + statement[ours.end :]
    return statement


def _their_amount(ours: Term, match: Match) -> Term | None:
    """The line's amount that comes closest to bearing out ours."""
    if not (ours.figure and ours.sort is Sort.AMOUNT):
        return None
    near = [term for term in match.terms if bears_out(term, ours)]
    return max(near, key=lambda theirs: _confirms(theirs, ours), default=None)


def _confirms(theirs: Term, ours: Term) -> bool:
    return bool(ours.figure and theirs.figure and ours.figure.is_right_by(theirs.figure))


def _is_right(ours: Term, match: Match) -> bool:
    theirs = _their_amount(ours, match)
    return theirs is None or _confirms(theirs, ours)


def _is_later_than_source(swap: Swap) -> bool:
    as_of = swap.match.line.passage.source.as_of
    years = [
        term.figure.high for term in swap.match.missing if term.figure and term.sort is Sort.YEAR
    ]
    return bool(as_of and any(f"{year:.0f}" >= as_of[:4] for year in years))


def _is_same(one: Term, other: Term) -> bool:
    return bears_out(one, other) or bool(forms_in(one.text) & forms_in(other.text))


def _is_plain(match: Match, support: Finding) -> bool:
    is_close = match.spread <= CLOSE or (match.line.is_opening and match.is_on_subject)
    is_whole = match.lead_in <= CLOSE and not match.verb_is_missing
    return is_close and is_whole and _is_sure(support)


def _is_verbatim(match: Match) -> bool:
    """A word that is only like the claim's is too little to overturn a denial."""
    written = forms_in(match.line.premise)
    return all(term.figure or forms_in(term.text) & written for term in match.found)


def _is_sure(support: Finding) -> bool:
    return support.signals["entails"] >= _odds(_PLAIN)


def _opposed(findings: Sequence[Finding], others: Sequence[Finding]) -> Iterator[Finding]:
    strength = max([0, *(other.signals["entails"] for other in others)])
    return (replace(each, signals={**each.signals, "opposed": strength}) for each in findings)


def _standing(line: Line) -> dict[str, float]:
    return {
        "namesake": line.is_namesake,
        "opening": line.is_opening,
        "lead": line.passage.position < LEAD_PASSAGES,
    }


def _odds(probability: float) -> float:
    bounded = min(max(probability, 0.01), 0.995)
    return math.log(bounded / (1 - bounded))
