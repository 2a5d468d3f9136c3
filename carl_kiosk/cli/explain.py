"""Why Carl spoke, or kept quiet."""

import json

from carl_kiosk.app.loop.output import Output
from carl_kiosk.cli.terminal import say
from carl_kiosk.core.commands import Command, ReportVerdict


def explaining(output: Output, *, json: bool) -> Output:
    """The same output, with each verdict's reasons after it."""

    def explained(command: Command, latency_s: float | None) -> None:
        output(command, latency_s)
        if isinstance(command, ReportVerdict):
            say(*([_as_event(command)] if json else [f"- {each}" for each in reasons(command)]))

    return explained


def reasons(report: ReportVerdict) -> list[str]:
    fact, verdict = report.fact, report.verdict
    lines = [f"Taken as: {fact.question}"]
    if fact.answer and fact.answer.rstrip(".") not in fact.question:
        lines.append(f"With the answer: {fact.answer}")
    lines += verdict.reasons
    lines += [f"Searched the web for: {query}" for query in verdict.queries]
    if report.reason:
        lines.append(f"No banner, since {report.reason}.")
    by = f", by the {verdict.engine} engine" if verdict.engine else ""
    return [*lines, f"Verdict: {verdict.outcome}{by}."]


def _as_event(report: ReportVerdict) -> str:
    about = {"event": "explanation", "fact": report.fact.number}
    return json.dumps(about | {"confidence": report.verdict.confidence, "reasons": reasons(report)})
