"""The models that Carl runs, by their publishers' names."""

from dataclasses import dataclass
from typing import Literal

from carl_kiosk.config.settings import WHISPER_SIZES
from carl_kiosk.core.errors import Mistake

_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True)
class Model:
    #: The publisher's repository on huggingface.co.
    repo: str
    #: The files in it that conversion reads.
    files: tuple[str, ...]
    kind: Literal["whisper", "bert", "onnx"]

    @property
    def name(self) -> str:
        return self.repo.rpartition("/")[2]


RERANKER = Model("cross-encoder/ms-marco-MiniLM-L6-v2", _FILES, "bert")
READER = Model("deepset/tinyroberta-squad2", _FILES, "bert")
ENTAILER = Model("cross-encoder/nli-MiniLM2-L6-H768", _FILES, "bert")
EMBEDDER = Model("Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model_quantized.onnx"), "onnx")


def whisper(size: str) -> Model:
    if size not in WHISPER_SIZES:
        raise Mistake(f"Whisper's sizes are {', '.join(WHISPER_SIZES)}, not {size!r}.")
    return Model(f"openai/whisper-{size}", ("generation_config.json", *_FILES), "whisper")


def every_model() -> list[Model]:
    """Under any settings. Set-up clears the rest from the shelf."""
    return [*map(whisper, WHISPER_SIZES), RERANKER, READER, ENTAILER, EMBEDDER]
