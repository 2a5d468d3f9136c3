"""DeBERTa v3 with a head that classifies, as an ONNX graph. CTranslate2 lacks its attention.

The vocabulary is half of the weights and is hardly read, so it stays in a file of its own.
"""

from base64 import b64decode
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from sentencepiece import sentencepiece_model_pb2

from carl_kiosk.models.convert.checkpoint import Checkpoint, int8
from carl_kiosk.models.entailer import MAX_TOKENS

#: Seven bits: without VNNI, x86 adds products in pairs that would overflow at eight.
_LARGEST_WEIGHT = 63
_WORDS_AT_ONCE = 8192

#: `distances` lists those that occur, and `pairs` gives the place of each two tokens' in that list.
_GRAPH = """
<ir_version: 10, opset_import: ["": 20, "com.microsoft": 1]>
deberta (float[N, {width}] words, int64[D] distances, int64[{heads}, N, N] pairs)
    => (float[1, 3] logits, float[N, {width}] states)
<int64[3] by_head = {{0, {heads}, -1}}, int64[2] by_token = {{0, -1}},
 int64[1] first = {{0}}, int64[1] last = {{-1}}>
{{ swapped = Transpose<perm = [0, 2, 1]>(pairs)
{steps} }}
"""
#: A pair of tokens is scored three ways: word to word, word to distance and distance to word.
_ATTENTION = """
@q1 = Reshape(@q0, by_head)  @q = Transpose<perm = [1, 0, 2]>(@q1)
@k1 = Reshape(@k0, by_head)  @k = Transpose<perm = [1, 0, 2]>(@k1)
@v1 = Reshape(@v0, by_head)  @v = Transpose<perm = [1, 0, 2]>(@v1)
@kt = Transpose<perm = [0, 2, 1]>(@k)  @word_word = MatMul(@q, @kt)
@dk = Gather<axis = 1>(@distance_keys, distances)
@qd = com.microsoft.FusedMatMul<transB = 1>(@q, @dk)
@word_distance = GatherElements<axis = 2>(@qd, pairs)
@dq = Gather<axis = 1>(@distance_queries, distances)
@kd = com.microsoft.FusedMatMul<transB = 1>(@k, @dq)
@kp = GatherElements<axis = 2>(@kd, swapped)  @distance_word = Transpose<perm = [0, 2, 1]>(@kp)
@scores = Sum(@word_word, @word_distance, @distance_word)  @shares = Softmax(@scores)
@mixed = MatMul(@shares, @v)  @merged = Transpose<perm = [1, 0, 2]>(@mixed)
@attended = Reshape(@merged, by_token)
"""


def convert(checkpoint: Checkpoint, target: Path) -> None:
    _save_words(checkpoint, target / "words.npy")
    _save_tokenizer(checkpoint, target / "spm.model")
    np.savez(target / "heads.npz", **checkpoint.adapter)
    config, graph = checkpoint.config, _Graph(checkpoint)
    state = graph.norm("words", "deberta.embeddings.LayerNorm")
    distances = _distance_embeddings(checkpoint)
    for index in range(config["num_hidden_layers"]):
        state = graph.layer(state, f"deberta.encoder.layer.{index}", distances)
    graph.steps.append(f"states = Identity({state})")
    pooled = graph.step("Gelu", graph.dense(graph.step("Gather", state, "first"), "pooler.dense"))
    graph.steps.append(f"logits = Identity({graph.dense(pooled, 'classifier')})")
    sizes = {"width": config["hidden_size"], "heads": config["num_attention_heads"]}
    model = onnx.parser.parse_model(_GRAPH.format(steps="\n".join(graph.steps), **sizes))
    model.graph.initializer.extend(graph.weights)
    # In a file of their own, the weights are not held twice while they load.
    onnx.save(model, target / "model.onnx", save_as_external_data=True, location="weights.bin")


def _save_words(checkpoint: Checkpoint, path: Path) -> None:
    """Each row is normalised as soon as it is looked up, so its scale need not be kept."""
    name, count = "deberta.embeddings.word_embeddings.weight", checkpoint.config["vocab_size"]
    parts = (slice(first, first + _WORDS_AT_ONCE) for first in range(0, count, _WORDS_AT_ONCE))
    np.save(path, np.concatenate([int8(checkpoint.rows(name, part))[0] for part in parts]))


def _save_tokenizer(checkpoint: Checkpoint, path: Path) -> None:
    """For SentencePiece, since the tokenizers library needs 100 MB for so large a vocabulary."""
    published: Any = checkpoint.settings("tokenizer.json")
    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]
    kinds = model.SentencePiece
    special = {token["content"]: kinds.CONTROL for token in published["added_tokens"]}
    special["[UNK]"] = kinds.UNKNOWN
    for piece, score in published["model"]["vocab"]:
        is_byte = piece.startswith("<0x")
        kind = kinds.BYTE if is_byte else special.get(piece, kinds.NORMAL)
        model.pieces.add(piece=piece, score=score, type=kind)
    model.trainer_spec.byte_fallback = True
    for step in published["normalizer"]["normalizers"]:
        if step["type"] == "Precompiled":
            model.normalizer_spec.precompiled_charsmap = b64decode(step["precompiled_charsmap"])
    path.write_bytes(model.SerializeToString())


def _distance_embeddings(checkpoint: Checkpoint) -> NDArray[np.float32]:
    table = checkpoint.tensor("deberta.encoder.rel_embeddings.weight")
    middle = len(table) // 2
    rows = table[middle - MAX_TOKENS + 1 : middle + MAX_TOKENS]
    rows = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
    weight, bias = _weight_and_bias(checkpoint, "deberta.encoder.LayerNorm")
    return np.asarray(rows * weight + bias, np.float32)


def _weight_and_bias(checkpoint: Checkpoint, at: str) -> tuple[Any, Any]:
    return checkpoint.tensor(f"{at}.weight"), checkpoint.tensor(f"{at}.bias")


class _Graph:
    """Steps in ONNX's text syntax. Each method gives the name of what its steps work out."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self.steps: list[str] = []
        self.weights: list[onnx.TensorProto] = []

    def layer(self, state: str, at: str, distances: NDArray[np.float32]) -> str:
        config, own = self._checkpoint.config, f"{at.replace('.', '_')}_"
        heads = config["num_attention_heads"]
        scales = {"query": (3 * config["hidden_size"] / heads) ** -0.5, "key": 1.0, "value": 1.0}
        for part, scale in scales.items():
            projected = self.dense(state, f"{at}.attention.self.{part}_proj", scale)
            self.steps.append(f"{own}{part[0]}0 = Identity({projected})")
        for part, name in (("query", "distance_queries"), ("key", "distance_keys")):
            weight, bias = _weight_and_bias(self._checkpoint, f"{at}.attention.self.{part}_proj")
            rows = (distances @ weight.T + bias) * np.float32(scales[part])
            self._weight(rows.reshape(len(rows), heads, -1).swapaxes(0, 1), f"{own}{name}")
        self.steps.append(_ATTENTION.replace("@", own))
        state = self._added(state, f"{own}attended", f"{at}.attention.output")
        wide = self.step("Gelu", self.dense(state, f"{at}.intermediate.dense"))
        return self._added(state, wide, f"{at}.output")

    def dense(self, state: str, at: str, scale: float = 1.0) -> str:
        weight, bias = _weight_and_bias(self._checkpoint, at)
        steps = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT
        weights = map(self._weight, (np.rint(weight.T / steps).astype(np.int8), steps * scale))
        # A few tokens' values dwarf the others', so each token is quantised on a scale of its own.
        peaks = self.step("ReduceMax", self.step("Abs", state), "last")
        product = self.step(
            "com.microsoft.DynamicQuantizeMatMul", self.step("Div", state, peaks), *weights
        )
        return self.step("Add", self.step("Mul", product, peaks), self._weight(bias * scale))

    def norm(self, state: str, at: str) -> str:
        epsilon = f"epsilon = {self._checkpoint.config['layer_norm_eps']:.9f}"
        weights = map(self._weight, _weight_and_bias(self._checkpoint, at))
        return self.step(f"LayerNormalization<{epsilon}>", state, *weights)

    def step(self, operator: str, *inputs: str) -> str:
        name = f"step{len(self.steps)}"
        self.steps.append(f"{name} = {operator}({', '.join(inputs)})")
        return name

    def _added(self, state: str, change: str, at: str) -> str:
        total = self.step("Add", state, self.dense(change, f"{at}.dense"))
        return self.norm(total, f"{at}.LayerNorm")

    def _weight(self, values: NDArray[Any], name: str = "") -> str:
        name = name or f"weight{len(self.weights)}"
        self.weights.append(onnx.numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name
