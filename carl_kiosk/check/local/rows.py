"""A question that a row of the owner's own tables answers: it names the row, and a column."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from carl_kiosk.check.local.prose.likeness import agree, compared
from carl_kiosk.check.retrieval import query_for
from carl_kiosk.core.facts import LONGEST_BANNER, Fact, Outcome, Verdict
from carl_kiosk.english.figures import Closeness
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.words import FUNCTION_WORDS, WORD
from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.passage import Passage

_ASKS = re.compile(r"(?i)\b(?:what|which|who|whose|when|where|how)\b")
#: Any other small word, such as "not", "more" or "before", asks for more than a cell.
_PLAIN = re.compile(
    r"what|which|who|whose|when|where|how|many|much|an?|the|is|are|was|were|do|does|did|has|have"
    r"|of|in|on|at|to|for|with|s|our|my|we|i|it|there"
)
_MONEY = re.compile(r"(?i)[$£€¥]|\b(?:price|cost|fee|fare)")
#: Ways to ask for a column without its name.
_COLUMNS = {
    r"\bhow much (?:is|are)\b|\b(?:how much .*)?\b(?:cost|price)s?\b": "price cost fee fare",
    r"\bhow old\b": "age",
    r"\bwhen\b|\bwhat (?:time|day|date)\b": "date day time year",
    r"\bwhere\b": "place location venue address room",
}


@dataclass(frozen=True, slots=True)
class _Cell:
    heading: str
    value: str

    def __str__(self) -> str:
        return f"{self.heading}: {self.value}" if self.heading else self.value


@dataclass(frozen=True, slots=True)
class _Match:
    passage: Passage
    named: tuple[_Cell, ...]
    asked: tuple[_Cell, ...]


@dataclass(frozen=True, slots=True)
class Rows:
    """A Step. The banner quotes the cells with their headings, so no model words it."""

    search: Callable[[Query], list[Passage]]
    allow: Callable[[Passage], bool]

    def settle(self, fact: Fact) -> Verdict | None:
        if fact.is_claim or not _ASKS.search(fact.question):
            return None
        found = (_match(fact.question, each) for each in self.search(query_for(fact.question)))
        matches = [each for each in found if each and self.allow(each.passage)]
        if not matches:
            return None
        if len({each.asked for each in matches}) > 1:
            # The reader would pick one of the rows, as if it were the only one.
            return Verdict(Outcome.UNVERIFIABLE)
        match = matches[0]
        cells = [*(_as_key(each) for each in match.named), *map(str, match.asked)]
        text = ": ".join(filter(None, (match.passage.section, "; ".join(cells))))
        outcome = _outcome(fact, match.asked)
        if outcome is None or len(text) > LONGEST_BANNER:
            return None
        return match.passage.verdict(outcome, text)


def _match(question: str, passage: Passage) -> _Match | None:
    """Only if the row, its headings and its document's name account for every word."""
    cells = _cells(passage.text)
    small = FUNCTION_WORDS.intersection(WORD.findall(question.lower()))
    small -= set(WORD.findall(passage.headed.lower()))
    if len(cells) < 2 or not all(map(_PLAIN.fullmatch, small)):
        return None
    wanted = stems(question)
    named = [each for each in cells if stems(each.value) and stems(each.value) <= wanted]
    others = [each for each in cells if each not in named]
    wanted -= stems(" ".join(map(str, named)))
    about = stems(" ".join([passage.title, *passage.aliases[:1], passage.section]))
    if not any(each.heading for each in cells):
        # Nothing says which cell is which, so the table's own name must be what is asked.
        is_asked = named and others and wanted and wanted <= about
        return _Match(passage, tuple(named), tuple(others)) if is_asked else None
    implied: frozenset[str] = frozenset()
    for words, columns in _COLUMNS.items():
        found = re.search(words, question, re.IGNORECASE)
        if found and any(stems(columns) & stems(each.heading) for each in others):
            implied |= stems(columns) | stems(re.sub(r"(?i)how much .* ", "", found[0]))
    if stems("price") <= implied:
        # "How much is a bottle of it?" does not ask how many bottles there are.
        others = [each for each in others if _MONEY.search(str(each))] or others

    def fit(cell: _Cell) -> tuple[int, int]:
        return len(stems(cell.heading) & wanted), bool(stems(cell.heading) & implied)

    best = max(map(fit, others), default=(0, 0))
    asked = [each for each in others if fit(each) == best]
    rest = wanted - about - implied - stems(" ".join(each.heading for each in asked))
    return _Match(passage, tuple(named), tuple(asked)) if named and any(best) and not rest else None


def _cells(row: str) -> list[_Cell]:
    """As `knowledge/formats/tables.py` writes them. The first may be the row's own heading."""
    if row.endswith((".", "!", "?")) and not all(": " in part for part in row.split("; ")):
        return []
    cells = []
    for part in row.split("; "):
        *headings, value = part.split(": ")
        cells += [
            *(_Cell("", each) for each in headings[:-1]),
            _Cell("".join(headings[-1:]), value),
        ]
    return cells


def _as_key(cell: _Cell) -> str:
    """A name says what it is, and a bare figure does not."""
    return cell.value if cell.value[:1].isalpha() else str(cell)


def _outcome(fact: Fact, asked: tuple[_Cell, ...]) -> Outcome | None:
    if fact.answer is None:
        return Outcome.ANSWER
    if len(asked) > 1:
        return None
    closeness = compared(fact.question, fact.answer, asked[0].value)
    if closeness is Closeness.WRONG:
        return Outcome.CORRECTION
    is_right = closeness is not Closeness.NEAR and agree(fact.question, fact.answer, asked[0].value)
    return Outcome.CORRECT if is_right else None
