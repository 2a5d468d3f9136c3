"""A publisher's files, poured into the layers of a CTranslate2 specification."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_DTYPES = {"F32": "<f4", "F16": "<f2"}
_MAX_HEADER_BYTES = 10_000_000


class Checkpoint:
    """Each tensor is read when asked for and quantised at once.

    The safetensors library maps the whole file instead, and those pages count as memory in use.
    """

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        """The adapter holds Carl's own weights: `b @ a` to add to a tensor, and any heads."""
        self._folder = folder
        self.adapter = {} if adapter is None else dict(np.load(adapter))
        self._weights = folder / "model.safetensors"
        with self._weights.open("rb") as file:
            header_bytes = int.from_bytes(file.read(8), "little")
            if header_bytes > _MAX_HEADER_BYTES:
                raise ValueError("not a safetensors file")
            self._header = json.loads(file.read(header_bytes))
            self._data_offset = file.tell()
        self.config = self.settings("config.json")

    def settings(self, filename: str) -> Any:
        return json.loads((self._folder / filename).read_bytes())

    def vocabulary(self) -> list[str]:
        """A token for each row of the embeddings, some of which the tokenizer never uses."""
        tokenizer = self.settings("tokenizer.json")
        vocab = tokenizer["model"]["vocab"]
        if isinstance(vocab, list):
            vocab = {token: index for index, (token, _score) in enumerate(vocab)}
        tokens = {index: token for token, index in vocab.items()}
        tokens |= {added["id"]: added["content"] for added in tokenizer["added_tokens"]}
        return [tokens.get(i, f"<unused_{i}>") for i in range(self.config["vocab_size"])]

    def rows(self, name: str, part: slice = slice(None)) -> NDArray[np.float32]:
        """Some rows of a tensor, as it was published."""
        entry = self._header[name]
        (count, *shape), dtype = entry["shape"], np.dtype(_DTYPES[entry["dtype"]])
        rows, size = range(count)[part], math.prod(shape)
        offset = self._data_offset + entry["data_offsets"][0] + rows.start * size * dtype.itemsize
        values = np.fromfile(self._weights, dtype, len(rows) * size, offset=offset)
        return values.reshape(len(rows), *shape).astype(np.float32, copy=False)

    def tensor(self, name: str) -> NDArray[np.float32]:
        tensor = self.rows(name)
        if f"{name}.a" in self.adapter:
            b, a = (self.adapter[f"{name}.{part}"].astype(np.float32) for part in "ba")
            tensor += b @ a
        return tensor

    def linear(self, layer: Any, *names: str) -> None:
        """Fill a dense or embedding layer. Several names are stacked, to be one multiplication."""
        weights, scales = zip(*(int8(self.tensor(f"{n}.weight")) for n in names), strict=True)
        layer.weight = np.concatenate(weights)
        layer.weight_scale = np.concatenate(scales)
        if any(f"{name}.bias" in self._header for name in names):
            layer.bias = np.concatenate([self._bias(name) for name in names])

    def norm(self, layer: Any, name: str) -> None:
        layer.gamma = self.tensor(f"{name}.weight")
        if f"{name}.bias" in self._header:
            layer.beta = self.tensor(f"{name}.bias")

    def _bias(self, name: str) -> NDArray[np.float32]:
        if f"{name}.bias" in self._header:
            return self.tensor(f"{name}.bias")
        return np.zeros(self._header[f"{name}.weight"]["shape"][0], np.float32)


def save(spec: Any, target: Path) -> None:
    spec.validate()
    spec.optimize()  # Stores a tensor that two layers share only once.
    spec.save(str(target))


def int8(weight: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Scale each row to fill a byte. Overwrites `weight`, which may be 160 MB."""
    peak = np.maximum(weight.max(axis=1), -weight.min(axis=1))
    scale = (127 / np.where(peak > 1e-30, peak, 127)).astype(np.float32)
    weight *= scale[:, np.newaxis]
    return np.rint(weight, out=weight).astype(np.int8), scale
