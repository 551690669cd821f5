"""Renames the weights of a published BERT or RoBERTa for tdsc's own `Transformer`."""

import re
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from tdsc.errors import InputError

_PUBLISHED_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}


def require_bert_or_roberta(encoder: str, architecture: dict[str, Any]) -> None:
    if architecture["model_type"] not in ("bert", "roberta", "xlm-roberta"):
        raise InputError(f"{encoder}: not a BERT or a RoBERTa. Use model.name=blind-encoder.")


def transformer_weights(
    saved: Mapping[str, Tensor], architecture: dict[str, Any]
) -> dict[str, Tensor]:
    """Return the `saved` weights of an encoder, with or without a task's head, under our names."""
    published = {_usual_name(name): tensor.float() for name, tensor in saved.items()}
    pieces, positions, segments = (
        published[f"embeddings.{name}_embeddings.weight"]
        for name in ("word", "position", "token_type")
    )
    unused = 0 if architecture["model_type"] == "bert" else architecture["pad_token_id"] + 1
    weights = {"pieces.weight": pieces, "positions": positions.roll(-unused, dims=0) + segments[0]}
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = published[f"embeddings.LayerNorm.{part}"]
        for depth in range(architecture["num_hidden_layers"]):
            layer = f"encoder.layer.{depth}"
            weights[f"layers.{depth}.query_key_value.{part}"] = torch.cat(
                [published[f"{layer}.attention.self.{x}.{part}"] for x in ("query", "key", "value")]
            )
            for ours, theirs in _PUBLISHED_NAMES.items():
                weights[f"layers.{depth}.{ours}.{part}"] = published[f"{layer}.{theirs}.{part}"]
    return weights


def _usual_name(name: str) -> str:
    """Drop the prefix of a model with a head, and respell the first BERTs' layer norms."""
    name = re.sub(r"^(?:bert|roberta)\.", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")
