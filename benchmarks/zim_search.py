"""The time and memory that searching a ZIM file takes.

python -m benchmarks.zim_search FILE.zim QUESTIONS.jsonl

The questions are JSON Lines of {"question"}. Runs of their longer words stand in for subjects.
"""

import argparse
import json
import resource
import statistics
import time
from itertools import islice, pairwise
from pathlib import Path

from carl_kiosk.knowledge import Query
from carl_kiosk.knowledge.zim.search import Zim

_QUESTIONS = 200


def _query(question: str) -> Query:
    words = [word for word in question.split()[1:] if len(word) > 3]
    return Query((*map(" ".join, pairwise(words)), *words), tuple(words))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time searches of a ZIM file.")
    parser.add_argument("zim", type=Path)
    parser.add_argument("questions", type=Path)
    args = parser.parse_args()
    with args.questions.open(encoding="utf-8") as lines:
        queries = [_query(json.loads(line)["question"]) for line in islice(lines, _QUESTIONS)]
    zim = Zim(args.zim)
    milliseconds = []
    for query in queries:
        began = time.process_time()
        zim.search(query)
        milliseconds.append(1000 * (time.process_time() - began))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{len(queries)} searches of {zim.article_count:,} articles: "
        f"median {statistics.median(milliseconds):.0f} ms of CPU, "
        f"longest {max(milliseconds):.0f} ms, peak memory {peak_mb:.0f} MB"
    )


if __name__ == "__main__":
    main()
