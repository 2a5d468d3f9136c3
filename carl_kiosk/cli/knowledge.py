"""`carl knowledge add`, `list` and `remove`."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from carl_kiosk.cli import wikipedia as get
from carl_kiosk.cli.progress import progress_bar
from carl_kiosk.cli.terminal import how_many, say, tell
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.knowledge.library import changes
from carl_kiosk.knowledge.library.catalogue import Catalogue, Entry
from carl_kiosk.knowledge.personas import Personas
from carl_kiosk.modes.registry import mode_of

_PUBLIC_FIELDS = ("title", "kind", "articles", "as_of", "persona", "path")


def run(args: Namespace, settings: Settings) -> int:
    return _ACTIONS[args.action](args, settings)


def _add(args: Namespace, settings: Settings) -> int:
    with _progress() as progress:
        report = changes.add(settings.state_dir, args.paths, persona=args.scope, progress=progress)
    for verb, entries in (("Added", report.added), ("Replaced", report.replaced)):
        for entry in entries:
            say(f"{verb} {_described(entry)}.")
    if report.unchanged:
        say(f"Skipped {how_many(len(report.unchanged), 'unchanged file')}.")
    for path in report.passed_over:
        tell(f"Passed over {path}: Carl does not read its kind.")
    for path, headings in report.denials.items():
        named = ", ".join(f'"{each}"' for each in headings[:3]) + ", ..." * (len(headings) > 3)
        tell(f"Passed over what {path.name} heads as untrue or out of date: {named}.")
    for sentence in report.refused:
        tell(sentence)
    is_for_assist = args.scope is not None or mode_of(settings).uses_documents
    if is_for_assist and (report.added or report.replaced or report.unchanged):
        from carl_kiosk.modes.assist import search as meaning

        meaning.prepare(settings, args.scope, tell)
    return 2 if report.refused else 0


def _list(args: Namespace, settings: Settings) -> int:
    catalogue = Catalogue(settings.state_dir)
    if any(entry.can_be_reread for entry in catalogue.entries()):
        with suppress(Fault), _progress() as progress:
            changes.mend(settings.state_dir, progress)
    entries = catalogue.entries()
    if args.scope is not None:
        personas = Personas(settings.state_dir)
        entries = personas.documents(personas.read(args.scope).name)
    for entry in entries:
        if args.json:
            fields = {name: getattr(entry, name) for name in _PUBLIC_FIELDS}
            say(json.dumps(fields | ({"add_again": True} if entry.is_outdated else {})))
        else:
            say(_described(entry), f"  {entry.path}")
            if entry.is_outdated:
                say("  An earlier Carl read this, and may have misread it: add it again.")
    if not entries and not args.json:
        tell("Nothing has been added. Try `carl knowledge add PATH` or `carl knowledge get`.")
    return 0


def _remove(args: Namespace, settings: Settings) -> int:
    Personas(settings.state_dir).read(args.scope)
    for entry in changes.remove(settings.state_dir, args.names, persona=args.scope):
        say(f"Removed {_described(entry)}.")
    return 0


_ACTIONS = {"add": _add, "list": _list, "remove": _remove, "get": get.run}


def _described(entry: Entry) -> str:
    details = [
        how_many(entry.articles, "article") if entry.kind in ("zim", "jsonl") else None,
        entry.as_of,
        entry.persona and f"for {entry.persona}",
    ]
    return f"{entry.title} ({', '.join(filter(None, details))})"


@contextmanager
def _progress() -> Iterator[changes.Progress]:
    with progress_bar(tell_seconds=5) as progress:
        yield lambda _, done, total: progress("Reading", done, total)
