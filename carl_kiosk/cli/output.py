"""What Carl prints: the events of the contract, or just the banners."""

import json
from dataclasses import asdict
from typing import Protocol

from carl_kiosk.cli.terminal import say, tell
from carl_kiosk.core import commands
from carl_kiosk.core.facts import Fact, Outcome
from carl_kiosk.core.scene import Banner, Rated


class Output(Protocol):
    def __call__(self, command: commands.Command, latency_s: float | None) -> None: ...


def print_events(command: commands.Command, latency_s: float | None) -> None:
    if event := as_event(command, latency_s):
        say(json.dumps(event))


def print_banners(command: commands.Command, latency_s: float | None) -> None:
    if isinstance(command, commands.ReportBanner):
        banner = command.banner
        label = f"{banner.type.label}: " if banner.type else ""
        lead = _headline(banner.rated) if banner.rated else label + banner.text
        say(lead, *(f"    {line}" for line in _small_print(banner)))
    elif isinstance(command, commands.ReportVerdict):
        if (claim := command.fact.claim) and command.verdict.outcome is Outcome.DROPPED:
            tell(f"Left unchecked: {_credited(command.fact.utterance.speaker, claim.wording)}")
    elif isinstance(command, commands.ReportPrivacy):
        tell(command.text)


def print_nothing(command: commands.Command, latency_s: float | None) -> None:
    pass


def as_event(command: commands.Command, latency_s: float | None) -> dict[str, object] | None:
    match command:
        case commands.ReportHeard(utterance):
            return {
                "event": "heard",
                "utterance": utterance.number,
                "speaker": utterance.speaker,
                "text": utterance.text,
                "start_s": _rounded(utterance.start_s),
                "end_s": _rounded(utterance.end_s),
            }
        case commands.ReportSpotted(fact):
            asked = {"question": fact.question, "answer": fact.answer}
            return _about(fact, "spotted") | asked | _claim(fact)
        case commands.ReportVerdict(fact, verdict):
            return _about(fact, "verdict") | {"outcome": verdict.outcome, "engine": verdict.engine}
        case commands.ReportBanner(fact, banner, utterance):
            return {
                "event": "banner",
                "fact": fact.number if fact else None,
                "utterance": utterance.number if utterance else None,
                "kind": banner.kind,
                "text": banner.text,
                "sources": [asdict(source) for source in banner.sources],
                "latency_s": _rounded(latency_s),
                **rating_as_json(banner.rated),
                **({"type": banner.type} if banner.type else {}),
            }
        case commands.ReportFault(text):
            return {"event": "fault", "text": text}
    return None


def _about(fact: Fact, event: str) -> dict[str, object]:
    return {"event": event, "fact": fact.number, "utterance": fact.utterance.number}


def _claim(fact: Fact) -> dict[str, object]:
    if fact.claim is None:
        return {}
    return {
        "speaker": fact.utterance.speaker,
        "start_s": _rounded(fact.utterance.start_s),
        "end_s": _rounded(fact.utterance.end_s),
        "said": fact.utterance.text,
        "normal_form": asdict(fact.claim.normal_form),
        "checkworthy": fact.claim.checkworthy,
        "priority": fact.claim.priority,
    }


def rating_as_json(rated: Rated | None) -> dict[str, object]:
    if rated is None:
        return {}
    return {
        "speaker": rated.speaker,
        "label": rated.rating.title,
        "confidence": _rounded(rated.confidence),
        "claim": rated.claim,
        "evidence": [asdict(exhibit) for exhibit in rated.rating.exhibits],
        "warnings": list(rated.rating.warnings),
    }


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 2)


def _credited(speaker: str | None, claim: str) -> str:
    return f'{speaker}: "{claim}"' if speaker else f'"{claim}"'


def _headline(rated: Rated) -> str:
    sure = f" ({rated.confidence:.0%} sure)" if rated.confidence else ""
    return f"{rated.rating.title}{sure} - {_credited(rated.speaker, rated.claim)}"


def _small_print(banner: Banner) -> list[str]:
    sources = [", ".join(filter(None, (source.name, source.as_of))) for source in banner.sources]
    credit = "Based on" if banner.type else "Source"
    lines = [f"{credit}: {'; '.join(sources)}"] if sources else []
    if rated := banner.rated:
        sides = [
            f"{side}: {', '.join(filter(None, (each.publisher, each.as_of)))}: {each.snippet}"
            for side, each in rated.dispute.items()
        ]
        return [banner.text, *sides, *(f"Note: {each}" for each in rated.rating.warnings), *lines]
    return [*lines, f'Heard: "{banner.heard}"'] if banner.heard else lines
