"""`carl knowledge get`."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from carl_kiosk.cli.terminal import say, tell
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.knowledge.kiwix import install as kiwix
from carl_kiosk.knowledge.kiwix.editions import NAMES, Edition
from carl_kiosk.knowledge.kiwix.install import size_text
from carl_kiosk.net.download import Phase, Progress

#: How often progress is told where there is no terminal to draw a bar in.
_TELL_SECONDS = 30


def run(args: Namespace, settings: Settings) -> int:
    name = (args.edition or "").lower()
    if name:
        _refuse_unknown(name)
    editions = kiwix.offered(settings)
    if not (name := name or _choose(editions)):
        return 0
    edition = next((each for each in editions if each.name == name), None)
    if edition is None:
        names = ", ".join(each.name for each in editions)
        raise Fault(f"Kiwix does not offer {name} at the moment, only {names}.")
    tell(f"Getting {edition.filename}, {size_text(edition.size_bytes)}. Run this again to resume.")
    with _progress() as progress:
        entry = kiwix.get(settings, edition, args.to, progress=progress)
    say(f"Added {entry.title} ({entry.articles:,} articles, {edition.month}).", f"  {entry.path}")
    return 0


def _refuse_unknown(name: str) -> None:
    if name not in NAMES:
        raise Mistake(f"There is no edition called {name!r}, only {', '.join(NAMES)}.")


def _choose(editions: Sequence[Edition]) -> str:
    for each in editions:
        say(f"{each.name:<10}{size_text(each.size_bytes):>8}  {each.month}  {each.about}")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        tell("To download one: carl knowledge get EDITION")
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


@contextmanager
def _progress() -> Iterator[Progress]:
    told, shown = time.monotonic(), None

    def progress(phase: Phase, done: int, total: int) -> None:
        nonlocal told, shown
        if not bar.disable:
            if phase is not shown:
                shown = phase
                bar.set_description(phase, refresh=False)
                bar.reset(total)
                # What an earlier run fetched must not count towards the speed.
                bar.n = bar.last_print_n = bar.initial = done
            bar.update(done - bar.n)
        elif time.monotonic() - told > _TELL_SECONDS:
            told = time.monotonic()
            tell(f"{phase}: {done / total:.0%} of {size_text(total)}.")

    with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:
        yield progress
