"""Fit the scales for claims, and report on claims that were held back.

    python -m training.calibrate.claims creak-train.jsonl

It reads the knowledge in CARL_STATE_DIR, which should hold an encyclopedia.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path
from statistics import fmean

from benchmarks.samples import Row, split
from benchmarks.scoring import read_cases
from carl_kiosk.app.settings import load
from carl_kiosk.check.local.confidence import CAUTIONS, Scale, Signals
from carl_kiosk.check.local.repair.claim import read_claim
from carl_kiosk.check.local.repair.findings import Finding
from carl_kiosk.check.local.repair.verifier import SCALES, ClaimVerifier, likeliest
from carl_kiosk.providers.local.engines import LocalEngines
from training.calibrate import fit, save

CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "claims.jsonl"
FRESH = CASES.with_name("claims-fresh.jsonl")
_HELD_BACK_EVERY = 4
#: Of CREAK's unscored claims: those that fit the scales, and those that are only scored.
_CROWD, _CROWD_HELD_BACK = slice(600), slice(-1000, None)
#: The table's claims are the ones that matter, and only they tell a right repair from any repair.
_TABLE_WEIGHT = 3
_SHRINK = 4.0


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    is_true: bool
    findings: Sequence[Finding]
    #: A regular expression that a right correction matches.
    match: str = ""

    def is_right(self, finding: Finding) -> bool:
        if finding.holds or self.is_true:
            return finding.holds and self.is_true
        return re.search(self.match, finding.text, re.IGNORECASE) is not None


def examine(repairing: ClaimVerifier, text: str, is_true: bool, match: str = "") -> Example:
    claim = read_claim("", text)
    return Example(text, is_true, repairing.findings(claim, lambda _: None) if claim else [], match)


def fit_scales(table: Sequence[Example], crowd: Sequence[Example]) -> dict[str, Scale]:
    def labelled(name: str) -> Iterator[tuple[Signals, bool]]:
        for example in table:
            for finding in example.findings:
                if finding.scale == name:
                    yield from [(finding.signals, example.is_right(finding))] * _TABLE_WEIGHT
        for example in crowd:
            # Any repair of a crowd's false claim counts as right, so only the likeliest is taken.
            for finding in nlargest(1, example.findings, lambda each: each.signals["entails"]):
                if finding.scale == name:
                    yield finding.signals, example.is_right(finding)

    return {name: fit(_with_a_doubt(list(labelled(name))), shrink=_SHRINK) for name in SCALES}


def _with_a_doubt(examples: list[tuple[Signals, bool]]) -> list[tuple[Signals, bool]]:
    """One more, typical and wrong, so that a few dozen successes do not make a certainty."""
    typical = {name: fmean(signals[name] for signals, _ in examples) for name in examples[0][0]}
    return [*examples, (typical, False)]


def tally(examples: Sequence[Example], scales: Mapping[str, Scale], needed: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for example in examples:
        label = "true" if example.is_true else "false"
        counts[label] += 1
        if not example.findings:
            continue
        best, confidence = likeliest(example.findings, scales)
        if confidence >= needed:
            done = "confirmed" if best.holds else "corrected"
            counts[f"{label}, {done}{'' if example.is_right(best) else ' wrongly'}"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("creak", type=Path)
    _, unscored = split(parser.parse_args().creak)
    repairing = LocalEngines(load(offline=True), print).repairing()

    def from_table(path: Path) -> list[Example]:
        return [
            examine(repairing, case.turns[0]["text"], case.expect == "silence", case.match)
            for case in read_cases(path)
        ]

    def from_crowd(rows: Iterable[Row]) -> list[Example]:
        return [examine(repairing, row["sentence"], row["label"] == "true") for row in rows]

    table = from_table(CASES)
    fitted = [example for at, example in enumerate(table) if at % _HELD_BACK_EVERY]
    scales = fit_scales(fitted, from_crowd(unscored[_CROWD]))
    for name, scale in scales.items():
        save(name, scale)
    for part, examples in (
        ("fitted", fitted),
        ("held back", table[::_HELD_BACK_EVERY]),
        ("fresh", from_table(FRESH)),
        ("CREAK, held back", from_crowd(unscored[_CROWD_HELD_BACK])),
    ):
        for caution, needed in CAUTIONS.items():
            print(part, caution, dict(sorted(tally(examples, scales, needed).items())))


if __name__ == "__main__":
    main()
