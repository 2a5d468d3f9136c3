"""Carl's word error rate on human voices, beside stock faster-whisper's.

python -m benchmarks.hearing FOLDER [--every N]

The folder holds FLAC clips and `transcripts.tsv`, whose lines begin with a clip's name and end
with its words, or the next of them. A first line that begins with "file" is a heading.
Carl finds and cuts the speech itself, as at the table. Stock is given each clip whole.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

from benchmarks import stock
from benchmarks.sound import read
from benchmarks.word_errors import word_error_rate
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speech import Samples
from carl_kiosk.audio.voice import SileroDetector
from carl_kiosk.config.settings import Local, Settings
from carl_kiosk.hear import Hearer
from carl_kiosk.models.cores import usable_threads
from carl_kiosk.providers.local.engines import LocalEngines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, default=usable_threads(), help="on both sides")
    parser.add_argument("--every", type=int, default=1, help="take every Nth clip, from the Nth")
    args = parser.parse_args()

    said = dict(_transcripts(args.folder)[args.every - 1 :: args.every])
    clips = [read(args.folder / f"{name}.flac") for name in said]
    settings = Settings(local=Local(whisper="base", threads=args.threads))
    hearer = LocalEngines(settings, print).twice_hearer()
    heard = {
        "word_errors": [_words(hearer, clip) for clip in clips],
        "stock_word_errors": [each.text for each in stock.transcribe(clips, args.threads)],
    }
    rates = {
        name: word_error_rate(zip(said.values(), texts, strict=True))
        for name, texts in heard.items()
    }
    print(json.dumps(rates | {"clips": len(clips), "words": len(" ".join(said.values()).split())}))


def _transcripts(folder: Path) -> list[tuple[str, str]]:
    said: dict[str, str] = defaultdict(str)
    for line in (folder / "transcripts.tsv").read_text(encoding="utf-8").splitlines():
        name, *_, words = line.split("\t")
        if name != "file":
            said[name.removesuffix(".flac")] += f" {words}"
    return list(said.items())


def _words(hearer: Hearer, clip: Samples) -> str:
    hearer.rest()
    segmenter = Segmenter(SileroDetector())
    stretches = segmenter.feed(clip)
    segmenter.finish()
    return " ".join(utterance.text for speech in stretches for utterance in hearer.hear(speech))


if __name__ == "__main__":
    main()
