"""How much Carl answers and corrects, and how rightly, at each confidence from 0.5 up.

python -m benchmarks.checking DATA [--only NAME ...] [--plot FILE.svg]

Each set is played once through `carl check` at `caution = eager`, and a stricter caution's figures
leave out the banners that it would not have shown. Only counts are printed.
"""

import argparse
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import talk
from benchmarks.command import carl, peak_mb
from benchmarks.plot import plot
from benchmarks.samples import split
from benchmarks.scoring import holds_gold
from carl_kiosk.check.local.confidence import CAUTIONS


@dataclass(frozen=True)
class Exchange:
    turns: Sequence[str]
    #: "answer", "correction" or "silence".
    expect: str
    accepts: Callable[[str], bool]
    #: The text and the confidence of each that it got.
    banners: list[tuple[str, float]]


def _exchanges(_data: Path) -> Iterator[Exchange]:
    for case in talk.cases_of("test"):
        if case.tags[0] != "request":
            yield Exchange([turn["text"] for turn in case.turns], case.expect, case.accepts, [])


def _trivia(data: Path) -> Iterator[Exchange]:
    for row in split(data / "questions/open-trivia.jsonl")[0]:
        yield Exchange(
            [row["question"]], "answer", partial(holds_gold, answers=[row["answer"]]), []
        )


def _creak(data: Path) -> Iterator[Exchange]:
    """Any banner on a false claim counts as right."""
    for row in split(data / "claims/creak-train.jsonl")[0]:
        expect = "correction" if row["label"] == "false" else "silence"
        yield Exchange([row["sentence"]], expect, bool, [])


_SETS = {"exchanges": _exchanges, "trivia": _trivia, "CREAK": _creak}


def play(exchanges: Sequence[Exchange]) -> None:
    turns = [(at, text) for at, each in enumerate(exchanges) for text in each.turns]
    transcript = "".join(f"{json.dumps({'conversation': at, 'text': x})}\n" for at, x in turns)
    confidence = 1.0
    for event in carl("check", "-", "--offline", "--explain", stdin=transcript):
        if event["event"] == "explanation":
            confidence = event["confidence"] or 1.0
        elif event["event"] == "banner":
            exchange = exchanges[turns[event["utterance"] - 1][0]]
            exchange.banners.append((event["text"], confidence if event["fact"] else 1.0))


def tally(exchanges: Sequence[Exchange], needed: float) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {}
    for each in exchanges:
        own = counts.setdefault(each.expect, {"of": 0, "right": 0, "wrong": 0})
        own["of"] += 1
        if shown := [text for text, confidence in each.banners if confidence >= needed]:
            own["right" if each.expect != "silence" and each.accepts(shown[-1]) else "wrong"] += 1
    return counts


def point(exchanges: Sequence[Exchange], needed: float) -> tuple[float, float]:
    """The share of the wanted banners that were right, and the share of those shown."""
    counts = tally(exchanges, needed)
    right, wrong = (sum(each[name] for each in counts.values()) for name in ("right", "wrong"))
    wanted = sum(each["of"] for expect, each in counts.items() if expect != "silence")
    return right / wanted, right / max(right + wrong, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the public data: see benchmarks/README.md")
    parser.add_argument("--only", nargs="+", choices=_SETS, default=list(_SETS))
    parser.add_argument("--plot", type=Path, help="draw precision against coverage")
    args = parser.parse_args()
    os.environ["CARL_CARL_CAUTION"] = "eager"
    curves = {}
    for name in args.only:
        play(exchanges := list(_SETS[name](args.data)))
        figures = {caution: tally(exchanges, needed) for caution, needed in CAUTIONS.items()}
        print(json.dumps({name: figures, "peak_mb": peak_mb()}), flush=True)
        curves[name] = {step / 100: point(exchanges, step / 100) for step in range(50, 96, 5)}
    if args.plot:
        args.plot.write_text(plot(curves))


if __name__ == "__main__":
    main()
