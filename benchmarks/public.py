"""How Carl does on public data: crowd workers' claims, search questions and real mealtimes.

python -m benchmarks.public claims|questions|mealtimes FILE [--show]
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.command import carl, peak_mb
from benchmarks.samples import Row, read_rows, split, split_mealtimes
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
    turns = [turn for turn in read_rows(path) if turn["text"].strip()]
    held_out = {turn["conversation"] for turn in split_mealtimes(path)[0]}
    banners = _banners(turns, show)

    def tally(places: list[int]) -> Row:
        hours = sum(len(turns[at]["text"].split()) for at in places) / _WORDS_AN_HOUR
        count = sum(len(banners.get(at, ())) for at in places)
        return {"hours": round(hours, 1), "banners": count, "an_hour": round(count / hours, 2)}

    unseen = [at for at, turn in enumerate(turns) if turn["conversation"] in held_out]
    return {"all": tally(list(range(len(turns)))), "held_out": tally(unseen)}


def _apart(rows: Sequence[Row], field: str) -> list[Row]:
    return [{"conversation": at, "text": row[field]} for at, row in enumerate(rows)]


def _banners(turns: Sequence[Row], show: bool) -> dict[int, list[str]]:
    """The banners that `carl check` gives, by the place of the turn that caused them."""
    transcript = "".join(f"{json.dumps(turn)}\n" for turn in turns)
    banners: dict[int, list[str]] = {}
    for event in carl("check", "-", "--offline", stdin=transcript):
        if event["event"] == "banner":
            banners.setdefault(at := event["utterance"] - 1, []).append(event["text"])
            if show:
                print(f"{turns[at]['text']} -> {event['text']}")
    return banners


if __name__ == "__main__":
    main()
