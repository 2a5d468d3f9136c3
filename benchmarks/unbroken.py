"""Whether Carl falls behind talk that never pauses, on one core.

python -m benchmarks.unbroken RECORDING [--seconds 180] [--rivals 0]

The recording's speech is joined with its pauses cut out, and played through the real kiosk. Each
rival is a busy process on the same core, which makes this machine that many times slower again.
"""

import argparse
import json
import multiprocessing
import os
from pathlib import Path

import numpy as np

from benchmarks import watched
from benchmarks.sound import read, stretches
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.config.settings import PRE_ROLL_SECONDS

_PARTS = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--seconds", type=int, default=180)
    parser.add_argument("--rivals", type=int, default=0)
    args = parser.parse_args()

    talk = np.resize(_without_pauses(read(args.recording)), args.seconds * SAMPLE_RATE)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with watched.as_recording(talk, SAMPLE_RATE) as file, watched.playing(file, 1) as kiosk:
        began = kiosk.listening()
        for _ in range(args.rivals):
            multiprocessing.get_context("spawn").Process(target=_keep_busy, daemon=True).start()
        kiosk.finish()

    heard = kiosk.named("heard")
    lags = np.array([each["at"] - began - each["end_s"] for each in heard])
    parts = [part for part in np.array_split(lags, _PARTS) if len(part)]
    heard_seconds = sum(each["end_s"] - each["start_s"] for each in heard)
    figures = {
        "median_lag_s_by_quarter": [round(float(np.median(part)), 1) for part in parts],
        "share_heard": round(heard_seconds / args.seconds, 2),
        "said": sorted({each["text"] for each in kiosk.named("fault")}),
        "peak_mb": kiosk.peak_mb,
    }
    print(json.dumps(figures))


def _without_pauses(sound: Samples) -> Samples:
    spans = ((start + PRE_ROLL_SECONDS, end) for start, end in stretches(sound))
    return np.concatenate([sound[int(a * SAMPLE_RATE) : int(b * SAMPLE_RATE)] for a, b in spans])


def _keep_busy() -> None:
    while True:
        pass


if __name__ == "__main__":
    main()
