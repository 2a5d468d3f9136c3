"""T5 of version 1.1, which has gated activations and an output layer of its own."""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs

from carl_kiosk.models.convert.checkpoint import Checkpoint, save


def convert(checkpoint: Checkpoint, target: Path) -> None:
    config = checkpoint.config
    spec = specs.TransformerSpec.from_config(
        (config["num_layers"], config["num_decoder_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=specs.Activation.GELUTanh,
        ffn_glu=True,
        relative_attention_bias=True,
        rms_norm=True,
    )
    checkpoint.linear(spec.encoder.embeddings[0], "shared")
    checkpoint.linear(spec.decoder.embeddings, "shared")
    checkpoint.linear(spec.decoder.projection, "lm_head")
    _stack(checkpoint, spec.encoder, "encoder")
    _stack(checkpoint, spec.decoder, "decoder")
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
    spec.config.layer_norm_epsilon = config["layer_norm_epsilon"]
    spec.register_source_vocabulary(checkpoint.vocabulary())
    spec.register_target_vocabulary(checkpoint.vocabulary())
    save(spec, target)


def _stack(checkpoint: Checkpoint, stack: Any, name: str) -> None:
    stack.scale_embeddings = False
    checkpoint.norm(stack.layer_norm, f"{name}.final_layer_norm")
    # Every layer uses the first one's biases for position.
    bias = checkpoint.tensor(f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight")
    for index, layer in enumerate(stack.layer):
        parts = (f"{name}.block.{index}.layer.{part}" for part in range(3))
        own, at = layer.self_attention, next(parts)
        own.queries_scale = 1.0
        own.relative_attention_bias = bias
        own.relative_attention_max_distance = np.int32(
            checkpoint.config["relative_attention_max_distance"]
        )
        checkpoint.linear(own.linear[0], *(f"{at}.SelfAttention.{part}" for part in "qkv"))
        checkpoint.linear(own.linear[1], f"{at}.SelfAttention.o")
        checkpoint.norm(own.layer_norm, f"{at}.layer_norm")
        if cross := getattr(layer, "attention", None):
            cross.queries_scale, at = 1.0, next(parts)
            checkpoint.linear(cross.linear[0], f"{at}.EncDecAttention.q")
            checkpoint.linear(cross.linear[1], *(f"{at}.EncDecAttention.{part}" for part in "kv"))
            checkpoint.linear(cross.linear[2], f"{at}.EncDecAttention.o")
            checkpoint.norm(cross.layer_norm, f"{at}.layer_norm")
        at = next(parts)
        checkpoint.linear(layer.ffn.linear_0, f"{at}.DenseReluDense.wi_0")
        checkpoint.linear(layer.ffn.linear_0_noact, f"{at}.DenseReluDense.wi_1")
        checkpoint.linear(layer.ffn.linear_1, f"{at}.DenseReluDense.wo")
        checkpoint.norm(layer.ffn.layer_norm, f"{at}.layer_norm")
