"""Whisper."""

from pathlib import Path
from typing import Any

from ctranslate2 import specs

from carl_kiosk.models.convert.checkpoint import Checkpoint, save


def convert(checkpoint: Checkpoint, target: Path) -> None:
    config = checkpoint.config
    spec = specs.WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for name in ("conv1", "conv2"):
        convolution = getattr(spec.encoder, name)
        convolution.weight = checkpoint.tensor(f"model.encoder.{name}.weight")
        convolution.bias = checkpoint.tensor(f"model.encoder.{name}.bias")
    checkpoint.linear(spec.decoder.embeddings, "model.decoder.embed_tokens")
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
    spec.decoder.projection.weight_scale = spec.decoder.embeddings.weight_scale
    _stack(checkpoint, spec.encoder, "model.encoder")
    _stack(checkpoint, spec.decoder, "model.decoder")

    generation = checkpoint.settings("generation_config.json")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(checkpoint.vocabulary())
    save(spec, target)


def _stack(checkpoint: Checkpoint, stack: Any, name: str) -> None:
    stack.position_encodings.encodings = checkpoint.tensor(f"{name}.embed_positions.weight")
    checkpoint.norm(stack.layer_norm, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        at = f"{name}.layers.{index}"
        own = layer.self_attention
        checkpoint.linear(own.linear[0], *(f"{at}.self_attn.{part}_proj" for part in "qkv"))
        checkpoint.linear(own.linear[1], f"{at}.self_attn.out_proj")
        checkpoint.norm(own.layer_norm, f"{at}.self_attn_layer_norm")
        if cross := getattr(layer, "attention", None):
            checkpoint.linear(cross.linear[0], f"{at}.encoder_attn.q_proj")
            checkpoint.linear(cross.linear[1], *(f"{at}.encoder_attn.{part}_proj" for part in "kv"))
            checkpoint.linear(cross.linear[2], f"{at}.encoder_attn.out_proj")
            checkpoint.norm(cross.layer_norm, f"{at}.encoder_attn_layer_norm")
        checkpoint.linear(layer.ffn.linear_0, f"{at}.fc1")
        checkpoint.linear(layer.ffn.linear_1, f"{at}.fc2")
        checkpoint.norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
