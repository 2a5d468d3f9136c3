"""Synthesise assets/demo.opus, the dinner exchange that `carl demo` listens to.

Piper is no dependency of Carl, so run this in an environment of its own:

    uv run --no-project --with piper-tts,av,huggingface-hub training/demo.py
"""

import importlib
from pathlib import Path
from typing import Any

import av
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray

OUTPUT = Path(__file__).parent.parent / "assets" / "demo.opus"
#: The rate of all three voices.
RATE = 22_050
LJ = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
JOHN = "en/en_US/john/medium/en_US-john-medium.onnx"
CORI = "en/en_GB/cori/high/en_GB-cori-high.onnx"

#: Who speaks, what they say, and the seconds of quiet that follow.
EXCHANGE = [
    (JOHN, "This is a lovely dinner.", 1.0),
    (LJ, "How many moons does Mars have?", 4.0),
    (CORI, "Could you pass the bread, please?", 1.0),
    (JOHN, "My sister is moving abroad. Sydney is the capital of Australia.", 4.0),
    (LJ, "Paris is the capital of France.", 1.2),
    (CORI, "Right, who wants some pudding?", 1.0),
]


def load(name: str) -> Any:
    model, config = (hf_hub_download("rhasspy/piper-voices", name + end) for end in ("", ".json"))
    return importlib.import_module("piper").PiperVoice.load(model, config)


def quiet(seconds: float) -> NDArray[np.float32]:
    return np.zeros(round(seconds * RATE), np.float32)


def main() -> None:
    voices = {name: load(name) for name in (LJ, JOHN, CORI)}
    pieces = [quiet(0.5)]
    for name, text, pause_seconds in EXCHANGE:
        for sentence in voices[name].synthesize(text):
            pieces += [quiet(0.1), 0.6 * sentence.audio_float_array]
        pieces.append(quiet(pause_seconds))
    sound = np.concatenate(pieces, dtype=np.float32)

    frame = av.AudioFrame.from_ndarray(sound.reshape(1, -1), format="flt", layout="mono")
    frame.sample_rate = RATE
    with av.open(OUTPUT, "w") as container:
        stream = container.add_stream("libopus", rate=24_000, layout="mono", bit_rate=32_000)
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    print(f"Wrote {len(sound) / RATE:.1f} s to {OUTPUT}")


if __name__ == "__main__":
    main()
