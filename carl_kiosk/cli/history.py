"""`carl history`."""

import json
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import asdict
from itertools import islice

from carl_kiosk.cli.terminal import how_many, say, tell, writing
from carl_kiosk.config.keeping import history_url, kept
from carl_kiosk.config.settings import POSTGRES_URL, Keep, Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.wording import joined
from carl_kiosk.history.export import export
from carl_kiosk.history.moment import spoken
from carl_kiosk.history.records import Happening, Line, Sitting, Story
from carl_kiosk.history.report import report
from carl_kiosk.history.store import History
from carl_kiosk.modes.registry import rated_claims


def run(args: Namespace, settings: Settings) -> int:
    if POSTGRES_URL in settings.secrets and not history_url(settings):
        tell("With --offline, this is the history on the device, not the server's.")
    history = History.open(settings)
    # A read-only card can still be read.
    with suppress(Fault):
        history.pay_erasures()
    if args.action in (None, "list") and kept(settings) is Keep.NOTHING:
        tell("Nothing new is kept, since [history] keep = nothing.")
    _ACTIONS[args.action or "list"](args, history)
    return 0


def _list(args: Namespace, history: History) -> None:
    sittings = list(islice(history.sittings(), args.limit))
    for sitting in sittings:
        whole, lines = _summary(history, sitting)
        say(*([json.dumps(whole)] if args.json else lines))
    if not sittings and not args.json:
        tell("The history is empty.")


def _search(args: Namespace, history: History) -> None:
    found = False
    for story in islice(history.facts(" ".join(args.words)), args.limit):
        found = True
        where = f"{spoken(story.at)}, sitting {story.sitting}"
        say(*([json.dumps(story.as_json())] if args.json else _told(story, where)))
    if not found and not args.json:
        tell("No fact has all of those words.")


def _show(args: Namespace, history: History) -> None:
    sitting = _sitting(history, args.sitting)
    facts = list(history.facts(sitting=sitting.id))[::-1]
    lines, events = history.transcript(sitting.id), history.events(sitting.id)
    whole, heading = _summary(history, sitting)
    if args.json:
        whole |= {"facts": [story.as_json() for story in facts]}
        whole |= {"utterances": list(map(asdict, lines)), "events": list(map(asdict, events))}
        say(json.dumps(whole))
        return
    say(*heading)
    items: list[Story | Line | Happening] = [*events, *lines, *facts]
    for item in sorted(items, key=lambda item: (item.offset_s, _is_stop(item))):
        say(*_in_sitting(item))


def _export(args: Namespace, history: History) -> None:
    if args.sitting is not None:
        _sitting(history, args.sitting)
    pieces = export(history, args.format, args.search, sitting=args.sitting)
    # As UTF-8, whatever the terminal's encoding: this is a file.
    with writing():
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        sys.stdout.buffer.flush()


def _delete(args: Namespace, history: History) -> None:
    if args.all:
        history.delete_all()
        say("Deleted all of this Carl's history.")
        return
    noun, number = ("sitting", args.sitting) if args.fact is None else ("fact", args.fact)
    if not (history.delete_sitting if args.fact is None else history.delete_fact)(number):
        raise Mistake(f"There is no {noun} {number}.")
    say(f"Deleted {noun} {number}.")


_ACTIONS = {"list": _list, "search": _search, "show": _show, "export": _export, "delete": _delete}


def _sitting(history: History, number: int) -> Sitting:
    if sitting := history.sitting(number):
        return sitting
    raise Mistake(f"There is no sitting {number}. `carl history` lists them.")


def _summary(history: History, sitting: Sitting) -> tuple[dict[str, object], list[str]]:
    """As JSON, and as lines."""
    if not rated_claims(sitting.mode):
        return asdict(sitting), [_heading(sitting)]
    debate = report(history, sitting)
    lines = [_heading(sitting), *(f"{'':8}{line}" for line in debate.lines())]
    return asdict(sitting) | {"report": asdict(debate)}, lines


def _heading(sitting: Sitting) -> str:
    counts = {"fact": sitting.facts} | ({"line": sitting.utterances} if sitting.utterances else {})
    held = ", ".join(how_many(n, noun) for noun, n in counts.items())
    when = f"{spoken(sitting.started_at)}, {sitting.seconds / 60:.0f} min"
    return f"Sitting {sitting.id}: {when}, {held} ({sitting.mode}, {sitting.carl})"


def _is_stop(item: Story | Line | Happening) -> bool:
    return isinstance(item, Happening) and item.kind == "stop"


def _in_sitting(item: Story | Line | Happening) -> list[str]:
    minutes, seconds = divmod(int(item.offset_s), 60)
    when = f"{minutes:3}:{seconds:02}"
    match item:
        case Story():
            return _told(item, when)
        case Line():
            return [f'{when}  {f"{item.speaker}: " if item.speaker else ""}"{item.text}"']
        case Happening():
            return [f"{when}  ({': '.join(filter(None, (item.kind, item.text)))})"]


def _told(story: Story, when: str) -> list[str]:
    claim, finding = story.case.claim, story.case.finding
    details = ["Marked wrong by the owner."] if story.wrong else []
    details.append(joined(finding.label or finding.standing.capitalize(), finding.text, by=": "))
    for item in story.case.evidence:
        about = ", ".join(filter(None, (item.alignment, item.publisher, item.as_of)))
        details.append(f"Evidence{f' ({about})' if finding.label else ''}: {item.snippet}")
    details += [f"Note: {warning}" for warning in finding.warnings]
    for source in story.case.sources:
        details.append(
            f"{finding.credit}: {joined(source.name, source.as_of, source.url, by=', ')}"
        )
    by = f" ({claim.speaker})" if claim.speaker and rated_claims(story.mode) else ""
    heading = f"{when}  Fact {story.id}{by}: {claim.wording}"
    return [heading, *(f"{'':8}{detail}" for detail in details)]
