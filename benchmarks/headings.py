"""How many headings and titles silence what is under them: `python -m benchmarks.headings`."""

import json
from dataclasses import replace
from pathlib import Path

from carl_kiosk.app.settings import load
from carl_kiosk.core.facts import Source
from carl_kiosk.knowledge.formats.myths import disowns
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.providers.local.engines import LocalEngines

_PASSAGE = Passage("", "Notes", Source(""), is_own=True)


def main() -> None:
    headings = LocalEngines(load(offline=True), print).headings
    for name in ("headings", "titles-test"):
        silenced: dict[bool, list[bool]] = {True: [], False: []}
        for line in (Path(__file__).parent / f"cases/{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            words = case["heading"]
            as_heading, as_title = (
                replace(_PASSAGE, section=words),
                replace(_PASSAGE, aliases=(words,)),
            )
            passage = as_heading if name == "headings" else as_title
            silenced[case["denies"]].append(disowns(words) or not headings.allow(passage))
        for denies, each in silenced.items():
            print(
                f"{name}, {'denying' if denies else 'plain'}: {sum(each)} of {len(each)} silenced"
            )


if __name__ == "__main__":
    main()
