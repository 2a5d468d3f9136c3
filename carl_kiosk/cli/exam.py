"""`carl doctor --online --exam`. Its standard output is the report, fit to be made public."""

import json
import math
import platform
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from functools import partial
from importlib.metadata import version

from carl_kiosk.app import exam
from carl_kiosk.appliance.doctor.exam import Exchange, Mark, Result, Score, exchanges, score
from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.appliance.doctor.online import examine_engines, examine_key
from carl_kiosk.cli.terminal import agrees, say, tell
from carl_kiosk.config.schema import STAGES
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Mistake
from carl_kiosk.providers.registry import provider_for

#: A model decides for itself how much to think and search, so the estimate may be well out.
_LEEWAY = 3
_KINDS = {"answer": "Questions", "correction": "False claims", "silence": "Silence"}

#: Writes one item of the report, given as text and as an object.
_Write = Callable[[str, dict[str, object]], None]


def run(args: Namespace, settings: Settings) -> int:
    """Exits 1 if the owner says no, or if an engine failed. A wrong banner is only a result."""
    if not args.online:
        raise Mistake("The exam uses the services: run `carl doctor --online --exam`.")
    settings, paper = exam.at_the_table(settings), exchanges()
    dollars = math.ceil(100 * exam.estimate_dollars(settings, paper)) / 100
    tell(_notice(len(paper), dollars))
    if not (args.yes or agrees("Begin the exam?", "Nothing was sent")):
        return 1

    write = partial(_write, settings, args.json)
    settings, findings = examine_key(settings)
    settings = exam.pinned(settings)
    write(*_heading(settings))
    if not _failed(findings):
        findings += examine_engines(settings, tell)
    for finding in findings:
        write(str(finding), {"event": "finding", **json.loads(finding.as_json())})
    # The exchanges are text, so they can do without hearing.
    if _failed(findings) - {"hear"}:
        tell("The exam cannot begin until that is mended.")
        return 1
    results = _sit(settings, paper, _LEEWAY * dollars, write)
    return 1 if _failed(findings) or any(each.mark is Mark.FAILED for each in results) else 0


def _notice(count: int, dollars: float) -> str:
    cost = "Carl knows of no charge for that."
    if dollars:
        cost = (
            f"That costs about ${dollars:.2f}, and stops past ${_LEEWAY * dollars:.2f}."
            " A free key pays nothing, and may use up its day's quota."
        )
    return (
        f"The exam plays {count} made-up exchanges, and none of your talk, to the engines.\n{cost}"
    )


def _failed(findings: list[Finding]) -> set[str]:
    return {each.part for each in findings if each.health is Health.FAILED}


def _sit(settings: Settings, paper: list[Exchange], limit: float, write: _Write) -> list[Result]:
    results = []
    try:
        with closing(exam.sit(settings, paper, limit, tell)) as played:
            for result in played:
                results.append(result)
                write("\n".join(_result_lines(result)), {"event": "result", **asdict(result)})
    finally:
        # What was paid for is reported, even after Ctrl-C.
        total = score(results)
        unplayed = len(paper) - len(results)
        text = "\n".join(_score_lines(total, unplayed))
        write(text, {"event": "score", **asdict(total), "unplayed": unplayed})
    return results


def _heading(settings: Settings) -> tuple[str, dict[str, object]]:
    """It names no address, folder or place."""
    engines = {}
    for stage in STAGES:
        provider = provider_for(settings, stage)
        models = ", ".join(provider.models(settings, stage))
        engines[stage] = f"{provider.name} ({models})" if models else provider.name
    carl, machine = version("carl-kiosk"), platform.machine()
    lines = [
        f"Carl {carl} on {machine}",
        *(f"  {stage}: {name}" for stage, name in engines.items()),
    ]
    return "\n".join(lines), {"event": "exam", "version": carl, "machine": machine, **engines}


def _result_lines(result: Result) -> Iterator[str]:
    delay = "" if result.delay_s is None else f"{result.delay_s:.1f} s"
    yield f"{result.mark:<7}{delay:>7}    {' / '.join(result.exchange.turns)}"
    yield from (f"{'':<18}> {banner}" for banner in result.banners)
    yield from (f"{'':<18}! {fault}" for fault in result.faults)


def _score_lines(total: Score, unplayed: int) -> Iterator[str]:
    counts = [f"{count} {mark}" for mark, count in total.marks.items()]
    yield ", ".join([*counts, f"{unplayed} not played"] if unplayed else counts)
    for expect, (right, played) in total.right_of.items():
        yield f"  {_KINDS[expect]}: {right} of {played} right"
    if total.median_delay_s is not None:
        delays = f"median {total.median_delay_s:.1f} s, longest {total.longest_delay_s:.1f} s"
        yield f"  From the words to the whole banner: {delays}"
    yield f"  Estimated cost: ${total.dollars:.2f}"


def _write(settings: Settings, as_json: bool, text: str, record: dict[str, object]) -> None:
    text = json.dumps(record) if as_json else text
    # A banner is in a server's own words, and the server was sent the key.
    for secret in filter(None, settings.secrets.values()):
        text = text.replace(json.dumps(secret)[1:-1] if as_json else secret, "[key]")
    say(*text.splitlines())
