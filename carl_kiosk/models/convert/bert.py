"""BERT and RoBERTa with a head on top. CTranslate2 has no such heads, so they are saved for numpy.

A head that classifies takes the encoder's `pooler_output`, and one that points at an answer takes
its `last_hidden_state`.
"""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

from carl_kiosk.models.convert.checkpoint import Checkpoint, save

#: For each architecture, the layer that pools the first token, if there is one, and the head.
_HEADS = {
    "BertForSequenceClassification": ("bert.pooler.dense", "classifier"),
    "RobertaForQuestionAnswering": (None, "qa_outputs"),
}


def convert(checkpoint: Checkpoint, target: Path) -> None:
    pooler, head = _HEADS[checkpoint.config["architectures"][0]]
    _save_encoder(checkpoint, target, f"{checkpoint.config['model_type']}.", pooler)
    np.savez(
        target / "classifier.npz",
        weight=checkpoint.tensor(f"{head}.weight"),
        bias=checkpoint.tensor(f"{head}.bias"),
    )


def convert_with_own_heads(checkpoint: Checkpoint, target: Path) -> None:
    """A bare encoder, whose heads are the adapter's."""
    _save_encoder(checkpoint, target, "", pooler=None)
    heads = {k: v for k, v in checkpoint.adapter.items() if k.endswith((".weight", ".bias"))}
    np.savez(target / "heads.npz", **heads)


def _save_encoder(checkpoint: Checkpoint, target: Path, prefix: str, pooler: str | None) -> None:
    config = checkpoint.config
    family = config["model_type"]
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    _embeddings(checkpoint, encoder, f"{prefix}embeddings")
    for index, layer in enumerate(encoder.layer):
        _layer(checkpoint, layer, f"{prefix}encoder.layer.{index}")

    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=pooler is not None)
    if pooler:
        checkpoint.linear(spec.pooler_dense, pooler)
    spec.config.unk_token = "<unk>" if family == "roberta" else "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.register_vocabulary(checkpoint.vocabulary())
    save(spec, target)


def _embeddings(checkpoint: Checkpoint, encoder: Any, at: str) -> None:
    encoder.scale_embeddings = False
    checkpoint.linear(encoder.embeddings[0], f"{at}.word_embeddings")
    checkpoint.linear(encoder.embeddings[1], f"{at}.token_type_embeddings")
    # RoBERTa counts positions from just after the id of its padding token.
    config = checkpoint.config
    first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    positions = checkpoint.tensor(f"{at}.position_embeddings.weight")
    encoder.position_encodings.encodings = positions[first:]
    checkpoint.norm(encoder.layernorm_embedding, f"{at}.LayerNorm")


def _layer(checkpoint: Checkpoint, layer: Any, at: str) -> None:
    own = layer.self_attention
    parts = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
    checkpoint.linear(own.linear[0], *parts)
    checkpoint.linear(own.linear[1], f"{at}.attention.output.dense")
    checkpoint.norm(own.layer_norm, f"{at}.attention.output.LayerNorm")
    checkpoint.linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
    checkpoint.linear(layer.ffn.linear_1, f"{at}.output.dense")
    checkpoint.norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")
