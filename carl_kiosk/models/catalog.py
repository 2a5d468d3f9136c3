"""The models that Carl runs, each pinned by its revision and the checksums of its files.

To pin one, take the commit from the first command, and measure each file that the second fetches
with `wc -c` and `sha256sum`:

    curl -sI https://huggingface.co/REPO/resolve/main/FILE | grep -i x-repo-commit
    curl -fLO https://huggingface.co/REPO/resolve/COMMIT/FILE
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from carl_kiosk.config.paths import ASSETS
from carl_kiosk.core.errors import Mistake


@dataclass(frozen=True)
class File:
    name: str
    size_bytes: int
    sha256: str


@dataclass(frozen=True)
class Model:
    #: The publisher's repository on huggingface.co.
    repo: str
    #: A commit in it.
    revision: str
    #: Those that conversion reads.
    files: tuple[File, ...]
    kind: Literal["whisper", "bert", "deberta", "onnx", "gate", "t5", "piper"]
    #: Carl's own weights in `assets/adapters/`, which conversion merges in.
    adapter: str | None = None

    @property
    def name(self) -> str:
        base = self.repo.rpartition("/")[2]
        return f"{self.adapter}-{base}" if self.adapter else base

    @property
    def adapter_path(self) -> Path | None:
        return ASSETS / "adapters" / f"{self.adapter}.npz" if self.adapter else None


_WHISPER_TOKENIZER = File(
    "tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
)
_WHISPERS = {
    "tiny": Model(
        "openai/whisper-tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        (
            File(
                "generation_config.json",
                3_747,
                "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
            ),
            File(
                "config.json",
                1_983,
                "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98",
            ),
            _WHISPER_TOKENIZER,
            File(
                "model.safetensors",
                151_061_672,
                "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
            ),
        ),
        "whisper",
    ),
    "base": Model(
        "openai/whisper-base",
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        (
            File(
                "generation_config.json",
                3_807,
                "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
            ),
            File(
                "config.json",
                1_983,
                "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1",
            ),
            _WHISPER_TOKENIZER,
            File(
                "model.safetensors",
                290_403_936,
                "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
            ),
        ),
        "whisper",
    ),
    "small": Model(
        "openai/whisper-small",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        (
            File(
                "generation_config.json",
                3_868,
                "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
            ),
            File(
                "config.json",
                1_967,
                "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4",
            ),
            _WHISPER_TOKENIZER,
            File(
                "model.safetensors",
                966_995_080,
                "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
            ),
        ),
        "whisper",
    ),
}
#: For the second hearing. It hears English better than `base` does, and errs in other places.
ENGLISH_WHISPER = Model(
    "openai/whisper-base.en",
    "911407f4214e0e1d82085af863093ec0b66f9cd6",
    (
        File(
            "generation_config.json",
            1_531,
            "c5750f05d94777579e00ce26ef65e5d87c108439f90e3ac519df2587b9d5d41f",
        ),
        File(
            "config.json",
            1_937,
            "160c1df40a60d4ef5a6014d536fd845c33aabfd1f318458ac7f87cfe91ebbe76",
        ),
        File(
            "tokenizer.json",
            2_405_679,
            "5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0",
        ),
        File(
            "model.safetensors",
            290_401_888,
            "d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5",
        ),
    ),
    "whisper",
)
RERANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    (
        File(
            "config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"
        ),
        File(
            "tokenizer.json",
            711_396,
            "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        ),
        File(
            "model.safetensors",
            90_870_598,
            "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        ),
    ),
    "bert",
)
READER = Model(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    (
        File(
            "config.json", 835, "7ce4cd7a367750fda5a31ac623632463a07f853fc65b1079c27ff4e8bb52ad67"
        ),
        File(
            "tokenizer.json",
            1_355_881,
            "33465117406b9007673e8ba283f7f1383d9b5094df947481af60eec94ed7d7bd",
        ),
        File(
            "model.safetensors",
            326_133_904,
            "39955cbf5f636762a2ef642b718c8c6e172d153c94a13de40b37efd00822cd80",
        ),
    ),
    "bert",
)
ENTAILER = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    (
        File(
            "config.json", 1_090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57"
        ),
        File(
            "tokenizer.json",
            8_656_646,
            "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        ),
        File(
            "model.safetensors",
            368_877_646,
            "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
        ),
    ),
    "deberta",
    adapter="verifier",
)
EMBEDDER = Model(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (
        File(
            "tokenizer.json",
            711_661,
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
        File(
            "onnx/model_quantized.onnx",
            22_972_370,
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
        ),
    ),
    "onnx",
)
GATE = Model(
    "sentence-transformers/all-MiniLM-L12-v2",
    "a50ef00143b4d5391434df20ae11632588ac25be",
    (
        File(
            "config.json", 615, "bc451f333af67312ba0de5018ef1c9ba663cb18549443e568f0bd35262dc1c48"
        ),
        File(
            "tokenizer.json",
            466_247,
            "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        ),
        File(
            "model.safetensors",
            133_466_304,
            "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
        ),
    ),
    "gate",
    adapter="gate",
)
REWRITER = Model(
    "google/flan-t5-small",
    "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
    (
        File(
            "config.json", 1_401, "439aa0fecf5a5546a1def68b1fc45e538e2c94528ce805378daf091e2bf6e4de"
        ),
        File(
            "tokenizer.json",
            2_424_064,
            "fe2ebbbbde2985be723e0ce18217853e4020c5e9d35bd07be2c27ab9d3ead57a",
        ),
        File(
            "model.safetensors",
            307_867_048,
            "495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749",
        ),
    ),
    "t5",
    adapter="rewriter",
)
WRITER = replace(REWRITER, adapter="writer")
#: Trained from nothing on recordings in the public domain, as many of Piper's voices are not.
VOICE = Model(
    "rhasspy/piper-voices",
    "787e2bde51f316fdd6727dbe37b765f37c766413",
    (
        File(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
            4_972,
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
        File(
            "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
            63_531_379,
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        ),
    ),
    "piper",
)


def whisper(size: str) -> Model:
    if size not in _WHISPERS:
        raise Mistake(f"Whisper's sizes are {', '.join(_WHISPERS)}, not {size!r}.")
    return _WHISPERS[size]


def every_model() -> list[Model]:
    """Under any settings. Set-up removes all others from the cache."""
    for_text = GATE, REWRITER, WRITER, RERANKER, READER, ENTAILER, EMBEDDER
    return [*_WHISPERS.values(), ENGLISH_WHISPER, *for_text, VOICE]
