"""Compare the converted models with the reference implementation, transformers on torch.

Carl depends on neither, so give them an environment of their own. It also needs espeak-ng.

    python3 -m venv ../reference
    ../reference/bin/pip install torch transformers faster-whisper onnx sentencepiece
    ../reference/bin/python -m benchmarks.compare_models

Exits 1 if a difference is over its tolerance. The weights are int8, so none is zero.
"""

import argparse
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from itertools import product
from pathlib import Path
from statistics import mean

import numpy as np

from carl_kiosk.audio.recording import Recording
from carl_kiosk.audio.speech import SAMPLE_RATE
from carl_kiosk.config.settings import WHISPER_SIZES
from carl_kiosk.models import catalog
from carl_kiosk.models.cache import ModelCache
from carl_kiosk.models.entailer import Entailer
from carl_kiosk.models.reader import Reader
from carl_kiosk.models.reranker import Reranker
from carl_kiosk.models.whisper import FULL_WINDOW_SECONDS, Whisper

THREADS = 2
#: On a scale of about -11 to 11.
LOGIT_TOLERANCE = 0.25
#: A margin is made of four logits.
MARGIN_TOLERANCE = 4 * LOGIT_TOLERANCE
#: For the mean difference between probabilities.
PROBABILITY_TOLERANCE = 0.05
#: The share of Whisper's tokens that may differ, since rounding can tip a near tie.
TOKEN_TOLERANCE = 0.1

PASSAGES = {
    "How many moons does Mars have?": "Mars has two small moons, Phobos and Deimos.",
    "What is the capital of Australia?": "The capital of Australia is Canberra, not Sydney.",
    "When did the Berlin Wall fall?": "The Berlin Wall was built in 1961 and fell in 1989.",
    "Who wrote Emma?": "Emma is a novel that Jane Austen wrote in the last years of her life.",
    "How high is Mount Everest?": "Mount Everest, in the Himalayas, is 8,849 metres high.",
}


@dataclass(frozen=True)
class Difference:
    what: str
    size: float
    tolerance: float

    @property
    def tolerable(self) -> bool:
        return self.size <= self.tolerance


def compare_reranker(converted: Path, original: str) -> Iterator[Difference]:
    transformers = import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(original)
    reranker, passages = Reranker(converted, THREADS), list(PASSAGES.values())
    gaps = []
    for question in PASSAGES:
        pairs = tokenizer([question] * len(passages), passages, padding=True, return_tensors="pt")
        theirs = reference(**pairs).logits[:, 0].tolist()
        ours = reranker.scores(question, passages)
        gaps += [abs(a - b) for a, b in zip(ours, theirs, strict=True)]
    yield Difference("largest logit difference", max(gaps), LOGIT_TOLERANCE)


def compare_reader(converted: Path, original: str) -> Iterator[Difference]:
    transformers = import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    reference = transformers.AutoModelForQuestionAnswering.from_pretrained(original)
    reader = Reader(converted, THREADS)
    differing, gaps = 0, []
    for question, passage in PASSAGES.items():
        pair = tokenizer(question, passage, return_tensors="pt")
        theirs = reference(**pair)
        starts, ends = theirs.start_logits[0], theirs.end_logits[0]
        first, last = int(starts.argmax()), int(ends.argmax())
        ours = reader.read(question, passage)[0]
        differing += ours.text != tokenizer.decode(pair.input_ids[0, first : last + 1]).strip()
        gaps.append(abs(ours.margin - float(starts[first] + ends[last] - starts[0] - ends[0])))
    yield Difference("answers that differ", differing, 0)
    yield Difference("largest margin difference", max(gaps), MARGIN_TOLERANCE)


def compare_entailer(converted: Path, original: str) -> Iterator[Difference]:
    transformers = import_module("transformers")
    tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(original)
    entailer, gaps = Entailer(converted, THREADS), []
    for premise, hypothesis in product(PASSAGES.values(), repeat=2):
        logits = reference(**tokenizer(premise, hypothesis, return_tensors="pt")).logits[0]
        entails, _, contradicts = logits.float().softmax(-1).tolist()
        ours = entailer.infer(premise, hypothesis)
        gaps += [
            abs(_probability(ours.entails) - entails),
            abs(_probability(ours.contradicts) - contradicts),
        ]
    yield Difference("mean probability difference", mean(gaps), PROBABILITY_TOLERANCE)


def _probability(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))


def compare_whisper(converted: Path, original: str) -> Iterator[Difference]:
    """The reference is led along our transcript, so that one near tie does not part the two."""
    transformers, torch = import_module("transformers"), import_module("torch")
    processor = transformers.AutoProcessor.from_pretrained(original)
    reference = transformers.WhisperForConditionalGeneration.from_pretrained(original)
    tokenizer, whisper = processor.tokenizer, Whisper(converted, THREADS)
    tokenizer.set_prefix_tokens(language="en", task="transcribe")
    differing, gaps = [], []
    for sentence in list(PASSAGES.values())[:3]:
        with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            subprocess.run(["espeak-ng", "-s", "150", "-w", wav.name, sentence], check=True)
            samples = np.concatenate(list(Recording(wav.name).chunks(threading.Event())))
        sound = whisper.encode(samples, FULL_WINDOW_SECONDS)
        steps = whisper.transcribe(sound, "en", max_tokens=40).steps[:-1]
        tokens = [tokenizer.encode(step.piece, add_special_tokens=False)[0] for step in steps]
        logits = reference(
            **processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt"),
            decoder_input_ids=torch.tensor([tokenizer.prefix_tokens + tokens[:-1]]),
        ).logits[0, -len(tokens) :]
        logits[:, reference.generation_config.suppress_tokens] = -torch.inf
        for step, token, theirs in zip(steps, tokens, logits.softmax(-1), strict=True):
            differing.append(theirs.argmax().item() != token)
            gaps.append(abs(step.probability - theirs[token].item()))
    yield Difference("share of tokens that differ", mean(differing), TOKEN_TOLERANCE)
    yield Difference("mean probability difference", mean(gaps), PROBABILITY_TOLERANCE)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--source", type=Path, help="holds the originals as PUBLISHER/MODEL/")
    source = parser.parse_args().source
    import_module("torch").set_grad_enabled(False)
    compare = {
        catalog.RERANKER: compare_reranker,
        catalog.READER: compare_reader,
        catalog.ENTAILER: compare_entailer,
    }
    agreed = True
    # A cache of its own, so that it is today's converter that is compared.
    with tempfile.TemporaryDirectory() as folder:
        model_cache = ModelCache(Path(folder), source=source)
        whispers = map(catalog.whisper, WHISPER_SIZES)
        for model in (*compare, *whispers):
            original = str(source / model.repo) if source else model.repo
            compare_one = compare.get(model, compare_whisper)
            for found in compare_one(model_cache.path(model), original):
                verdict = "ok" if found.tolerable else "MISMATCH"
                print(
                    f"{model.name:24}{found.what:30}{found.size:6.3f} "
                    f"(up to {found.tolerance}) {verdict}",
                    flush=True,
                )
                agreed &= found.tolerable
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
