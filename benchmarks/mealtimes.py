"""How often Carl speaks during the real mealtimes that were kept out of training.

python -m benchmarks.mealtimes FILE [--show]
"""

import argparse
import json
from pathlib import Path

from benchmarks.command import carl, peak_mb
from benchmarks.samples import split_mealtimes

_WORDS_AN_HOUR = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="list every banner")
    args = parser.parse_args()
    turns = [turn for turn in split_mealtimes(args.file)[0] if turn["text"].strip()]
    hours = sum(len(turn["text"].split()) for turn in turns) / _WORDS_AN_HOUR
    events = carl("check", "-", "--offline", stdin="".join(f"{json.dumps(x)}\n" for x in turns))
    for event in events if args.show else ():
        if event["event"] == "banner":
            print(f"{turns[event['utterance'] - 1]['text']} -> {event['text']}")
    counts = {kind: sum(each["event"] == kind for each in events) for kind in ("spotted", "banner")}
    rates = {f"{kind}_an_hour": round(count / hours, 2) for kind, count in counts.items()}
    print(json.dumps({"hours": round(hours, 1)} | counts | rates | {"peak_mb": peak_mb()}))


if __name__ == "__main__":
    main()
