"""The context check: whether a claim and its evidence speak of the same time, and the same measure.

It reads English wording, and only of statistics. A warning says why two figures that agree, or
differ, may not be about the same thing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from carl_kiosk.core.ratings import Alignment, Exhibit
from carl_kiosk.core.wording import Phrase
from carl_kiosk.english.keywords import overlap
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.modes.debate.wording import nearest_sentence

#: From this age, a figure for something that changes is old.
_OLD_YEARS = 3
#: A neutral item's score, and its share of the claim's words, if it is to be taken as the source.
_TELLING, _ON_TOPIC = 0.7, 0.3

_YEAR = re.compile(r"(?<![\d.,$£€])(?:19|20)\d\d(?![\d%]|[.,]\d)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov)[a-z]*"
_TREND = (
    r"\b(?:rose|ris(?:e|es|en|ing)|f[ae]ll(?:s|en|ing)?|dropp?(?:s|ed|ing)?|(?:in|de)creas\w+"
    r"|declin\w+|gr[eo]w(?:s|n|ing)?|doubled|halved|(?:is|are|was|were|went|gone) (?:up|down))\b"
)
_COMPARISON = re.compile(r"\b(?:than|compared|versus|vs|against|from|already|as many|as much)\b")
_STATISTIC = re.compile(rf"\d|{_TREND}|\b(?:more|less|fewer|most|(?:high|low)e(?:r|st))\b")
_PART_YEAR = re.compile(
    rf"\b(?:year.to.date|ytd|so far (?:this year|in \d{{4}})|this year|since january"
    rf"|(?:1st|first) (?:\d+ (?:months|quarters|weeks)|half|quarter|1/[24])"
    rf"|(?:through|january (?:to|and)) {_MONTH})\b"
)
_FULL_YEAR = re.compile(
    r"\b(?:(?:full|whole|entire|calendar|fiscal|financial|last).year|(?:all|whole) of \d{4}"
    r"|annual(?:ly)?|(?:per|each|every) year|(?:in|for|during) (?:19|20)\d\d)\b"
)
_WHOLE_OF_A_YEAR = re.compile(r"\b(?:(?:all|whole) of (?:last year|\d{4})|(?:full|whole) year)\b")
_PER_HEAD = re.compile(
    r"\bper[ -](?:capita|head|person|resident|inhabitant|household|pupil|student|worker"
    r"|[\d,]{3,}|thousand|million)"
)
_MAY_BE_PER_HEAD = re.compile(r"\b(?:rates?|average|each|every|per(?! year| cent))\b")
_A_PART = re.compile(
    r"\b(violent|property|knife|gun|youth|child|adult|male|female|urban|rural|core|food|energy"
    r"|illegal|legal|net|federal|domestic|foreign|manufacturing|private|(?:full|part).time"
    r"|long.term) ([a-z]{4,}?)s?\b"
)
_CHANGING = re.compile(
    r"\b(?:population|inhabitants|people live|(?:un)?employ\w+|inflation|gdp|economy|debt|deficit"
    r"|crimes?|rates?|prices?|costs?|wages?|rents?|tax(?:es)?|spend\w*|budget|emissions|poverty"
    r"|(?:im)?migra\w+|exports|imports|life expectancy|million people|billion people)\b"
)
_NOW = re.compile(r"\b(?:now|today|currently|nowadays|these days|this (?:year|month))\b")
_PAST = re.compile(r"\b(?:was|were|had|ago)\b")
_CLAIM_IS_PART = Phrase(
    "The claim is about {part} alone, and the source about {whole} more widely."
)
_SOURCE_IS_PART = Phrase(
    "The source is about {part} alone, and the claim about {whole} more widely."
)


@dataclass(frozen=True, slots=True)
class Caveat:
    text: str
    #: Whether the evidence measures something else, so that it cannot refute the claim.
    is_mismatch: bool = False


def caveats(claim: str, exhibits: Sequence[Exhibit], today: date | None) -> list[Caveat]:
    said = to_digits(claim).lower()
    if not _STATISTIC.search(said):
        return []
    found = list(_within(said))
    for exhibit in exhibits:
        written = to_digits(nearest_sentence(claim, exhibit.snippet)).lower()
        if _STATISTIC.search(written) and overlap(said, written) >= _ON_TOPIC:
            mismatches = (*_frames(said, written), *_bases(said, written), *_parts(said, written))
            found += [Caveat(text, is_mismatch=True) for text in mismatches]
            found += _age(said, written, exhibit.as_of, today)
    return list(dict.fromkeys(found))


def telling(exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    """Those on which a verdict would rest: any that take a side, or else the closest."""
    sided = [each for each in exhibits if each.alignment is not Alignment.NEUTRAL]
    closest = sorted(exhibits, key=lambda each: -each.score)[:1]
    return sided or [each for each in closest if each.score >= _TELLING]


def _within(said: str) -> Iterator[Caveat]:
    if not _COMPARISON.search(said):
        return
    if _PART_YEAR.search(said) and _WHOLE_OF_A_YEAR.search(said):
        yield Caveat(Phrase("The claim sets part of a year against a full year."))
    if _PER_HEAD.search(said) and re.search(r"\b(?:total|altogether|overall)\b", said):
        yield Caveat(Phrase("The claim sets a figure per head against a total."))


def _frames(said: str, written: str) -> Iterator[str]:
    if _PART_YEAR.search(said):
        if _FULL_YEAR.search(written) and not _PART_YEAR.search(written):
            yield Phrase("The claim is about the year to date, and the source about a full year.")
    elif _FULL_YEAR.search(said) and _PART_YEAR.search(written):
        yield Phrase("The claim is about a full year, and the source about the year to date.")


def _bases(said: str, written: str) -> Iterator[str]:
    if _PER_HEAD.search(said) and not _MAY_BE_PER_HEAD.search(written):
        yield Phrase("The claim is per head, and the source gives a total.")
    elif _PER_HEAD.search(written) and not _MAY_BE_PER_HEAD.search(said):
        yield Phrase("The claim is a total, and the source's figure is per head.")


def _parts(said: str, written: str) -> Iterator[str]:
    # What is so of adult bees is not a statistic about a part of all bees.
    if not (_CHANGING.search(said) or re.search(rf"{_TREND}|%|per ?cent", said)):
        return
    yield from _narrowed(_CLAIM_IS_PART, said, written)
    yield from _narrowed(_SOURCE_IS_PART, written, said)


def _narrowed(warning: Phrase, text: str, other: str) -> Iterator[str]:
    """Each part that a text names, of something that only the other speaks of as a whole."""
    for part in _A_PART.finditer(text):
        noun = rf"\b{part[2]}s?\b"
        also_whole = re.search(noun, _A_PART.sub("", text))
        if part[1] not in other and not also_whole and (whole := re.search(noun, other)):
            yield warning.format(part=part[0], whole=whole[0])


def _age(said: str, written: str, as_of: str | None, today: date | None) -> Iterator[Caveat]:
    if not (_CHANGING.search(said) or _NOW.search(said)):
        return
    claimed, stated = _years(said), _years(written)
    if today and "last year" in said and "this year" not in said:
        claimed.add(today.year - 1)
    if claimed:
        if stated and not claimed & stated:
            text = Phrase("The source's figure is for {stated}, not {claimed}.")
            yield Caveat(text.format(stated=max(stated), claimed=max(claimed)), is_mismatch=True)
        return
    year = max(stated or _years(as_of or ""), default=None)
    if today and year and (_NOW.search(said) or not _PAST.search(said)):
        old_years = 1 if "this year" in said else _OLD_YEARS
        if today.year - year >= old_years:
            yield Caveat(Phrase("The source's figure dates from {year}.", year=year))


def _years(text: str) -> set[int]:
    return set(map(int, _YEAR.findall(text)))
