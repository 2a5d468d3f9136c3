"""How Carl does on public data: crowd workers' claims, search questions and real mealtimes.

python -m benchmarks.public claims|questions|mealtimes FILE [--show]
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.command import carl, peak_mb
from benchmarks.samples import Row, split, split_mealtimes
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.knowledge.passage import name_key

_WORDS_AN_HOUR = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["claims", "questions", "mealtimes"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="list every banner")
    args = parser.parse_args()
    score = {"claims": _claims, "questions": _questions, "mealtimes": _mealtimes}[args.work]
    print(json.dumps(score(args.file, args.show) | {"peak_mb": peak_mb()}))


def holds_gold(banner: str, answers: Sequence[str]) -> bool:
    """Whether one of the answers stands in the banner as whole words."""

    def plain(text: str) -> str:
        return name_key(re.sub(r"[()]", " ", to_digits(text)))

    return any(plain(each) and f" {plain(each)} " in f" {plain(banner)} " for each in answers)


def _claims(path: Path, show: bool) -> Row:
    sample, _ = split(path)
    flagged = [sample[at]["label"] for at in _banners(_apart(sample, "sentence"), show)]
    return {
        label: {"of": sum(row["label"] == label for row in sample), "flagged": flagged.count(label)}
        for label in ("true", "false")
    }


def _questions(path: Path, show: bool) -> Row:
    sample, _ = split(path)
    banners = _banners(_apart(sample, "question"), show)
    gold = sum(holds_gold(texts[-1], sample[at]["answer"]) for at, texts in banners.items())
    return {"of": len(sample), "answered": len(banners), "gold": gold}


def _mealtimes(path: Path, show: bool) -> Row:
    turns = [turn for turn in split_mealtimes(path)[0] if turn["text"].strip()]
    hours = sum(len(turn["text"].split()) for turn in turns) / _WORDS_AN_HOUR
    events = _events(turns, show)
    counts = {kind: sum(each["event"] == kind for each in events) for kind in ("spotted", "banner")}
    rates = {f"{kind}_an_hour": round(count / hours, 2) for kind, count in counts.items()}
    return {"hours": round(hours, 1)} | counts | rates


def _apart(rows: Sequence[Row], field: str) -> list[Row]:
    return [{"conversation": at, "text": row[field]} for at, row in enumerate(rows)]


def _banners(turns: Sequence[Row], show: bool) -> dict[int, list[str]]:
    """The banners that `carl check` gives, by the place of the turn that caused them."""
    banners: dict[int, list[str]] = {}
    for event in _events(turns, show):
        if event["event"] == "banner":
            banners.setdefault(event["utterance"] - 1, []).append(event["text"])
    return banners


def _events(turns: Sequence[Row], show: bool) -> list[Row]:
    transcript = "".join(f"{json.dumps(turn)}\n" for turn in turns)
    events = carl("check", "-", "--offline", stdin=transcript)
    for event in events if show else ():
        if event["event"] == "banner":
            print(f"{turns[event['utterance'] - 1]['text']} -> {event['text']}")
    return events


if __name__ == "__main__":
    main()
