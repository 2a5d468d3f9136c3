"""What a word means, or who somebody was: the opening sentence of the article of that name."""

import re
from collections.abc import Iterator, Sequence

from carl_kiosk.check.local.prose.excerpt import excerpts
from carl_kiosk.check.local.prose.finding import Finding, Inquiry
from carl_kiosk.check.retrieval import Hit, meant
from carl_kiosk.core.facts import LONGEST_BANNER, Outcome
from carl_kiosk.english.inflection import is_in_dictionary
from carl_kiosk.english.keywords import overlap, stems
from carl_kiosk.knowledge.starter.synsets import SOURCE as DICTIONARY

_DEFINES = re.compile(r" (?:is|are|was|were|means|refers to) ")
_LISTS_SENSES = re.compile(r"\b(?:may|can|might|could) (?:also )?(?:refer|mean|be)\b")


def definitions(term: str, inquiry: Inquiry) -> Iterator[Finding]:
    """The usual sense. An encyclopedia gives it the bare title, and words it more plainly."""
    found = [Hit(each, term) for each in inquiry.retriever.openings(term)]
    hits = [hit for hit in meant(found, term, inquiry.talk) if _may_define(term, hit, found)]
    titles = {hit.passage.title for hit in hits}
    usual = [hit for hit in hits if len(titles) == 1 < len(found) or _is_usual(term, hit)]
    if len(found) == 1 and not is_in_dictionary(term):
        usual = hits
    for hit in sorted(usual, key=lambda each: each.passage.source == DICTIONARY):
        quote = next(excerpts(hit)).quote(term)
        if quote and _DEFINES.search(quote) and not _LISTS_SENSES.search(quote):
            if overlap(term, quote) < 1:
                subject = re.compile(rf"(?i)\b{re.escape(hit.subject)}\b")
                quote = subject.sub(lambda name: f"{name[0]} ({term})", quote, count=1)
            if overlap(term, quote) == 1 and len(quote) <= LONGEST_BANNER:
                signals = {
                    "by_alias": stems(hit.subject) != stems(term),
                    "from_dictionary": hit.passage.source == DICTIONARY,
                    "namesakes": min(len(found) - 1, 3),
                }
                yield Finding(Outcome.ANSWER, quote, hit.passage, "definitions", signals)
                return
    inquiry.explain(f"No article gives one usual sense of “{term}”.")


def _is_usual(term: str, hit: Hit) -> bool:
    return " (" not in hit.passage.title and stems(hit.subject) == stems(term)


def _may_define(term: str, hit: Hit, found: Sequence[Hit]) -> bool:
    """A common noun does not mean the town, the film or the singer that shares its spelling."""
    senses = [x.passage for x in found if x.passage.source == DICTIONARY and x.subject.islower()]
    if not (term.islower() and senses):
        return True
    text, word = hit.passage.text, re.escape(hit.subject.lower())
    is_written_so = re.search(rf"\b{word}", text) or re.match(rf"(?i)an? {word}\b", text)
    meanings = (stems(sense.text) - stems(term) for sense in senses)
    return bool(is_written_so) or any(len(each & stems(text)) > 1 for each in meanings)
