"""Fit the scale by which Carl trusts an answer that it has read.

python -m training.calibrate.answers NQ_OPEN_FILE

It reads the knowledge that Carl itself would, so add the encyclopedia first.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.public import holds_gold
from benchmarks.samples import split
from carl_kiosk.app.settings import load
from carl_kiosk.check.local.confidence import CAUTIONS, Scale, Signals
from carl_kiosk.check.local.reading.answerer import Reading
from carl_kiosk.providers.local.engines import LocalEngines
from training.calibrate import fit, save

EVERYDAY = Path(__file__).parents[2] / "benchmarks/cases/questions.tsv"
_HELD_BACK_EVERY = 4
_SEARCH_QUESTIONS = 1_600
#: Everyday questions are what Carl hears, and their labels allow for other wordings.
_EVERYDAY_WEIGHT = 2
_SHRINK = 10.0

#: A question, and whether a banner answers it rightly.
Case = tuple[str, Callable[[str], bool]]
#: For each banner that a question might get, its signals and whether it is right.
Tried = list[tuple[Signals, bool]]


def everyday_cases() -> tuple[list[Case], list[Case]]:
    """Those that are held back, and the rest. A question with no pattern must get no banner."""
    lines = EVERYDAY.read_text(encoding="utf-8").splitlines()
    rows = [line.partition("\t") for line in lines if not line.startswith("#")]
    cases: list[Case] = [(question, partial(_matches, pattern)) for question, _, pattern in rows]
    rest = [case for at, case in enumerate(cases) if at % _HELD_BACK_EVERY]
    return cases[::_HELD_BACK_EVERY], rest


def search_cases(path: Path) -> list[Case]:
    rows = split(path)[1][:_SEARCH_QUESTIONS]
    return [(row["question"], partial(holds_gold, answers=row["answer"])) for row in rows]


def attempt(reading: Reading, cases: Sequence[Case]) -> list[Tried]:
    return [
        [
            (defaultdict(float, each.signals), is_right(each.text))
            for each in reading.candidates(question, lambda _reason: None)
        ]
        for question, is_right in cases
    ]


def fitted(everyday: Sequence[Tried], search: Sequence[Tried]) -> Scale:
    examples = [each for tried in [*everyday] * _EVERYDAY_WEIGHT + [*search] for each in tried]
    zeros = {name: 0.0 for signals, _ in examples for name in signals}
    return fit([({**zeros, **signals}, right) for signals, right in examples], shrink=_SHRINK)


def report(name: str, scale: Scale, questions: Sequence[Tried]) -> None:
    best = [
        max(((scale.confidence(signals), right) for signals, right in tried), key=lambda b: b[0])
        for tried in questions
        if tried
    ]
    for caution, needed in CAUTIONS.items():
        shown = [right for confidence, right in best if confidence >= needed]
        print(f"{name}, {caution}: {sum(shown)} right of {len(shown)} shown, of {len(questions)}")


def _matches(pattern: str, banner: str) -> bool:
    return bool(pattern and re.search(rf"\b(?:{pattern})", banner, re.IGNORECASE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nq_open", type=Path)
    search_file = parser.parse_args().nq_open
    engines = LocalEngines(load(offline=True), print)
    reading = engines.reading(engines.entailer())
    held_back, everyday = (attempt(reading, cases) for cases in everyday_cases())
    search = attempt(reading, search_cases(search_file))
    save("answers", scale := fitted(everyday, search))
    report("everyday, fitted", scale, everyday)
    report("everyday, held back", scale, held_back)
    report("search, fitted", scale, search)


if __name__ == "__main__":
    main()
