"""Whether Carl falls silent or turns wrong as voices in the background grow louder.

python -m benchmarks.room CASES.jsonl RECORDING BACKGROUND_FOLDER [--below 15 5] [--floor] [--show]
"""

import argparse
import json
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy import play
from benchmarks.scoring import Case, read_cases, tally
from benchmarks.sound import read, recordings, write
from carl_kiosk.audio.floor import Survey
from carl_kiosk.audio.loudness import rms
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.audio.voice import SileroDetector

_MEASURED_SECONDS = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("recording", type=Path, help="the cases spoken, at the times they give")
    parser.add_argument("background", type=Path, help="a folder of recorded speech")
    parser.add_argument("--below", type=float, nargs="+", default=[15, 5], metavar="DB")
    parser.add_argument("--floor", action="store_true", help="measure a floor first, and use it")
    parser.add_argument("--show", action="store_true", help="list the wrong banners")
    args = parser.parse_args()

    table = read(args.recording)
    clips = [read(path) for path in recordings(args.background)]
    floor_db = measured_floor(table) if args.floor else None
    os.environ["CARL_AUDIO_FLOOR_DB"] = str(floor_db or "")
    for below_db in args.below:
        cases = read_cases(args.cases)
        with tempfile.TemporaryDirectory() as folder:
            play(cases, write(Path(folder, "room.wav"), mixed(table, cases, clips, below_db)))
        for case in cases:
            if args.show and case.result == "wrong":
                print(f"{case.id} {' | '.join(case.heard)} -> {case.banners}")
        room = {"below_db": below_db, "floor_db": floor_db}
        print(json.dumps(room | tally(cases) | {"misplaced": misplaced(cases)}), flush=True)


def misplaced(cases: Sequence[Case]) -> int:
    """How many wrong banners are right for a neighbour: one stretch can span two exchanges."""
    return sum(
        any(near.accepts(case.banners[-1]) for near in cases[max(at - 1, 0) : at + 2])
        for at, case in enumerate(cases)
        if case.result == "wrong"
    )


def mixed(
    table: Samples, cases: Sequence[Case], clips: Sequence[Samples], below_db: float
) -> Samples:
    """The clips one after another without a break, each that far below the exchanges in RMS."""
    spans = [(round(case.start_s * SAMPLE_RATE), round(case.end_s * SAMPLE_RATE)) for case in cases]
    talk = np.concatenate([table[start:end] for start, end in spans])
    background = np.resize(np.concatenate([clip / rms(clip) for clip in clips]), len(table))
    return np.asarray(table + background * rms(talk) * 10 ** (-below_db / 20), np.float32)


def measured_floor(table: Samples) -> int:
    """What `carl measure` chooses, with the television off."""
    survey = Survey(SileroDetector())
    survey.feed(table[: _MEASURED_SECONDS * SAMPLE_RATE])
    return survey.finish().floor_db


if __name__ == "__main__":
    main()
