"""Prompting with no language model: a question gets the documents' own words, the rest silence."""

import re
import textwrap
from collections.abc import Callable, Sequence
from itertools import takewhile

from carl_kiosk.check import Progress
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.suggestions import SuggestionType
from carl_kiosk.core.talk import Audience
from carl_kiosk.english.keywords import stems
from carl_kiosk.knowledge.formats.quizzes import is_question
from carl_kiosk.knowledge.passage import Passage, sentences
from carl_kiosk.modes.assist.cards import CARD_CHARS, Search
from carl_kiosk.spot import Rewriter
from carl_kiosk.spot.matter import stands_alone

#: A sentence that opens so leans on the one before it.
_LEANS = re.compile(
    r"(?:He|She|It|They|His|Her|Its|Their|This|That|These|Those|Such|However|But|Otherwise|Yes|No)\b"
)
#: A rule without its exception is a wrong rule.
_QUALIFIES = re.compile(r"(?:However|But|Except|Unless|Otherwise|Only|(?:This|That) does not)\b")
_CLAUSE_END = re.compile(r"(?<=[,;:]) ")
#: A text whose score is this near to the best one's may as well hold the answer.
_RIVAL_MARGIN = 2.0
_FEWEST_WORDS, _FEWEST_WORDS_ASKED = 5, 3


class LocalPrompter:
    def __init__(
        self,
        search: Search,
        rank: Callable[[str, Sequence[str]], list[float]],
        rewriter: Rewriter,
        allow: Callable[[Passage], bool] = lambda _: True,
    ) -> None:
        """`allow` says whether a passage may be believed."""
        self._allow = allow
        self._search = search
        self._rank = rank
        self._rewriter = rewriter

    def check(self, fact: Fact, progress: Progress) -> Verdict:
        if fact.audience is Audience.TABLE and not _is_inquiry(fact):
            return Verdict(Outcome.SKIP, reasons=("It is not a question for the documents.",))
        fits = [(each, asked) for asked in self._wordings(fact) for each in self._search(asked)]
        fits.sort(key=lambda fit: -fit[0].score)
        # If the best is of no use, one that is far behind it only shares its subject.
        for found, question in (x for x in fits if fits[0][0].score - x[0].score < _RIVAL_MARGIN):
            passage = found.passage
            if self._allow(passage) and (excerpt := self._excerpt(question, passage.text)):
                return Verdict(
                    Outcome.ANSWER,
                    _under(passage.section, excerpt),
                    (passage.source,),
                    passage=passage.headed,
                    type=SuggestionType.ANSWER,
                    reasons=(f"The passage that fits best scored {found.score:.1f}.",),
                )
        return Verdict(Outcome.UNVERIFIABLE, reasons=("No passage fits it well enough.",))

    def _wordings(self, fact: Fact) -> list[str]:
        """The words as they were said and, if they lean on the talk or ramble, as rewritten."""
        said = fact.question
        if fact.audience is not Audience.TABLE or stands_alone(said):
            return [said]
        earlier = [turn.text for turn in fact.context[:-1] if not turn.type]
        spots = self._rewriter.rewrite(earlier, said, fact.utterance)
        return list(dict.fromkeys([said, *(s.question for s in spots[-1:] if s.answer is None)]))

    def _excerpt(self, question: str, text: str) -> str:
        """The best sentence, and a neighbour if it is needed and there is room. Or nothing."""
        parts = sentences(text)
        scores = self._rank(question, parts) if parts[1:] else [0.0]
        at = scores.index(max(scores))
        # An FAQ or a quiz matches the question best of all, and its answer can only follow it.
        if is_question(parts[at]):
            answer = list(takewhile(lambda part: not is_question(part), parts[at + 1 :]))
            return _opening(answer) if answer else ""
        if len(parts[at]) > CARD_CHARS:
            windows = _windows(parts[at])
            return max(zip(self._rank(question, windows), windows, strict=True))[1]
        neighbours = [each for each in (at + 1, at - 1) if 0 <= each < len(parts)]
        needed = [n for n in neighbours if _belong_together(parts, min(n, at), leaning=n < at)]
        rivals = [n for n in neighbours if scores[at] - scores[n] < _RIVAL_MARGIN]
        pairs = (" ".join(parts[min(n, at) : max(n, at) + 1]) for n in (*needed, *rivals))
        return next((pair for pair in pairs if len(pair) <= CARD_CHARS), parts[at])


def _under(section: str, excerpt: str) -> str:
    """A rule for two players, say, is a wrong rule without its heading."""
    heading = section.rpartition(": ")[2]
    card = f"{heading}: {excerpt}"
    is_needed = not heading.endswith("?") and stems(heading) - stems(excerpt)
    return card if is_needed and len(card) <= CARD_CHARS else excerpt


def _is_inquiry(fact: Fact) -> bool:
    """A fragment such as "four churches" fits some passage all too well."""
    least = _FEWEST_WORDS_ASKED if "?" in fact.question else _FEWEST_WORDS
    return fact.utterance.judgement.is_inquiry and len(fact.question.split()) >= least


def _belong_together(parts: list[str], first: int, *, leaning: bool) -> bool:
    return bool((_LEANS if leaning else _QUALIFIES).match(parts[first + 1]))


def _opening(parts: list[str]) -> str:
    pair = " ".join(parts[:2])
    return pair if len(pair) <= CARD_CHARS else _windows(parts[0])[0]


def _windows(sentence: str) -> list[str]:
    """Each longest run of clauses that fits a card, with an ellipsis wherever it was cut."""
    room = CARD_CHARS - 2
    clauses = [part for each in _CLAUSE_END.split(sentence) for part in textwrap.wrap(each, room)]
    windows, reached = [], 0
    for start in range(len(clauses)):
        ends = range(start + 1, len(clauses) + 1)
        end = max(end for end in ends if len(" ".join(clauses[start:end])) <= room)
        if end > reached:
            words, reached = " ".join(clauses[start:end]).rstrip(",;:"), end
            windows.append(f"{'…' * (start > 0)}{words}{'…' * (end < len(clauses))}")
    return windows
