"""Fit the scales by which Carl trusts what it reads, and report on the cases that were held back.

    python -m training.calibrate DATA

It reads the knowledge in CARL_STATE_DIR, which should hold an encyclopedia.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from carl_kiosk.app.settings import load
from carl_kiosk.check.local.confidence import CAUTIONS, Scale
from carl_kiosk.check.local.prose.finding import Finding
from carl_kiosk.check.local.prose.weigher import Prose
from carl_kiosk.core.facts import Outcome
from carl_kiosk.providers.local.engines import LocalEngines
from training.calibrate import cases
from training.calibrate.cases import Case
from training.calibrate.regression import fit, save

_HELD_BACK_EVERY = 4
_SHRINK = 5.0
#: To correct a true claim, or confirm a false one, is worse than to be beside the point.
_WRONG_SIDE_WEIGHT = 3

Tried = list[tuple[Case, list[Finding]]]


def attempt(prose: Prose, among: Sequence[Case]) -> Tried:
    return [(case, list(prose.findings(case.fact, lambda _reason: None))) for case in among]


def is_right(case: Case, finding: Finding) -> bool:
    if finding.outcome is Outcome.CORRECT:
        return case.is_true
    return not case.is_true and case.accepts(finding.text)


def _weight(case: Case, finding: Finding) -> int:
    wrong_side = Outcome.CORRECTION if case.is_true else Outcome.CORRECT
    return _WRONG_SIDE_WEIGHT if finding.outcome is wrong_side else 1


def calibrate(names: Sequence[str], tried: Tried) -> None:
    fitted = [each for at, each in enumerate(tried) if at % _HELD_BACK_EVERY]
    for name in names:
        examples = [
            (finding.signals, is_right(case, finding))
            for case, findings in fitted
            for finding in findings
            # A quiz wants one word of a definition, which says little about the rest.
            if finding.scale == name and (name, case.group) != ("definitions", "trivia")
            for _ in range(_weight(case, finding))
        ]
        save(name, fit(examples, shrink=_SHRINK))
    Scale.named.cache_clear()
    for caution, needed in CAUTIONS.items():
        print(caution, dict(sorted(tally(tried[::_HELD_BACK_EVERY], needed).items())))


def tally(tried: Tried, needed: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for case, findings in tried:
        group = f"{case.group}{f' {case.is_true}' * case.fact.is_claim}".lower()
        counts[group] += 1
        best = max(findings, key=lambda each: each.confidence, default=None)
        if best and best.confidence >= needed and best.outcome is not Outcome.UNVERIFIABLE:
            counts[f"{group}: {'right' if is_right(case, best) else 'wrong'} {best.outcome}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the public data: see benchmarks/README.md")
    data = parser.parse_args().data
    prose = LocalEngines(load(offline=True), print).prose()
    # The answers come first, since an answer's odds are one signal of a correction.
    calibrate(["answers", "definitions"], attempt(prose, cases.questions(data)))
    calibrate(["confirmations", "corrections", "rebuttals"], attempt(prose, cases.claims(data)))


if __name__ == "__main__":
    main()
