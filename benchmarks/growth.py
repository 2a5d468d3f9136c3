"""How much longer a check takes with a whole library than with a tenth of it.

python -m benchmarks.growth FOLDER_OF_JSONL_GZ CASES [--whole STATE_DIR] [--facts N]
"""

import argparse
import gzip
import json
import os
import resource
import statistics
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.samples import read_rows
from carl_kiosk.check import Progress
from carl_kiosk.cli.terminal import tell
from carl_kiosk.config.load import load
from carl_kiosk.core.facts import Fact
from carl_kiosk.core.talk import Utterance
from carl_kiosk.knowledge.library.changes import add
from carl_kiosk.providers.local.engines import LocalEngines
from carl_kiosk.spot.local import typed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("cases", type=Path, help="dinner cases, as for benchmarks.accuracy")
    parser.add_argument("--whole", type=Path, help="a state folder that already holds all of it")
    parser.add_argument("--facts", type=int, default=80, help="how many to check")
    args = parser.parse_args()
    facts = _facts(args.cases)[: args.facts]
    with tempfile.TemporaryDirectory() as scratch:
        tenth = _state(args.folder, Path(scratch, "tenth"), every=10)
        whole = args.whole or _state(args.folder, Path(scratch, "whole"), every=1)
        small, large = _seconds(tenth, facts), _seconds(whole, facts)
    report: dict[str, object] = {"facts": len(facts)}
    for average in (statistics.mean, statistics.median):
        few, many = average(small), average(large)
        figures = {"tenth_s": few, "whole_s": many, "ratio": many / few}
        report[average.__name__] = {name: round(value, 3) for name, value in figures.items()}
    peak_mb = round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
    print(json.dumps(report | {"peak_mb": peak_mb}))


def _facts(cases: Path) -> list[Fact]:
    """The last turn of each case, as `carl ask` would take it."""
    said = [Utterance(case["turns"][-1]["text"]) for case in read_rows(cases)]
    spots = enumerate(zip(map(typed, said), said, strict=True), 1)
    return [Fact(number, spot.question, spot.answer, words) for number, (spot, words) in spots]


def _state(folder: Path, place: Path, *, every: int) -> Path:
    """A state folder with one article in `every` from each file."""
    copies = place / folder.resolve().name
    copies.mkdir(parents=True)
    for path in sorted(folder.glob("*.jsonl.gz")):
        with gzip.open(path) as lines, (copies / path.stem).open("wb") as copy:
            copy.writelines(islice(lines, 0, None, every))
    if refused := add(place / "state", [copies]).refused:
        raise SystemExit("\n".join(refused))
    return place / "state"


def _seconds(state_dir: Path, facts: list[Fact]) -> list[float]:
    settings = load(offline=True, environ={**os.environ, "CARL_STATE_DIR": str(state_dir)})
    checker = LocalEngines(settings, tell).checker()
    seconds = []
    # The first pass loads what is loaded on demand.
    for fact in [*facts[:5], *facts]:
        began = time.perf_counter()
        checker.check(fact, Progress())
        seconds.append(time.perf_counter() - began)
    return seconds[-len(facts) :]


if __name__ == "__main__":
    main()
