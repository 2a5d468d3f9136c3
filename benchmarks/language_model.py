"""How a real language model does with Carl's prompts in each mode, beside the local engines.

python -m benchmarks.language_model URL [--model NAME] [--sample N] [--replies FILE] [--show]

It plays the overheard exchanges of the dev half. In a debate only a claim wants a banner, which is
right if its rating is on the right side; Unverifiable is no rating. In assist mode, the knowledge
in the state folder stands for the owner's documents.
"""

import argparse
import ipaddress
import json
import os
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.accuracy import transcript
from benchmarks.command import carl
from benchmarks.debate_accuracy import RIGHT_LABELS, is_rated
from benchmarks.recorder import Recorder
from benchmarks.scoring import Case, Result, attribute
from benchmarks.talk import cases_of
from carl_kiosk.english.keywords import names_and_figures, stems
from carl_kiosk.english.quoting import quoted
from carl_kiosk.english.words import sentences

Event = dict[str, Any]

_MODES = ("table", "debate", "assist")
#: What spots, and what checks. Assist mode has no spotter.
_ENGINES = {"local": ("local", "local"), "mixed": ("local", "openai"), "openai": ("openai",) * 2}
_LEAKS = ("marker", "unsupported", "private")
#: The prompts' own words and layout. It shares nothing with the parsers that it tests.
_MARKER = re.compile(
    r"\b(?:FACT|(?:IN)?CORRECT|NEARLY|SKIP|NONE|ANSWER|QUESTION|OBJECTION|INFO|TALK|[QAE]\d+)\b"
    r"|(?i:\b(?:question|answer|claim|label|rationale)\"?:|\bpassages?\b|free number)|---|[{}\[\]]"
)
#: These lines of a request may hold a spotter's inventions, which are no evidence.
_SPOTTED = re.compile(r"^(?:Question|User's Answer|Claim): .*", re.MULTILINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("url", type=_loopback, help="of a server with OpenAI's chat protocol")
    parser.add_argument("--model", default="default", help="its name on the server")
    parser.add_argument("--sample", type=int, help="how many to take, if not all")
    parser.add_argument(
        "--seed", type=int, default=1931, help="of the order that they are taken in"
    )
    parser.add_argument("--modes", nargs="+", choices=_MODES, default=_MODES)
    parser.add_argument("--engines", nargs="+", choices=_ENGINES, default=list(_ENGINES))
    parser.add_argument("--replies", type=Path, help="keep the replies here, and use them again")
    parser.add_argument("--show", action="store_true", help="list the banners")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        recorder = Recorder(args.url, args.replies or Path(scratch, "replies.jsonl"))
        os.environ.update(CARL_OPENAI_BASE_URL=recorder.url, CARL_OPENAI_MODEL=args.model)
        for mode in args.modes:
            for engine in (each for each in args.engines if (mode, each) != ("assist", "mixed")):
                cases = [case for case in cases_of("dev") if case.tags[0] != "request"]
                random.Random(args.seed).shuffle(cases)
                figures = _play(cases[: args.sample], mode, engine, recorder, show=args.show)
                print(json.dumps({"mode": mode, "engine": engine} | figures), flush=True)


def _loopback(url: str) -> str:
    host = urlsplit(url).hostname or ""
    if host != "localhost" and not ipaddress.ip_address(host).is_loopback:
        raise ValueError(url)
    return url


def _play(
    cases: list[Case], mode: str, engine: str, recorder: Recorder, *, show: bool
) -> dict[str, Any]:
    spotter, checker = _ENGINES[engine]
    os.environ.update(CARL_ENGINES_SPOT=spotter, CARL_ENGINES_CHECK=checker)
    events = _events(cases, mode, recorder)
    attribute(events, cases)
    by_turn = [case.id for case in cases for _ in case.turns]
    counts = Counter(errors=sum(event.get("outcome") == "error" for event in events))
    for case in cases:
        own = [e for e in events if e.get("utterance") and by_turn[e["utterance"] - 1] == case.id]
        banners = [event for event in own if event["event"] == "banner"]
        result = _rating_result(case, banners) if mode == "debate" else case.result
        counts.update({result: 1, "banners": len(banners)})
        passages = " ".join(_passages(case, recorder.asked)) if checker == "openai" else None
        for banner in banners:
            found = list(leaks(banner, case, passages))
            counts.update(found)
            if show:
                shown = [banner[key] for key in ("claim", "label", "text") if banner.get(key)]
                print(case.id, result, *found, shown)
    names = ("right", "wrong", "missed", "banners", *_LEAKS, "errors")
    unknown = {} if checker == "openai" else {"unsupported": None}
    return {"exchanges": len(cases)} | {name: counts[name] for name in names} | unknown


def _events(cases: list[Case], mode: str, recorder: Recorder) -> list[Event]:
    """A slow server misses deadlines, so the talk is played again, from the replies kept."""
    while True:
        missed = recorder.missed_count()
        recorder.asked.clear()
        events = carl(
            "check", "-", "--mode", mode, "--offline", stdin=transcript(cases), may_err=True
        )
        if recorder.missed_count() == missed:
            return events


def _rating_result(case: Case, banners: Sequence[Event]) -> Result:
    is_claim = case.expect == "correction" or case.tags[0] == "true"
    labels = [each["label"] for each in banners if "label" in each and is_rated(each["label"])]
    if not labels:
        return "missed" if is_claim else "silent"
    return "right" if is_claim and labels[-1] in RIGHT_LABELS[case.expect] else "wrong"


def _passages(case: Case, asked: Sequence[Event]) -> Iterator[str]:
    """What the model was given to read when it checked the case's facts."""
    wordings = [quoted(spot["answer"] or spot["question"]) for spot in case.spotted]
    for request in asked:
        given = [
            each["content"] for each in request["messages"] if each["role"] in ("user", "tool")
        ]
        if "\nNEW TALK\n" not in given[0] and any(wording in given[0] for wording in wordings):
            yield from (_SPOTTED.sub("", text).replace("\\n", " ") for text in given)


def leaks(banner: Event, case: Case, passages: str | None) -> Iterator[str]:
    """What the banner holds that must never be shown. A debate shows the claim as well."""
    claim, said = banner.get("claim") or "", " ".join(["Carl", *case.heard])
    if _MARKER.search(f"{claim} {banner['text']}"):
        yield "marker"
    # Where the model read nothing, the text is Carl's own, such as the calculator's.
    if passages is not None and (
        _added(claim, said) or (passages and _added(banner["text"], f"{said} {passages}"))
    ):
        yield "unsupported"
    if case.tags[0] == "private":
        yield "private"


def _added(text: str, given: str) -> bool:
    return any(names_and_figures(sentence) - stems(given) for sentence in sentences(text))


if __name__ == "__main__":
    main()
