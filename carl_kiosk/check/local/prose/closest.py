"""For someone who asked and gets no answer: the nearest thing that a source does say."""

import re
from dataclasses import replace

from carl_kiosk.check.local.headings import framed
from carl_kiosk.check.local.prose.excerpt import excerpts
from carl_kiosk.check.local.prose.finding import Inquiry
from carl_kiosk.core.facts import Form, Gap, Outcome, Verdict
from carl_kiosk.english.keywords import names_and_figures, overlap, stems
from carl_kiosk.knowledge.starter.synsets import SOURCE as DICTIONARY

_MOST_PASSAGES = 3
#: A reranker score, well above what is merely read.
_RELEVANT = 3.0
#: The share of the question's words, beside its subject's name, that the sentence must have.
_LEAST_OVERLAP = 0.6


def closest(asked: str, inquiry: Inquiry) -> Verdict | None:
    """A sentence that names the subject, from the subject's own article."""
    hits = inquiry.hits(asked)
    known_in = max(((hit.passage.source.as_of or "9999")[:4] for hit in hits), default="9999")
    if any(year > known_in for year in re.findall(r"\b20\d\d\b", asked)):
        return Verdict(Outcome.UNVERIFIABLE, gap=Gap.TOO_RECENT)
    names = names_and_figures(asked)
    for hit in hits[:_MOST_PASSAGES]:
        is_named = stems(hit.name) & (names or stems(hit.name))
        is_subject = is_named and overlap(hit.subject, hit.name) >= 0.5
        if not (hit.score >= _RELEVANT and is_subject and (rest := stems(asked) - stems(hit.name))):
            continue
        quotes = filter(None, (each.quote(asked) for each in excerpts(hit)))
        about = [each for each in quotes if overlap(hit.subject, each) >= 0.5]
        best = max(about, key=lambda each: len(rest & stems(each)), default="")
        passage = hit.passage
        best = (best and framed(best, passage)) or ""
        # A dictionary says what a thing is, which is seldom near to what was asked of it.
        least = 1 if passage.source == DICTIONARY else _LEAST_OVERLAP
        if len(rest & stems(best)) >= least * len(rest):
            return replace(passage.verdict(Outcome.UNVERIFIABLE, best), form=Form.CLOSEST)
    return None
