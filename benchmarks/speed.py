"""How soon a banner follows speech, against stock faster-whisper, and what Carl costs at rest.

python -m benchmarks.speed RECORDING [--json]

The real kiosk plays the recording at real-time pace, with the knowledge in CARL_STATE_DIR. If the
cases that were recorded lie beside it as JSON Lines, the word error rates are given too.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import stock, watched
from benchmarks.scoring import read_cases
from benchmarks.sound import read
from benchmarks.watched import Event, Kiosk
from benchmarks.word_errors import word_error_rate
from carl_kiosk.audio.speech import SAMPLE_RATE
from carl_kiosk.check.local.calculator.calculator import SOURCES as CALCULATED
from carl_kiosk.config.settings import HOLD_SECONDS
from carl_kiosk.core.errors import Mistake
from carl_kiosk.models.cores import usable_threads

Figures = dict[str, float | None]

#: What the hearer logs each time that it has run Whisper.
_TAKE = re.compile(r"DEBUG Whisper took (\S+) s from (\S+) s, with (.+)")
#: A quiet room through a USB microphone: hiss 60 dB below full scale, at that device's rate.
_QUIET_RMS, _QUIET_RATE = 1e-3, 48_000
_SETTLE_SECONDS, _REST_SECONDS = 3, 15


@dataclass(frozen=True, slots=True)
class Heard:
    event: Event
    #: How long the transcription took from which the words came.
    seconds: float
    #: The second hearing, if it had one.
    again_seconds: float
    stock: stock.Timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--json", action="store_true", help="end with the figures as one object")
    parser.add_argument("--threads", type=int, default=usable_threads(), help="on both sides")
    args = parser.parse_args()
    try:
        figures = measure(args.recording, args.threads)
    except Mistake as mistake:
        parser.error(str(mistake))
    if args.json:
        print(json.dumps(figures))
    else:
        print(*(f"{name:26}{figure}" for name, figure in figures.items()), sep="\n")


def measure(recording: Path, threads: int) -> Figures:
    sound = read(recording)
    setup = [sys.executable, "-m", "carl_kiosk", "setup"]
    subprocess.run(setup, env=os.environ | {"CARL_LOCAL_WHISPER": "base"}, check=True)
    print(f"Playing {len(sound) / SAMPLE_RATE:.0f} s of sound.", file=sys.stderr)
    with watched.playing(recording, threads) as kiosk:
        kiosk.finish()
    if not (events := kiosk.named("heard")):
        raise Mistake(f"Carl heard no words in {recording}.")

    print(f"Timing stock faster-whisper on {len(events)} utterances.", file=sys.stderr)
    spans = ((each["start_s"], each["end_s"] + HOLD_SECONDS) for each in events)
    clips = [sound[int(start * SAMPLE_RATE) : int(end * SAMPLE_RATE)] for start, end in spans]
    takes, again = _takes(kiosk, "whisper-base"), _takes(kiosk, "whisper-base.en")
    heard = {
        event["utterance"]: Heard(
            event, takes[event["start_s"]][-1], sum(again[event["start_s"]]), timed
        )
        for event, timed in zip(events, stock.transcribe(clips, threads), strict=True)
    }
    banners = [each for each in kiosk.named("banner") if each["latency_s"] is not None]
    sums = [each for each in banners if _is_calculated(each)]
    others = [each for each in banners if not _is_calculated(each)]
    _print_stages("Banners", others, kiosk, heard)
    _print_stages("Calculator banners", sums, kiosk, heard)

    idle_cpu, paused_cpu, resting_mb = _at_rest(threads)
    stock_seconds = [each.stock.seconds for each in heard.values()]
    all_seconds = sum(map(sum, [*takes.values(), *again.values()]))
    return {
        "hear_ratio": _percentile(each.seconds / each.stock.seconds for each in heard.values()),
        "banner_ratio": _percentile(_ratios(others, heard)),
        "idle_cpu": round(idle_cpu, 4),
        "peak_mb": max(kiosk.peak_mb, resting_mb),
        "banner_ratio_p95": _percentile(_ratios(others, heard), 95),
        "paused_cpu": round(paused_cpu, 4),
        "calculator_ratio": _percentile(_ratios(sums, heard)),
        # Noise and the takes that were thrown away cost time too.
        "all_hearing_ratio": round(all_seconds / sum(stock_seconds), 3),
        "hear_s": _percentile(each.seconds for each in heard.values()),
        "stock_s": _percentile(stock_seconds),
        "banner_s": _percentile(each["latency_s"] for each in others),
        **_word_errors(recording.with_suffix(".jsonl"), heard.values()),
        "utterances": len(heard),
        "banners": len(others),
        "calculator_banners": len(sums),
        "faults": len(kiosk.named("fault")),
        "threads": threads,
        "load": round(os.getloadavg()[1], 1),
    }


def _takes(kiosk: Kiosk, model: str) -> dict[float, list[float]]:
    """For each stretch of speech, by its start, how long each run of that Whisper took."""
    takes = defaultdict(list)
    for found in filter(None, (_TAKE.match(line) for _, line in kiosk.log)):
        if Path(found[3]).name == model:
            takes[float(found[2])].append(float(found[1]))
    return takes


def _is_calculated(banner: Event) -> bool:
    return any(source["name"] == CALCULATED[0].name for source in banner["sources"])


def _ratios(banners: Iterable[Event], heard: dict[int, Heard]) -> list[float]:
    return [each["latency_s"] / heard[each["utterance"]].stock.seconds for each in banners]


def _print_stages(
    title: str, banners: Sequence[Event], kiosk: Kiosk, heard: dict[int, Heard]
) -> None:
    spotted = {(each["fact"], each["utterance"]): each["at"] for each in kiosk.named("spotted")}
    stages = defaultdict(list)
    for banner in banners:
        words = heard[banner["utterance"]]
        silent_at, heard_at = banner["at"] - banner["latency_s"], words.event["at"]
        spotted_at = spotted.get((banner["fact"], banner["utterance"]), heard_at)
        stages["waiting"].append(heard_at - silent_at - words.seconds - words.again_seconds)
        stages["hearing"].append(words.seconds)
        stages["hearing again"].append(words.again_seconds)
        stages["spotting"].append(spotted_at - heard_at)
        stages["checking, drawing"].append(banner["at"] - spotted_at)
    print(f"{title}: {len(banners)}. From the end of speech to the first pixels:")
    for stage, seconds in stages.items():
        share = sum(seconds) / sum(each["latency_s"] for each in banners)
        median, p95 = np.percentile(seconds, [50, 95])
        print(f"  {stage:18}{share:5.0%}   median {median:.2f} s   p95 {p95:.2f} s")


def _at_rest(threads: int) -> tuple[float, float, int]:
    """The cores used while listening to a quiet room, and while paused, and the peak memory."""
    print("Listening to a quiet room, then pausing.", file=sys.stderr)
    samples = 3 * _REST_SECONDS * _QUIET_RATE
    hiss = np.random.default_rng(0).normal(0, _QUIET_RMS, samples).astype(np.float32)
    with watched.as_recording(hiss, _QUIET_RATE) as room, watched.playing(room, threads) as kiosk:
        kiosk.listening()
        kiosk.cores(_SETTLE_SECONDS)
        listening = kiosk.cores(_REST_SECONDS)
        kiosk.pause()
        kiosk.cores(_SETTLE_SECONDS)
        return listening, kiosk.cores(_REST_SECONDS), kiosk.peak_mb


def _word_errors(script: Path, heard: Iterable[Heard]) -> Figures:
    if not script.is_file():
        return {}
    cases = read_cases(script)
    by_case = defaultdict(list)
    for each in heard:
        distances = [case.distance_s(each.event["start_s"], each.event["end_s"]) for case in cases]
        by_case[distances.index(min(distances))].append(each)
    said = [" ".join(turn["text"] for turn in case.turns) for case in cases]
    ours = [" ".join(each.event["text"] for each in by_case[at]) for at in range(len(cases))]
    theirs = [" ".join(each.stock.text for each in by_case[at]) for at in range(len(cases))]
    return {
        "word_errors": word_error_rate(zip(said, ours, strict=True)),
        "stock_word_errors": word_error_rate(zip(said, theirs, strict=True)),
    }


def _percentile(values: Iterable[float], percent: int = 50) -> float | None:
    listed = list(values)
    return round(float(np.percentile(listed, percent)), 3) if listed else None


if __name__ == "__main__":
    main()
