"""Loads a published encoder's weights, and renames a BERT's or RoBERTa's for `Transformer`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from tdsc.errors import InputError
from tdsc.features.word_pieces import encoder_error
from tdsc.models.transformer import Transformer

_PUBLISHED_NAMES = {
    "merge": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "output_norm": "output.LayerNorm",
}
"""For each part of a `TransformerLayer`, its name in the Hugging Face library."""


def published_weights(encoder: str) -> dict[str, Tensor]:
    """Load an encoder's weights from the Hub or a folder. Only its pooler may be missing."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model, report = transformers.AutoModel.from_pretrained(
            encoder, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
    except (OSError, ValueError) as error:
        raise encoder_error(encoder, error) from error
    missing = set(report["missing_keys"])
    missing_but_needed = sorted(name for name in missing if not name.startswith("pooler."))
    if missing_but_needed:
        raise encoder_error(encoder, ValueError(f"its weights lack {missing_but_needed[0]}"))
    return {name: tensor for name, tensor in model.state_dict().items() if name not in missing}


def require_bert_or_roberta(encoder: str, architecture: dict[str, Any]) -> None:
    """Fail unless the encoder is of a type that tdsc's own `Transformer` can run."""
    if architecture["model_type"] not in ("bert", "roberta", "xlm-roberta"):
        raise InputError(
            f"{encoder}: this is not a BERT or a RoBERTa, which this model needs. "
            "Choose another model.encoder, or set model.name=blind-encoder to use this one."
        )


def published_transformer(file: Path, architecture: dict[str, Any]) -> Transformer:
    """Build a frozen transformer from a published file, with as many layers as `architecture` says.

    The file is mapped into memory, not read. So a layer or a word piece that is never used costs
    nothing, and the processes on a machine share the rest.
    """
    weights = transformer_weights(safetensors.torch.load_file(file), architecture)
    pieces = nn.Embedding.from_pretrained(weights["pieces.weight"])
    transformer = Transformer(architecture, pieces, architecture["intermediate_size"])
    transformer.load_state_dict(weights, assign=True)
    return transformer.requires_grad_(False)


def transformer_weights(
    saved: Mapping[str, Tensor], architecture: dict[str, Any]
) -> dict[str, Tensor]:
    """Return a published BERT's or RoBERTa's weights as `Transformer` names and lays them out.

    They may have been saved with or without a task's head.
    """
    published = {_standard_name(name): tensor.float() for name, tensor in saved.items()}
    weights = {
        "pieces.weight": published["embeddings.word_embeddings.weight"],
        "positions": _position_vectors(published, architecture),
    }
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = published[f"embeddings.LayerNorm.{part}"]
        for depth in range(architecture["num_hidden_layers"]):
            layer = f"encoder.layer.{depth}"
            projections = [
                published[f"{layer}.attention.self.{role}.{part}"]
                for role in ("query", "key", "value")
            ]
            weights[f"layers.{depth}.query_key_value.{part}"] = torch.cat(projections)
            for ours, theirs in _PUBLISHED_NAMES.items():
                weights[f"layers.{depth}.{ours}.{part}"] = published[f"{layer}.{theirs}.{part}"]
    return weights


def _position_vectors(published: Mapping[str, Tensor], architecture: dict[str, Any]) -> Tensor:
    """Return the vector of each position from 0, with that of the first segment added in.

    RoBERTa numbers its positions from the one after its padding id, so they are shifted.
    """
    positions = published["embeddings.position_embeddings.weight"]
    segments = published["embeddings.token_type_embeddings.weight"]
    unused = 0 if architecture["model_type"] == "bert" else architecture["pad_token_id"] + 1
    return positions.roll(-unused, dims=0) + segments[0]


def _standard_name(name: str) -> str:
    """Return a weight's name without a task model's prefix, and with today's layer norm names."""
    name = re.sub(r"^(?:bert|roberta)\.", "", name)
    return name.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")
