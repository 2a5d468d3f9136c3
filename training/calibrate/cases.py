"""The questions and claims that the scales are fitted to.

Those in `cases/` are model-written and model-labelled, with a tab between fields. A question is
followed by a pattern that a right banner matches, or by none if it must get no banner. A claim is
`true` or `false`, then its words, then for a false one the pattern of the true value.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.samples import split
from benchmarks.scoring import holds_gold, read_cases
from carl_kiosk.core.facts import Fact, Spot
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.keywords import stems
from training.subjects import scored_subjects

_FOLDER = Path(__file__).with_name("cases")
_BENCHMARKS = Path(__file__).parents[2] / "benchmarks" / "cases"
_TRIVIA, _CREAK = 600, 500


@dataclass(frozen=True, slots=True)
class Case:
    group: str
    fact: Fact
    #: Whether a banner gives the right answer, or the true value.
    accepts: Callable[[str], bool]
    #: Of a claim.
    is_true: bool = False


def questions(data: Path) -> list[Case]:
    everyday = (_question("everyday", x[0], partial(_matches, x[1])) for x in _rows("questions"))
    trivia = (
        _question("trivia", row["question"], partial(holds_gold, answers=[row["answer"]]))
        for row in split(data / "questions/open-trivia.jsonl")[1][:_TRIVIA]
    )
    return _unscored([*everyday, *trivia])


def claims(data: Path) -> list[Case]:
    scored = (
        [str(case.expect == "silence").lower(), case.turns[0]["text"], case.match]
        for name in ("claims", "claims-fresh")
        for case in read_cases(_BENCHMARKS / f"{name}.jsonl")
    )
    rows = [*_rows("claims"), *scored]
    cases = [_claim("everyday", row[0], row[1], partial(_matches, row[2])) for row in rows]
    for crowd in split(data / "claims/creak-train.jsonl")[1][:_CREAK]:
        accepts = partial(_gives_the_reason, crowd["sentence"], crowd["explanation"])
        cases.append(_claim("CREAK", crowd["label"], crowd["sentence"], accepts))
    return _unscored(cases)


def _rows(name: str) -> Iterator[list[str]]:
    for path in sorted(_FOLDER.glob(f"{name}-*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            yield [*line.split("\t"), ""]


def _question(group: str, text: str, accepts: Callable[[str], bool]) -> Case:
    return Case(group, Fact(1, text, None, Utterance(text)), accepts)


def _claim(group: str, label: str, text: str, accepts: Callable[[str], bool]) -> Case:
    return Case(group, Fact.of(1, Spot.claim(text, Utterance(text))), accepts, label == "true")


def _matches(pattern: str, banner: str) -> bool:
    return bool(pattern and re.search(pattern, banner, re.IGNORECASE))


def _gives_the_reason(claim: str, explanation: str, banner: str) -> bool:
    """Whether the banner has a word that the claim's author used to say why it is false."""
    return bool(stems(banner) & stems(explanation) - stems(claim))


def _unscored(cases: list[Case]) -> list[Case]:
    scored = scored_subjects()
    return [case for case in cases if not scored.search(case.fact.wording)]
