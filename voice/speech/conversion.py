"""Convert a Transformers Whisper checkpoint to CTranslate2 int8, with NumPy alone."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from tokenizers import Tokenizer

Weights = dict[str, NDArray[np.float32]]
_TIMESTAMP_STEP = 0.02


def convert(checkpoint: Path, tokenizer: Path, out: Path, adapter: Path | None = None) -> None:
    config = json.loads((checkpoint / "config.json").read_bytes())
    if config.get("model_type") != "whisper":
        raise ValueError("it isn't a Whisper model")
    generation = checkpoint / "generation_config.json"
    decoding = config | (json.loads(generation.read_bytes()) if generation.exists() else {})
    weights = _read_weights(checkpoint)
    if adapter:
        _merge(weights, _tensors([adapter]))

    spec = WhisperSpec(
        *(config[f"{side}_{size}"] for side in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    )
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_linear(spec.encoder.conv1, weights, "encoder.conv1")
    _fill_linear(spec.encoder.conv2, weights, "encoder.conv2")
    _fill_stack(spec.decoder, weights, "decoder")
    spec.decoder.embeddings.weight = weights["decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = weights.get("proj_out.weight", spec.decoder.embeddings.weight)

    ids = Tokenizer.from_file(str(tokenizer)).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    # Older tokenizers leave out the timestamp tokens that end the model's vocabulary.
    tokens += [f"<|{step * _TIMESTAMP_STEP:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = decoding.get("suppress_tokens") or []
    spec.config.suppress_ids_begin = decoding.get("begin_suppress_tokens") or []
    spec.config.lang_ids = list(range(ids["<|startoftranscript|>"] + 1, ids["<|translate|>"]))
    spec.config.alignment_heads = decoding.get("alignment_heads") or spec.config.alignment_heads
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(out))
    (out / "preprocessor_config.json").write_text(json.dumps({"feature_size": config["num_mel_bins"]}))


def _read_weights(checkpoint: Path) -> Weights:
    files = sorted(checkpoint.glob("model.safetensors")) or sorted(checkpoint.glob("model-*.safetensors"))
    if not files:
        raise ValueError("it has neither model.safetensors nor CTranslate2's model.bin")
    return _tensors(files)


def _merge(weights: Weights, adapter: Weights) -> None:
    """Each change is the product of two thin matrices. Once it is added in, it costs no time."""
    for name in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
        weights[f"{name}.weight"] = weights[f"{name}.weight"] + adapter[f"{name}.up"] @ adapter[f"{name}.down"]


def _tensors(files: list[Path]) -> Weights:
    tensors = (entry for file in files for entry in safetensors.deserialize(file.read_bytes()))
    return {name.removeprefix("model."): _as_float32(tensor) for name, tensor in tensors}


def _as_float32(tensor: dict[str, Any]) -> NDArray[np.float32]:
    if tensor["dtype"] == "BF16":  # NumPy has no such type, but it is the top half of a float32.
        flat = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
    else:
        flat = np.frombuffer(tensor["data"], {"F32": "<f4", "F16": "<f2"}[tensor["dtype"]])
    return flat.astype(np.float32, copy=False).reshape(tensor["shape"])


def _fill_stack(stack: Any, weights: Weights, side: str) -> None:
    stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
    _fill_norm(stack.layer_norm, weights, f"{side}.layer_norm")
    for number, layer in enumerate(stack.layer):
        prefix = f"{side}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{prefix}.self_attn", ["qkv"])
        if side == "decoder":
            _fill_attention(layer.attention, weights, f"{prefix}.encoder_attn", ["q", "kv"])
        _fill_linear(layer.ffn.linear_0, weights, f"{prefix}.fc1")
        _fill_linear(layer.ffn.linear_1, weights, f"{prefix}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{prefix}.final_layer_norm")


def _fill_attention(attention: Any, weights: Weights, prefix: str, fused: list[str]) -> None:
    """`fused` says which of the query, key and value projections CTranslate2 keeps as one matrix."""
    for linear, parts in zip(attention.linear, [*fused, ["out"]], strict=True):
        _fill_linear(linear, weights, *(f"{prefix}.{part}_proj" for part in parts))
    _fill_norm(attention.layer_norm, weights, f"{prefix}_layer_norm")


def _fill_linear(linear: Any, weights: Weights, *names: str) -> None:
    matrices = [weights[f"{name}.weight"] for name in names]
    linear.weight = np.concatenate(matrices)
    # Whisper's key projections have no bias.
    linear.bias = np.concatenate(
        [weights.get(f"{name}.bias", np.zeros(len(m), np.float32)) for name, m in zip(names, matrices, strict=True)]
    )


def _fill_norm(norm: Any, weights: Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
