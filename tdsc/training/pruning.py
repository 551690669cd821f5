"""Turns a published BERT or RoBERTa into the first weights of a compact encoder.

Each feed-forward layer keeps the units that the others can least stand in for, and these are
refitted by least squares to give the whole layer's output (optimal brain surgeon, Hassibi and
Stork 1993).
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from tdsc.config.models import CompactEncoderConfig
from tdsc.features.batches import Batch
from tdsc.models.published_weights import (
    published_weights,
    require_bert_or_roberta,
    transformer_weights,
)
from tdsc.models.quantised import Int4Embedding
from tdsc.models.transformer import Transformer
from tdsc.training.checkpoint import Weights

DAMPING = 0.01
"""The share of the moments' mean diagonal that is added to it, so that they can be inverted."""


@torch.no_grad()
def pruned_weights(
    encoder: str,
    architecture: dict[str, Any],
    config: CompactEncoderConfig,
    sample: Iterable[Batch],
) -> Weights:
    """Shrink a published encoder's weights: prune feed-forward units, and round embeddings to int4.

    `sample` has the batches on which the units' activations are measured. The last layer keeps all
    of its units.
    """
    require_bert_or_roberta(encoder, architecture)
    weights = transformer_weights(published_weights(encoder), architecture)
    weights = _with_pieces_in_four_bits(weights)
    units = architecture["intermediate_size"]
    if units <= config.feed_forward_size:
        return weights
    unpruned = config.model_copy(update={"feed_forward_size": units})
    whole = Transformer.compact(architecture, unpruned).eval()
    whole.load_state_dict(weights)
    for depth, moments in enumerate(_unit_moments(whole, sample, units)):
        widen, narrow = f"layers.{depth}.widen", f"layers.{depth}.narrow"
        outputs = torch.cat([weights[f"{narrow}.weight"], weights[f"{narrow}.bias"][:, None]], 1)
        kept, refitted = keep_units(outputs, moments, config.feed_forward_size)
        weights[f"{narrow}.weight"], weights[f"{narrow}.bias"] = refitted[:, :-1], refitted[:, -1]
        for name in (f"{widen}.weight", f"{widen}.bias"):
            weights[name] = weights[name][kept]
    return weights


def keep_units(outputs: Tensor, moments: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Prune a feed-forward layer to `count` units, and return their indices and refitted weights.

    `outputs` has a column of output weights for each unit. Its last column is the bias, which
    always stays. `moments` are the second moments of the units' activations. The units whose loss
    does the least harm are cut a twelfth at a time, and the rest are refitted after each cut.
    """
    moments = moments + DAMPING * moments.diagonal()[:-1].mean() * torch.eye(len(moments))
    kept = torch.arange(len(moments))
    cut_at_once = max(len(moments) // 12, 1)
    while True:
        inverse = torch.cholesky_inverse(torch.linalg.cholesky(moments[kept][:, kept]))
        refitted = outputs @ moments[:, kept] @ inverse
        spare = len(kept) - 1 - count
        if not spare:
            return kept[:-1], refitted
        harm = (refitted.square().sum(dim=0) / inverse.diagonal())[:-1]
        staying = harm.argsort(stable=True)[min(spare, cut_at_once) :].sort().values
        kept = torch.cat([kept[staying], kept[-1:]])


def _unit_moments(whole: Transformer, sample: Iterable[Batch], units: int) -> list[Tensor]:
    """Run the unpruned encoder on a sample, and return its feed-forward units' second moments.

    There is a matrix for each layer but the last. It has the sum, over all word pieces, of the
    product of each two units' activations. A constant 1 counts as one more unit, for the bias.
    """
    narrows = [layer.get_submodule("narrow") for layer in whole.layers[:-1]]
    moments = {narrow: torch.zeros(units + 1, units + 1) for narrow in narrows}

    def add_to_moments(narrow: Any, inputs: tuple[Tensor]) -> None:
        values = pad(inputs[0], (0, 1), value=1)
        moments[narrow].addmm_(values.T, values)

    for narrow in moments:
        narrow.register_forward_pre_hook(add_to_moments)
    for batch in sample:
        whole(batch)
    return list(moments.values())


def _with_pieces_in_four_bits(weights: Weights) -> Weights:
    """Return the weights with the vectors of the word pieces rounded to four bits.

    Their mean is first moved into the position vectors, which leaves the four bits to what differs.
    """
    pieces = weights.pop("pieces.weight")
    weights["positions"] = weights["positions"] + pieces.mean(dim=0)
    return weights | Int4Embedding.of(pieces - pieces.mean(dim=0)).state_dict(prefix="pieces.")
