"""A sentence from the article on a claim's own subject that rules the claim out.

It needs no question, and so serves where the writer has none, or asks beside the point.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from carl_kiosk.check.local.confidence import Signals
from carl_kiosk.check.local.prose.excerpt import Excerpt, excerpts
from carl_kiosk.check.local.prose.likeness import is_narrower, written_like
from carl_kiosk.check.retrieval import Hit
from carl_kiosk.english.figures import has_figure
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.knowledge.starter.synsets import SOURCE as DICTIONARY
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.models.reader import Reader, Span

_MOST_PASSAGES, _MOST_SENTENCES, _MOST_BLANKS = 6, 2, 3
#: What it adds to a sentence's share of the claim's words that it opens its article.
_OPENING = 0.2
#: In log-odds, the least that the verifier must say against the claim.
_DISSENT = 1.0


@dataclass(frozen=True, slots=True)
class Rebuttal:
    quote: str
    hit: Hit
    #: The claim's doubtful words, and what the sentence has in their place.
    said: str
    value: str
    signals: Signals


class Rebutter:
    def __init__(self, reader: Reader, entailer: Entailer) -> None:
        self._reader = reader
        self._entailer = entailer

    def rebuttals(
        self, claim: str, hits: Sequence[Hit], weights: Mapping[str, float]
    ) -> Iterator[Rebuttal]:
        """`weights` says how much each stem of the claim tells."""
        for quote, excerpt in _quotes_on_subject(claim, hits, weights):
            inference = self._entailer.infer(quote, written_like(quote, claim))
            if min(inference.contradicts, inference.refutes) < _DISSENT:
                continue
            if swaps := list(self._swaps(claim, quote)):
                said, span = max(swaps, key=lambda swap: swap[1].margin)
                hit = excerpt.hit
                signals = {
                    "contradicts": min(inference.contradicts, 7),
                    "refutes": inference.refutes,
                    "margin": min(max(span.margin, -12), 12),
                    "relevance": hit.score,
                    "in_lead": 1 / (1 + hit.passage.position),
                    "opens_article": excerpt.opens_article,
                    "linked": overlap(claim, hit.name),
                    "said_words": min(len(stems(said)), 5),
                }
                yield Rebuttal(quote, hit, said, span.text.strip(" ,."), signals)

    def _swaps(self, claim: str, quote: str) -> Iterator[tuple[str, Span]]:
        """Each doubtful phrase is blanked out in turn, and the reader fills it in."""
        for said in _lacking(claim, quote)[-_MOST_BLANKS:]:
            blank = "how many" if has_figure(said) and " " not in said else "what"
            spans = self._reader.read(f"{claim.replace(said, blank, 1).rstrip('.')}?", quote)
            yield from [(said, span) for span in spans if stems(span.text) - stems(claim)][:1]


def _quotes_on_subject(
    claim: str, hits: Sequence[Hit], weights: Mapping[str, float]
) -> list[tuple[str, Excerpt]]:
    """The sentences that can stand alone and have most of the claim's telling words."""
    found: dict[str, Excerpt] = {}
    for hit in hits[:_MOST_PASSAGES]:
        if not (name := _name(hit, claim)):
            continue
        for excerpt in excerpts(hit):
            quote = excerpt.quote(claim)
            if quote and overlap(name, quote) == 1 and not is_narrower(quote, claim):
                found.setdefault(quote, excerpt)

    def promise(quote: str) -> float:
        share = sum(weights.get(stem, 0) for stem in stems(quote)) / sum(weights.values())
        return share + _OPENING * found[quote].opens_article

    return [(x, found[x]) for x in sorted(found, key=promise, reverse=True)[:_MOST_SENTENCES]]


def _name(hit: Hit, claim: str) -> str:
    """What the claim calls the article's subject, if anything. A surname will do."""
    # A document's title is only its file's name, so nothing says what its subject is.
    if hit.passage.is_own:
        return ""
    # The dictionary lists "cotton gin" under "gin", beside the drink that was meant.
    if hit.passage.source == DICTIONARY and hit.subject.islower():
        return hit.name if stems(hit.subject) == stems(hit.name) else ""
    surname = hit.subject.rpartition(" ")[2]
    is_alone = re.search(rf"(?<![A-Za-z.] ){re.escape(surname)}\b(?! [A-Z])", claim)
    return hit.name or (surname if hit.subject.istitle() and is_alone else "")


def _lacking(claim: str, quote: str) -> list[str]:
    """The runs of the claim's words that the quote has not."""
    runs = groupby(re.findall(r"\S*\w", claim), lambda word: bool(stems(word) - stems(quote)))
    return [said for lacks, run in runs if lacks and (said := " ".join(run)) in claim]
