"""Why Carl spoke, or kept quiet."""

import json

from carl_kiosk.cli.terminal import say
from carl_kiosk.core.commands import Command, Output, ReportHeard, ReportVerdict
from carl_kiosk.core.talk import Utterance


def explaining(output: Output, *, json: bool) -> Output:
    """The same output, with the gate's view after each line and the reasons after each verdict."""

    def explained(command: Command, latency_s: float | None) -> None:
        output(command, latency_s)
        if isinstance(command, ReportHeard) and not command.is_private:
            say(*([_as_judgement(command.utterance)] if json else _judged(command.utterance)))
        if isinstance(command, ReportVerdict):
            say(*([_as_event(command)] if json else [f"- {each}" for each in reasons(command)]))

    return explained


def _judged(utterance: Utterance) -> list[str]:
    judgement, views = utterance.judgement, []
    if judgement.public is not None:
        views.append(f"{judgement.public:.0%} likely to be a public fact")
    if judgement.topic:
        views.append(f"delicate ({judgement.topic.value})")
    if judgement.request:
        views.append(f"said to Carl ({judgement.request.command.name.lower()})")
    return [f"- Heard: {utterance.text}", f"- Judged: {'; '.join(views) or 'nothing'}."]


def _as_judgement(utterance: Utterance) -> str:
    judgement = utterance.judgement
    public, topic, request = judgement.public, judgement.topic, judgement.request
    return json.dumps(
        {
            "event": "judgement",
            "utterance": utterance.number,
            "public": public if public is None else round(public, 3),
            "delicate": topic and topic.name.lower(),
            "request": request and request.command.name.lower(),
        }
    )


def reasons(report: ReportVerdict) -> list[str]:
    fact, verdict = report.fact, report.verdict
    lines = [f"Taken as: {fact.question}"]
    if fact.answer and not fact.is_claim:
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
