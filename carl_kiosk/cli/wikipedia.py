"""`carl knowledge get`."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from carl_kiosk.cli.progress import progress_bar
from carl_kiosk.cli.terminal import say, tell
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import install as kiwix
from carl_kiosk.knowledge.kiwix import offer
from carl_kiosk.knowledge.kiwix.editions import NAMES, USUAL_BYTES, Edition
from carl_kiosk.knowledge.kiwix.install import size_text
from carl_kiosk.knowledge.library import encyclopedia
from carl_kiosk.knowledge.library.encyclopedia import Pending

_AUTO, _NONE = "auto", "none"
_SMALLEST = min(NAMES, key=USUAL_BYTES.__getitem__)


def run(args: Namespace, settings: Settings) -> int:
    name, folder = (args.edition or "").lower(), args.to
    if args.installer:
        if not (pending := _for_installer(args.installer, name, folder, settings)):
            return 0
        name, folder = pending.edition, pending.folder
        tell("Wikipedia comes last. Ctrl-C puts it off, and Carl stays installed.")
    elif name:
        _refuse_unknown(name)
    editions = {each.name: each for each in kiwix.offered(settings)}
    if not (name := name or _choose(editions.values())):
        return 0
    if name == _AUTO:
        name = offer.best(
            {key: each.size_bytes for key, each in editions.items()}, settings, folder
        )
    if not (edition := editions.get(name)):
        raise Fault(f"Kiwix does not offer {name} at the moment, only {', '.join(editions)}.")
    tell(f"Getting {edition.filename}, {size_text(edition.size_bytes)}. Run this again to resume.")
    with progress_bar(tell_seconds=30) as progress:
        entry = kiwix.get(settings, edition, folder, progress=progress)
    say(f"Added {entry.title} ({entry.articles:,} articles, {edition.month}).", f"  {entry.path}")
    return 0


def _for_installer(kind: str, name: str, folder: Path | None, settings: Settings) -> Pending | None:
    """What is asked for by name, is left from last time, or is due to a new Carl.

    It is noted first, so that the next install carries on if this one cannot finish.
    """
    pending = None
    if name and name != _NONE:
        _refuse_unknown(name)
        pending = Pending(name, folder)
    elif not name and offer.is_due(settings):
        if earlier := encyclopedia.read_pending(settings.state_dir):
            pending = Pending(earlier.edition, folder or earlier.folder)
        elif kind != "upgrade" and encyclopedia.is_undecided(settings.state_dir):
            # An image is made on some other disk than the card that it must fit.
            pending = Pending(_SMALLEST if kind == "image" else _AUTO, folder)
    encyclopedia.save_pending(settings.state_dir, pending)
    return pending


def _refuse_unknown(name: str) -> None:
    if name not in (*NAMES, _AUTO):
        raise Mistake(f"There is no edition called {name!r}, only {', '.join(NAMES)} and {_AUTO}.")


def _choose(editions: Iterable[Edition]) -> str:
    for each in editions:
        say(f"{each.name:<10}{size_text(each.size_bytes):>8}  {each.month}  {each.about}")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        tell("To download one: carl knowledge get EDITION, or auto for the best that fits")
        return ""
    while True:
        try:
            if name := input("Which edition? Enter alone gets none: ").strip().lower():
                _refuse_unknown(name)
        except EOFError:
            return ""
        except Mistake as mistake:
            tell(str(mistake))
        else:
            return name
