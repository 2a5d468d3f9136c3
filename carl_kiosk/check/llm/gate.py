"""The verdict gate: which of a model's words may go on the screen, and when.

A gate is the whole reply so far, read afresh each time, so it cannot matter how that was split.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from carl_kiosk.check.llm import echo
from carl_kiosk.check.llm.markers import Marker, Part, decided, split
from carl_kiosk.check.llm.plain import plain
from carl_kiosk.core.facts import LONGEST_BANNER, Outcome, Verdict
from carl_kiosk.english.prose import capitalised
from carl_kiosk.knowledge.passage import sentences

MAX_REPLY_CHARS = 8000
#: A sentence is never cut, so a first one that is longer than this is not shown at all.
MAX_SENTENCE_CHARS = 280

_BEFORE_A_FACT = (Marker.FACT, Marker.NEARLY)
_STOP = r"[.!?。！？।؟][\"”»)]?"
_FACT_ENDS = re.compile(r"\n\n|(?:(?<=[.!?。！？।؟])|(?<=[.!?][\"”»)]))\n|\sSources?:")
_HALF_MARKUP = re.compile(r"(?:[*_`#~<]{1,4}|\[[^\]\n]{0,80}\]?|【[^】]{0,80}|\([A-Za-z]{0,8})\Z")
_THE_ANSWER = (
    r"(?:that|this|you|(?:the|that|this|your) (?:\w+['’]s |given )?"
    r"(?:user|speaker|answer|claim|statement)(?: given| provided)?)(?:['’](?:s|re)| is| are| was)"
)
_BLAME = re.compile(
    rf"(?:no, )?{_THE_ANSWER} (?:wrong|incorrect|false|mistaken|not (?:quite )?"
    r"(?:right|correct|true|accurate))(?:\s*[.,;:!–—-]\s*|\Z)",
    re.IGNORECASE,
)
_PRAISE = re.compile(
    rf"(?:yes, )?{_THE_ANSWER} (?:\w+ly |indeed )?(?:right|correct|true|accurate)(?! \w)",
    re.IGNORECASE,
)
#: The model speaking of itself or of the request, as it does to refuse or to think aloud.
_ASIDE = re.compile(
    r"(?:I(?:['’](?:m|ll|ve|d)| am| can(?:not|['’]t)?| could\w*| do(?:n['’]t)?| have| need| will"
    r"| was unable| apologi[sz]e)|Sorry|Unfortunately|As an AI|Let me|Please [a-z]+"
    r"|(?:The|This|That|Your) (?:question|user|(?:provided )?(?:passages?|evidence|search results))"
    r"(?:['’]s| is| are| do| does| did| asks| said| provided)"
    r"|There is (?:no|not enough) (?:information|way to))\b"
)
#: A fact that opens like this may be blame or an aside, which only more of it can tell.
_MAY_BE_ASIDE = re.compile(
    r"[a-z]+\Z|(?:no|yes|i|you|your|that|this|sorry|unfortunately|let|please"
    r"|the (?:user|speaker|answer|given|claim|statement|question|passages?))\b",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(r"(?:It|They|He|She|This|That|Here|Okay|Sure)\b")


@dataclass(frozen=True, slots=True)
class Gate:
    question: str
    answer: str | None
    reply: str = ""
    most_chars: int = MAX_REPLY_CHARS

    def after(self, words: str) -> Self:
        return replace(self, reply=(self.reply + words)[: self.most_chars + 1])

    @property
    def is_overrun(self) -> bool:
        """Whether the model has run on for so long that nothing it says will be shown."""
        return len(self.reply) > self.most_chars

    def draft(self) -> str:
        """What may be shown while the reply is still arriving."""
        parts = split(decided(_HALF_MARKUP.sub("", plain(self.reply)).rstrip()))
        if self.is_overrun or self._silenced(parts) or _is_near(parts):
            return ""
        fact = _marked(parts) or ""
        if self.answer is None:
            may_repeat = echo.is_dictated(fact, self.question)
        else:
            may_repeat = echo.may_echo(fact, self.question, self.answer)
        return "" if may_repeat or _MAY_BE_ASIDE.match(fact) else _fitted(fact)

    def verdict(self) -> Verdict:
        """The verdict of a reply that has ended well."""
        if self.is_overrun:
            return Verdict(Outcome.UNVERIFIABLE)
        parts = split(plain(self.reply))
        if outcome := self._silenced(parts):
            return Verdict(outcome)
        marked = _marked(parts)
        said = marked or _unmarked(parts)
        is_near = _is_near(parts)
        if self.answer is not None and _PRAISE.match(said) and not is_near:
            return Verdict(Outcome.CORRECT)
        text = _fitted(_without_blame(said))
        if not any(map(str.isalnum, text)) or _ASIDE.match(text) or _PRAISE.match(text):
            return Verdict(Outcome.UNVERIFIABLE)
        if self.answer is not None and echo.echoes(text, self.question, self.answer):
            return Verdict(Outcome.UNVERIFIABLE) if is_near else Verdict(Outcome.CORRECT, text)
        if not marked and not _stands_alone(text):
            return Verdict(Outcome.UNVERIFIABLE)
        if self._is_lifted(text):
            return Verdict(Outcome.UNVERIFIABLE)
        if self.answer is None:
            return Verdict(Outcome.ANSWER, text)
        return Verdict(Outcome.UNVERIFIABLE if is_near else Outcome.CORRECTION, text)

    def _is_lifted(self, text: str) -> bool:
        if self.answer is None:
            return echo.is_dictated(text, self.question)
        return echo.repeats(text, self.answer)

    def _silenced(self, parts: list[Part]) -> Outcome | None:
        """The silent outcome that the markers call for, if any. It wins over a fact."""
        markers = {part.marker for part in parts}
        if Marker.SKIP in markers:
            return Outcome.SKIP
        if Marker.NEARLY in markers:
            return None
        if Marker.CORRECT in markers and self.answer is not None:
            return Outcome.CORRECT
        if Marker.CORRECT in markers and Marker.FACT not in markers:
            return Outcome.UNVERIFIABLE
        return None


def _is_near(parts: list[Part]) -> bool:
    return any(part.marker is Marker.NEARLY for part in parts)


def _marked(parts: list[Part]) -> str | None:
    """The text after the first "FACT:" or "NEARLY:", up to its paragraph's end or a marker."""
    is_marked = False
    for part in parts:
        is_marked |= part.marker in _BEFORE_A_FACT
        if is_marked and any(map(str.isalnum, part.text)):
            fact, *rest = _FACT_ENDS.split(part.text, maxsplit=1)
            is_whole = rest or part is parts[-1] or re.search(rf"(?:{_STOP}|\n)\Z", fact)
            return " ".join(fact.split()) if is_whole else None
    return None


def _unmarked(parts: list[Part]) -> str:
    """The text of a reply that forgot its marker, unless that is an essay."""
    if any(part.marker in _BEFORE_A_FACT for part in parts):
        return ""
    text = " ".join(parts[-1].text.split())
    return text if len(text) <= LONGEST_BANNER else ""


def _without_blame(text: str) -> str:
    blame = _BLAME.match(text)
    return capitalised(text[blame.end() :]) if blame else text


def _stands_alone(text: str) -> bool:
    """Whether a reply with no marker is a plain statement, and so fit to show."""
    is_sentence = " " in text or text.endswith("。")
    is_open = text.endswith(("?", "？", "؟", ":", "：", "...", "…"))
    has_aside = any(_ASIDE.match(sentence) for sentence in sentences(text))
    return is_sentence and not (is_open or has_aside or _LEANS_BACK.match(text))


def _fitted(text: str) -> str:
    """As many whole sentences as a banner holds, stopping before any aside to the speaker."""
    ends = []
    for end in _sentence_ends(text):
        ends.append(end)
        if _MAY_BE_ASIDE.match(text[end:].lstrip()):
            break
    fitting = [end for end in ends if end <= LONGEST_BANNER] or ends[:1]
    return text[: fitting[-1]] if fitting and fitting[-1] <= MAX_SENTENCE_CHARS else ""


def _sentence_ends(text: str) -> Iterator[int]:
    end = 0
    for sentence in sentences(text):
        for piece in filter(None, re.split(r"(?<=[。！？।])(?![」』”])", sentence)):
            end = text.index(piece, end) + len(piece)
            yield end
