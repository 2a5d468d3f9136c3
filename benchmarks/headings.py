"""How many headings keep what is under them from the table: `python -m benchmarks.headings`."""

import json
from collections import Counter
from pathlib import Path

from carl_kiosk.app.settings import load
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.formats.myths import disowns
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.providers.local.engines import LocalEngines


def main() -> None:
    headings = LocalEngines(load(offline=True), print).headings
    counts: Counter[bool] = Counter()
    silenced = counts.copy()
    for line in (Path(__file__).parent / "cases/headings.jsonl").read_text().splitlines():
        case = json.loads(line)
        passage = Passage("", "Notes", Source(""), is_own=True, section=case["heading"])
        counts[case["denies"]] += 1
        silenced[case["denies"]] += disowns(passage.section) or not headings.allow(passage)
    for denies, count in counts.items():
        print(f"{'Denying' if denies else 'Plain'}: {silenced[denies]} of {count} silenced")


if __name__ == "__main__":
    main()
