"""Showing how far a long read or download has got."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

from carl_kiosk.cli.terminal import tell
from carl_kiosk.knowledge.kiwix.install import size_text


@contextmanager
def progress_bar(tell_seconds: float) -> Iterator[Callable[[str, int, int], None]]:
    """It takes a phase, and the bytes done and in all. With no terminal it tells, so often."""
    told, shown = time.monotonic(), None

    def progress(phase: str, done: int, total: int) -> None:
        nonlocal told, shown
        if not bar.disable:
            if (phase, total) != shown:
                shown = phase, total
                bar.set_description(phase, refresh=False)
                bar.reset(total)
                # What an earlier run did must not count towards the speed.
                bar.n = bar.last_print_n = bar.initial = done
            bar.update(done - bar.n)
        elif time.monotonic() - told > tell_seconds:
            told = time.monotonic()
            tell(f"{phase}: {done / max(total, 1):.0%} of {size_text(total)}.")

    with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:
        yield progress
