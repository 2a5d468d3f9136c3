"""Whether a claim holds.

The verifier's dissent alone is worth little: most sentences about a subject seem to it to
contradict one that they merely leave out. So a claim is corrected only from a sentence that also
has something else in place of its doubtful words: another answer to its question, or a rebuttal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from carl_kiosk.check.local.confidence import CAUTIONS, Scale
from carl_kiosk.check.local.prose.answers import Answer, Answerer, Find
from carl_kiosk.check.local.prose.clash import is_at_odds
from carl_kiosk.check.local.prose.excerpt import Excerpt, excerpts
from carl_kiosk.check.local.prose.finding import Finding, Inquiry
from carl_kiosk.check.local.prose.likeness import (
    agree,
    compared,
    is_narrower,
    qualifiers,
    written_like,
)
from carl_kiosk.check.local.prose.rebuttals import Rebutter
from carl_kiosk.check.local.prose.writer import Reply, Writer
from carl_kiosk.check.retrieval import Hit
from carl_kiosk.core.facts import LONGEST_BANNER, Outcome
from carl_kiosk.english.figures import Closeness, compare, has_figure
from carl_kiosk.english.keywords import keywords, names_and_figures, overlap, stems
from carl_kiosk.models.entailer import Entailer, Inference

_MOST_QUESTIONS = 2
_MOST_PASSAGES, _MOST_SENTENCES = 4, 2
#: The share of a claim's words that a sentence must have, to be weighed in its favour.
_LEAST_OVERLAP = 0.6
#: In log-odds: what the verifier says of a sentence that it has not read, and of some that it has.
_UNREAD, _UNREFUTED, _LIKELY, _SURE = -6.0, -1.0, 1.5, 3.0
#: With this much doubt that the matter has one lasting answer, no encyclopedia corrects it unasked.
_DOUBTFUL = 0.7
#: No rebuttal is sought beside a correction that even the most cautious would show.
_SETTLED = max(CAUTIONS.values())


@dataclass(frozen=True, slots=True)
class _Support:
    entails: float
    excerpt: Excerpt | None = None
    #: Whether another of the sentences speaks as surely against the claim.
    is_disputed: bool = False


class Verifier:
    def __init__(
        self, answerer: Answerer, rebutter: Rebutter, writer: Writer, entailer: Entailer
    ) -> None:
        self._answerer = answerer
        self._rebutter = rebutter
        self._writer = writer
        self._entailer = entailer

    def findings(self, claim: str, replies: Sequence[Reply], inquiry: Inquiry) -> Iterator[Finding]:
        """`replies` are the questions with one answer that the claim replies to."""
        agreeing: list[Excerpt] = []
        differing: list[tuple[Reply, list[Find]]] = []
        for reply in replies[:_MOST_QUESTIONS]:
            finds = self._answerer.finds(reply.question, inquiry)
            same = _seconding(reply, finds)
            agreeing += [each.excerpt for each in same[:1]]
            if not same:
                differing.append((reply, finds))
            elif (support := self._support(claim, agreeing[-1:])).entails >= _SURE:
                yield from self._confirmation(claim, support, agreed=True)
                return
        hits = inquiry.hits(claim)
        support = self._support(claim, [*_restatements(claim, hits), *agreeing])
        inquiry.explain(f"The best support for “{claim}” has log-odds of {support.entails:.1f}.")
        # The verifier takes tin for zinc, if the rest of the sentence fits. The reader does not.
        if agreeing or not any(finds for _, finds in differing):
            yield from self._confirmation(claim, support, agreed=bool(agreeing))
        if inquiry.doubt >= _DOUBTFUL and not (inquiry.is_asked or inquiry.is_for_documents):
            inquiry.explain("It may have several right answers, or none that lasts.")
            return
        corrections = [
            each
            for reply, finds in differing
            for answer in self._answerer.answers(reply.question, finds, is_sole=not reply.is_loose)
            for each in self._correction(claim, reply, answer, finds, support, inquiry)
        ]
        yield from corrections
        # A correction that was worded for the claim reads better than a quotation.
        is_settled = agreeing or any(each.confidence >= _SETTLED for each in corrections)
        if not is_settled and support.entails < _LIKELY:
            others = [find.value for _, finds in differing for find in finds]
            yield from self._rebuttals(claim, hits, others, inquiry)

    def _infer(self, premise: str, claim: str) -> Inference:
        return self._entailer.infer(premise, written_like(premise, claim))

    def _support(self, claim: str, among: Sequence[Excerpt]) -> _Support:
        weighed = {each: self._infer(each.premise, claim) for each in dict.fromkeys(among)}
        if not weighed:
            return _Support(_UNREAD)
        best = max(weighed, key=lambda each: weighed[each].entails)
        is_disputed = any(x.contradicts >= _SURE and x.refutes > 0 for x in weighed.values())
        return _Support(weighed[best].entails, best, is_disputed)

    def _confirmation(self, claim: str, support: _Support, *, agreed: bool) -> Iterator[Finding]:
        """It is `agreed` if one of its questions got the claim's own answer."""
        if support.entails < _LIKELY or support.is_disputed or not (excerpt := support.excerpt):
            return
        if has_figure(claim) and compare(claim, excerpt.sentence) is not Closeness.RIGHT:
            return
        needed = stems("".join(keywords(claim)[:1])) | names_and_figures(claim)
        if needed - stems(excerpt.premise) or is_narrower(excerpt.sentence, claim):
            return
        # The source's own sentence says more than the claim did, if it says as much.
        quote = excerpt.quote(claim)
        is_enough = quote and self._infer(quote, claim).entails >= min(_SURE, support.entails - 1)
        text = quote if quote and is_enough else claim
        signals = {
            "entails": support.entails,
            "agreed": agreed,
            "quoted": text != claim,
            "linked": overlap(claim, excerpt.hit.name),
            "qualifier_added": bool(qualifiers(excerpt.sentence) - qualifiers(claim)),
        }
        if len(text) <= LONGEST_BANNER:
            yield Finding(Outcome.CORRECT, text, excerpt.hit.passage, "confirmations", signals)

    def _correction(
        self,
        claim: str,
        reply: Reply,
        answer: Answer,
        finds: Sequence[Find],
        support: _Support,
        inquiry: Inquiry,
    ) -> Iterator[Finding]:
        value, excerpt = answer.find.value, answer.find.excerpt
        passage, closeness = excerpt.hit.passage, compared(reply.question, reply.said, value)
        if closeness is Closeness.NEAR:
            yield Finding(Outcome.UNVERIFIABLE, answer.banner, passage, "answers", answer.signals)
            return
        if not passage.is_own and self._writer.of_question(reply.question).is_for_documents:
            return
        if not is_at_odds(claim, reply, value, excerpt.hit, inquiry):
            return
        by_source = self._infer(excerpt.premise, claim)
        if by_source.contradicts <= 0 or answer.signals["entails"] <= 0:
            return
        by_banner = self._infer(answer.banner, claim)
        if by_banner.refutes < _UNREFUTED:
            return
        signals = {
            "answer_odds": min(Scale.named("answers").odds(answer.signals), 5),
            "source_contradicts": min(by_source.contradicts, 7),
            "banner_contradicts": min(max(by_banner.contradicts, -4), 7),
            "banner_refutes": by_banner.refutes,
            "support": max(support.entails, _UNREAD),
            "source_refutes": by_source.refutes,
            "in_lead": answer.signals["in_lead"],
            "said_in_passages": any(overlap(reply.said, f.excerpt.hit.text) == 1 for f in finds),
            "is_figure": closeness is not None,
            "one_name": reply.said.islower() != value.islower() and not closeness,
            "question_covers": overlap(claim, f"{reply.question} {reply.said}"),
            "said_words": min(len(stems(reply.said)), 5),
        }
        yield Finding(Outcome.CORRECTION, answer.banner, passage, "corrections", signals)

    def _rebuttals(
        self, claim: str, hits: Sequence[Hit], others: Sequence[str], inquiry: Inquiry
    ) -> Iterator[Finding]:
        """`others` are the answers that the claim's questions got."""
        for each in self._rebutter.rebuttals(claim, hits, inquiry.retriever.weights(claim)):
            inquiry.explain(f"“{each.quote}” has “{each.value}” in place of “{each.said}”.")
            if is_at_odds(claim, Reply("", each.said), each.value, each.hit, inquiry):
                is_seconded = any(agree(claim, each.value, other) for other in others)
                signals = {**each.signals, "seconded": is_seconded}
                yield Finding(
                    Outcome.CORRECTION, each.quote, each.hit.passage, "rebuttals", signals
                )


def _seconding(reply: Reply, finds: Sequence[Find]) -> list[Find]:
    """Those with the reply's own answer. If the best has another figure, they tell of a variant."""
    gaps = [compared(reply.question, reply.said, each.value) for each in finds]
    exact = (each for each, gap in zip(finds, gaps, strict=True) if gap is not Closeness.NEAR)
    is_variant = gaps[:1] == [Closeness.WRONG]
    return [x for x in exact if not is_variant and agree(reply.question, reply.said, x.value)]


def _restatements(claim: str, hits: Sequence[Hit]) -> list[Excerpt]:
    """The sentences that have most of the claim's words."""
    found = (each for hit in hits[:_MOST_PASSAGES] for each in excerpts(hit))
    shares = {each: overlap(claim, f"{each.hit.heading} {each.sentence}") for each in found}
    best = sorted(shares, key=shares.__getitem__, reverse=True)[:_MOST_SENTENCES]
    return [each for each in best if shares[each] >= _LEAST_OVERLAP]
