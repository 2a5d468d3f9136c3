"""`carl setup --tune`: choosing the largest Whisper that this machine can keep up with."""

from collections.abc import Callable
from dataclasses import replace

from carl_kiosk.appliance.doctor.machine import Machine
from carl_kiosk.appliance.doctor.trial import Timing, time_engines
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.models import tuning
from carl_kiosk.providers.local.engines import LocalEngines

#: All of Carl stays under this, so that it fits a 2 GB Pi.
_BUDGET_MB = 1_300
#: What the system needs beside Carl, and what a whole dinner on a screen needs beyond the trial.
_SYSTEM_MB, _KIOSK_MB = 350, 250
#: What `small` costs beside `base`, on the low side: it only saves a hopeless 925 MB download.
_SMALL_TIMES_SLOWER, _SMALL_EXTRA_MB = 2.5, 150


def tune(settings: Settings, say: Callable[[str], None]) -> None:
    """Raises Fault if the engines run with no size at all."""
    if (named := settings.local.whisper) != "auto":
        say(f"[local] whisper names {named}, so there is nothing to tune.")
        return

    def trial(size: str) -> Timing:
        sized = replace(settings, local=replace(settings.local, whisper=size))
        try:
            LocalEngines(sized, say).prepare()
            say(f"Timing the engines with whisper-{size}.")
            timing = time_engines(settings, size)
        except (Fault, Mistake) as error:
            say(f"Carl cannot try whisper-{size}. {error}")
            raise Fault("The local engines could not be timed.") from error
        say(f"With whisper-{size}, {timing}.")
        return timing

    size = choose(trial, Machine().memory_mb)
    tuning.remember(size, settings.cache_dir)
    say(f"Carl will hear with whisper-{size}.")


def choose(trial: Callable[[str], Timing], memory_mb: int | None) -> str:
    """Start from `base` and try one neighbour. A size whose trial raises Fault is never chosen."""
    room_mb = min(_BUDGET_MB, memory_mb - _SYSTEM_MB) if memory_mb else _BUDGET_MB

    def suits(timing: Timing) -> bool:
        return timing.keeps_up and timing.peak_mb + _KIOSK_MB <= room_mb

    def attempt(size: str) -> Timing | None:
        try:
            return trial(size)
        except Fault:
            return None

    if (base := attempt("base")) is None:
        trial("tiny")
        return "tiny"
    if not suits(base):
        return "tiny" if attempt("tiny") else "base"
    at_best = replace(
        base,
        hear_seconds=base.hear_seconds * _SMALL_TIMES_SLOWER,
        peak_mb=base.peak_mb + _SMALL_EXTRA_MB,
    )
    return "small" if suits(at_best) and (small := attempt("small")) and suits(small) else "base"
