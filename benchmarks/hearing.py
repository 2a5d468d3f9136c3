"""Carl's word error rate on human readers, beside stock faster-whisper's.

python -m benchmarks.hearing FOLDER

The folder holds FLAC clips and `transcripts.tsv`, with a clip's name and its words on each line.
Carl finds and cuts the speech itself, as at the table. Stock is given each clip whole.
"""

import argparse
import json
from pathlib import Path

from benchmarks import stock
from benchmarks.sound import read
from benchmarks.word_errors import word_error_rate
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speech import Samples
from carl_kiosk.audio.voice import SileroDetector
from carl_kiosk.config import paths
from carl_kiosk.hear.local import LocalHearer
from carl_kiosk.models import catalog
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.cores import usable_threads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--threads", type=int, default=usable_threads(), help="on both sides")
    args = parser.parse_args()

    lines = (args.folder / "transcripts.tsv").read_text(encoding="utf-8").splitlines()
    said = dict(line.split("\t") for line in lines)
    clips = [read(args.folder / f"{name}.flac") for name in said]
    model = ModelCache(paths.cache_dir() / "models").path(catalog.whisper("base"))
    hearer = LocalHearer(model, args.threads)
    heard = {
        "word_errors": [_words(hearer, clip) for clip in clips],
        "stock_word_errors": [each.text for each in stock.transcribe(clips, args.threads)],
    }
    rates = {
        name: word_error_rate(zip(said.values(), texts, strict=True))
        for name, texts in heard.items()
    }
    print(json.dumps(rates | {"clips": len(clips)}))


def _words(hearer: LocalHearer, clip: Samples) -> str:
    segmenter = Segmenter(SileroDetector())
    stretches = segmenter.feed(clip)
    segmenter.finish()
    return " ".join(utterance.text for speech in stretches for utterance in hearer.hear(speech))


if __name__ == "__main__":
    main()
