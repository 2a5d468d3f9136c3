"""Timing the local engines.

They run in a child process, so that its memory can be measured and given back, and so that a
library that dies on this processor takes only the child with it.
"""

import json
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from carl_kiosk.config.settings import Local, Settings
from carl_kiosk.core.errors import Fault, Mistake

#: Half of the question's length, which leaves the other half for checking while the talk goes on.
KEEPS_UP_SECONDS = 1.5
_DEADLINE_SECONDS = 600
#: The best of a few runs is taken, as the first is cold and the machine may be busy.
_RUNS, _ENOUGH_SECONDS = 3, 10
#: No table settles this, so it goes to the reranker and the reader.
_READ_QUESTION = "Who discovered penicillin?"


@dataclass(frozen=True, slots=True)
class Timing:
    hear_seconds: float
    check_seconds: float
    peak_mb: int

    @property
    def keeps_up(self) -> bool:
        return self.hear_seconds <= KEEPS_UP_SECONDS

    def __str__(self) -> str:
        return (
            f"hearing takes {self.hear_seconds:.2f} s and checking {self.check_seconds:.2f} s, "
            f"in {self.peak_mb} MB"
        )


def time_engines(settings: Settings, whisper: str) -> Timing:
    """The models must be in the cache. Raises Fault if the engines do not run."""
    arguments = [str(settings.cache_dir), whisper, str(settings.local.threads or 0)]
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_DEADLINE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Fault("The local engines did not finish one question in ten minutes.") from None
    if child.returncode == -signal.SIGKILL:
        raise Fault("The local engines were killed, perhaps for lack of memory.")
    if child.returncode < 0:
        raise Fault(f"The local engines crashed: {signal.strsignal(-child.returncode)}.")
    if child.returncode:
        raise Fault(child.stderr.strip().rpartition("\n")[2] or "The local engines failed.")
    return Timing(**json.loads(child.stdout))


def _measure(settings: Settings) -> Timing:
    from carl_kiosk.appliance.doctor.samples import spoken_question
    from carl_kiosk.audio.voice import FRAME_SAMPLES, SileroDetector
    from carl_kiosk.check import Progress
    from carl_kiosk.core.facts import Fact
    from carl_kiosk.core.talk import Utterance
    from carl_kiosk.providers.local.engines import LocalEngines

    engines = LocalEngines(settings, lambda _: None)
    hearer, checker, speech = engines.hearer(), engines.checker(), spoken_question()
    engines.twice_hearer()  # Most talk is heard once, so only its memory counts.
    fact = Fact(1, _READ_QUESTION, None, Utterance(_READ_QUESTION))

    def hear() -> None:
        if not list(hearer.hear(speech)):
            raise Fault("Whisper took a spoken question, and wrote no words.")

    # Too quick to be worth timing, but its library has died on some processors.
    SileroDetector().likelihood(speech.whole()[:FRAME_SAMPLES])
    hear_seconds, check_seconds = _best(hear), _best(lambda: checker.check(fact, Progress()))
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return Timing(hear_seconds, check_seconds, peak_mb)


def _best(work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < _RUNS and sum(times) < _ENOUGH_SECONDS:
        began = time.monotonic()
        work()
        times.append(time.monotonic() - began)
    return min(times)


def _main(cache_dir: str, whisper: str, threads: str) -> None:
    local = Local(whisper=whisper, threads=int(threads) or None)
    try:
        timing = _measure(Settings(local=local, offline=True, cache_dir=Path(cache_dir)))
    except (Fault, Mistake) as error:
        sys.exit(str(error))
    print(json.dumps(asdict(timing)))


if __name__ == "__main__":
    _main(*sys.argv[1:])
