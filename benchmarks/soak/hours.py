"""The real `carl run` on the main thread, and its hours of dinner on another."""

import faulthandler
import os
import random
import signal
import threading
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.soak.clock import Clock, real_time
from benchmarks.soak.faults import FAULTS
from benchmarks.soak.outside import Outside
from benchmarks.soak.seams import fitted
from benchmarks.soak.sounds import Noise, exchanges
from benchmarks.soak.table import Hung, Table
from benchmarks.soak.vitals import forget_peak, vitals
from carl_kiosk.cli import main as cli
from carl_kiosk.web.address import read_note
from carl_kiosk.web.pairings import Pairings, Scope

_COUNTS = ("heard", "banners", "gemini", "local", "dropped", "sittings", "visits")
_COLUMNS = ("hour", "MB", "peak MB", "threads", "files", *_COUNTS, "CPU s")
#: Silero alone would take six minutes over ten hours, so it listens only during one fault.
_CONFIG = "[audio]\nvad = rms\nrms_threshold = 0.025\n"
_SETTINGS = {
    "CARL_WEB_PORT": "0",
    "CARL_BUTTON_LED_PIN": "27",
    # Pacing sleeps in real time, and the stand-in is free.
    "CARL_GEMINI_SPOTS_PER_MINUTE": "600",
    "CARL_GEMINI_DAILY_CAP_DOLLARS": "10000",
    "GPIOZERO_PIN_FACTORY": "mock",
    "SDL_VIDEODRIVER": "dummy",
}


def soak(clock: Clock, folder: Path, arguments: Namespace) -> bool:
    """Whether Carl came through, with no hang and no stale banner."""
    began = real_time()
    talk, noise = exchanges(arguments.talk, arguments.times), Noise(arguments.noise)
    (config := folder / "config.ini").write_text(_CONFIG)
    with closing(Outside()) as outside, ThreadPoolExecutor(1) as diners:
        os.environ.update(_SETTINGS | outside.do("settings") | {"CARL_STATE_DIR": str(folder)})
        chance = random.Random(arguments.seed)
        table = Table(clock, outside, talk, noise, folder, chance, arguments.lull)
        running = threading.Event()
        running.set()
        with fitted(table.card, table.activity, table.witness):
            dinner = diners.submit(_dine, table, arguments, running)
            status = cli.main(["run", "--json", "--listen", "--windowed", "--config", str(config)])
            running.clear()
        trouble = dinner.exception()
    for sentence, times in table.witness.sentences.most_common():
        print(f"{times:5} × {sentence}")
    for line in table.witness.stale:
        print(f"A stale banner: {line}")
    print(f"{table.seconds / 3600:.1f} hours in {(real_time() - began) / 60:.1f} minutes")
    ending = repr(trouble) if trouble else "nothing hung"
    print(f"exit {status}, {len(table.witness.stale)} stale banners, {ending}")
    return not (status or trouble or table.witness.stale)


def _dine(table: Table, arguments: Namespace, running: threading.Event) -> None:
    try:
        _, token = Pairings(table.state_dir).issue("Phone", Scope.OWNER)
        table.wait(lambda: read_note(table.state_dir), "serve its page")
        table.resume()
        _row(*_COLUMNS)
        for hour in range(1, arguments.hours + 1):
            # Going local loads every model twice, which is too dear for every hour.
            usual = [each for each in FAULTS if each != "local" or hour % 3 == 1]
            _one_hour(table, arguments.faults or usual, 3600 * hour, token)
            # Long enough for the threads that are on their way out.
            table.dwell(1)
            held, counts = vitals(os.getpid()), table.witness.counts
            figures = (held.mb, held.peak_mb, held.threads, held.files)
            _row(hour, *figures, *(counts[each] for each in _COUNTS), round(sum(os.times()[:2])))
            counts.clear()
            forget_peak()
    except Hung:
        faulthandler.dump_traceback()
        raise
    finally:
        if running.is_set():
            signal.raise_signal(signal.SIGTERM)


def _one_hour(table: Table, faults: list[str], end_s: float, token: str) -> None:
    """The last fault is always the same, so that each hour ends with the same models loaded."""
    *others, last = faults
    order = [*table.chance.sample(others, len(others)), last]
    for done, fault in enumerate(order):
        slot_end_s = table.seconds + (end_s - table.seconds) / (len(order) - done)
        FAULTS[fault](table)
        table.resume()
        if page := read_note(table.state_dir):
            table.witness.counts["visits"] += table.outside.do("visit", page.urls()[0], token)
            table.resume()
        table.dine(slot_end_s - table.seconds)


def _row(*cells: object) -> None:
    print(" ".join(f"{cell:>8}" for cell in cells), flush=True)
