"""Record one half of the table talk in synthetic voices, in real rooms, over washing-up.

python -m benchmarks.record dev|test DATA VOICES OUT.wav [--every N]

VOICES holds a folder for each Piper voice, with its `model.onnx` and `config.json`. OUT.jsonl is
written too, with the cases and their times, for `benchmarks.accuracy`.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from benchmarks.sound import read, recordings, write
from benchmarks.talk import cases_of
from carl_kiosk.audio.convert import Converter
from carl_kiosk.audio.loudness import rms
from carl_kiosk.audio.speech import SAMPLE_RATE, Samples
from carl_kiosk.english.words import sentences
from carl_kiosk.models.piper import Piper

_KINDS = ("question", "false", "nearby", "true")
#: Played faster or slower, one voice passes for several.
_SPEEDS = (0.9, 1.12)
_LOUDNESS = 0.05
_NOISE_BELOW_DB = 18
#: The rooms were measured from further off than across a table, so their echo is turned down.
_ECHO_BELOW_DB = 6
_TURN_SECONDS, _EXCHANGE_SECONDS = 0.9, 2.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("half", choices=("dev", "test"))
    for name in ("data", "voices", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth case")
    args = parser.parse_args()

    voices = [Piper(folder, 1) for folder in sorted(args.voices.iterdir())]
    rooms = [read(path) for path in recordings(args.data / "audio/rooms")]
    chance = np.random.default_rng(0)
    pieces, timed, start_s = [], [], 0.0
    for case in [each for each in cases_of(args.half) if each.tags[0] in _KINDS][:: args.every]:
        cast = {
            speaker: (voices[chance.integers(len(voices))], chance.uniform(*_SPEEDS))
            for speaker in sorted({turn["speaker"] for turn in case.turns})
        }
        turns = [say(turn["text"], *cast[turn["speaker"]]) for turn in case.turns]
        sound = in_room(_joined(turns, _TURN_SECONDS), rooms[chance.integers(len(rooms))])
        pieces.append(sound)
        timed.append(replace(case, start_s=start_s, end_s=start_s + len(sound) / SAMPLE_RATE))
        start_s = timed[-1].end_s + _EXCHANGE_SECONDS
    table = _joined(pieces, _EXCHANGE_SECONDS)
    noise = np.resize(read(args.data / "audio/noise/doing_the_dishes.wav"), len(table))
    noise *= _LOUDNESS / rms(noise) * 10 ** (-_NOISE_BELOW_DB / 20)
    write(args.out, table + noise)
    lines = "".join(f"{json.dumps(asdict(case))}\n" for case in timed)
    args.out.with_suffix(".jsonl").write_text(lines, encoding="utf-8")


def say(text: str, voice: Piper, speed: float) -> Samples:
    marked = (each if each[-1] in ".?!" else f"{each}." for each in sentences(text))
    converter = Converter(round(voice.rate * speed), 1)
    sound = converter.convert(np.concatenate([voice.sound(each) for each in marked]))
    return sound * np.float32(_LOUDNESS / rms(sound))


def in_room(sound: Samples, response: Samples) -> Samples:
    echo = response[np.argmax(np.abs(response)) :].copy()
    echo[0] = 0
    echo *= 10 ** (-_ECHO_BELOW_DB / 20) / np.linalg.norm(echo)
    size = 1 << (len(sound) + len(echo)).bit_length()
    echoed = np.fft.irfft(np.fft.rfft(sound, size) * np.fft.rfft(echo, size))
    return np.asarray(sound + echoed[: len(sound)], np.float32)


def _joined(sounds: Sequence[Samples], pause_seconds: float) -> Samples:
    return np.concatenate(
        [np.pad(each, (0, round(pause_seconds * SAMPLE_RATE))) for each in sounds]
    )


if __name__ == "__main__":
    main()
