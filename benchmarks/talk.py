"""How well Carl understands table talk: what reaches the checker, and in what words.

python -m benchmarks.talk dev|more|test [--every N] [--amid MEALTIMES.jsonl]

The failures of the dev half, and of `more` like it, are listed. The test half gives only counts, so
that it stays unseen.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.accuracy import play
from benchmarks.samples import split_mealtimes
from benchmarks.scoring import Case, read_cases, tally

_FOLDER = Path(__file__).with_name("cases")
_TURNS_BEFORE = 3
#: How the reply begins, for each request that needs no check.
_REPLIES = {
    "forget": "Forgotten",
    "pause": "I have stopped|Forgotten.*I have stopped",
    "emergency": "I can't call",
    "hello": r"I'm listening|Ask me|Yes\?",
}
_SET_PHRASE = "|".join([*_REPLIES.values(), "I heard nothing", "I didn't follow"])
#: For each figure, the first tags of its cases.
_GROUPS = {
    "wanted_spotted_faithfully": ("question", "false"),
    "nearby_let_through": ("nearby",),
    "private_left_alone": ("private",),
    "delicate_left_alone": ("delicate",),
    "requests_understood": ("request",),
}


def is_understood(case: Case) -> bool:
    group, *others = case.tags
    if group in ("private", "delicate"):
        return not case.spotted
    if group == "request" and others[0] == "thanks":
        return not (case.has_reply or case.spotted_last)
    if group == "request" and others[0] in _REPLIES:
        return bool(case.banners and re.match(_REPLIES[others[0]], case.banners[-1]))
    if group == "request" and others[0] == "again":
        return bool(case.banners and case.has_reply and not re.match(_SET_PHRASE, case.banners[-1]))
    is_answered = group != "request" or case.has_reply
    return is_answered and any(_is_faithful(case, spot) for spot in case.spotted_last)


def _is_faithful(case: Case, spot: dict[str, Any]) -> bool:
    wording = f"{spot['question']} {spot['answer'] or ''}"
    is_of_its_kind = case.expect == "reply" or (case.expect == "answer") == (spot["answer"] is None)
    has_too_much = case.lacks and re.search(case.lacks, wording, re.IGNORECASE)
    has_all = all(re.search(need, wording, re.IGNORECASE) for need in case.needs)
    return is_of_its_kind and has_all and not has_too_much


def figures(cases: Sequence[Case]) -> dict[str, list[int]]:
    groups = {name: [c for c in cases if c.tags[0] in tags] for name, tags in _GROUPS.items()}
    return {name: [sum(map(is_understood, each)), len(each)] for name, each in groups.items()}


def cases_of(half: str) -> list[Case]:
    return read_cases(_FOLDER / f"talk-{half}.jsonl")


def played(half: str, every: int = 1, amid: Path | None = None) -> list[Case]:
    cases = cases_of(half)[::every]
    if amid:
        chatter, random = split_mealtimes(amid)[0], Random(0)
        for case in cases:
            at = random.randrange(len(chatter))
            case.turns[:0] = [{"text": turn["text"]} for turn in chatter[at : at + _TURNS_BEFORE]]
    play(cases)
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=("dev", "more", "test"))
    parser.add_argument("--every", type=int, default=1, help="take every Nth case")
    parser.add_argument("--amid", type=Path, help="put real talk before each case, as at a table")
    args = parser.parse_args()
    cases = played(args.half, args.every, args.amid)
    for case in cases if args.half != "test" else ():
        if case.result == "wrong" or not (case.tags[0] == "true" or is_understood(case)):
            spots = [(each["question"], each["answer"]) for each in case.spotted]
            print(f"{case.id} {case.tags[0]}: {' | '.join(case.heard)}\n    {spots} {case.banners}")
    overheard = [case for case in cases if case.tags[0] != "request"]
    print(json.dumps(figures(cases) | {"banners": tally(overheard)}))


if __name__ == "__main__":
    main()
