"""tdsc's own BERT or RoBERTa, on which the compact and the adapted encoder are built.

    x = LN(piece + position)
    x = LN(x + Attention(x));  x = LN(x + W₂ GELU(W₁ x))       in each layer

Posts lie end to end with no padding, and the last layer works out only the states that are used.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

from tdsc.config.models import CompactEncoderConfig
from tdsc.features.batches import Batch
from tdsc.models.quantised import Int4Embedding

Attend = Callable[[Tensor], Tensor]
"""From the query, key and value of N pieces, [N, 3, heads, ·], to what they attend to, [N, H]."""


def attend_by_length(lengths: Tensor, projected: Tensor) -> Tensor:
    """Run self-attention within each post, in one call for each run of posts of equal length.

    Nothing is padded, as on a CPU padding reorders sums and so changes their last bits.
    """
    group_lengths, post_counts = lengths.unique_consecutive(return_counts=True)
    groups = projected.split((group_lengths * post_counts).tolist())
    attended = []
    for group, posts in zip(groups, post_counts.tolist(), strict=True):
        query, key, value = group.unflatten(0, (posts, -1)).permute(2, 0, 3, 1, 4)
        if torch.is_grad_enabled():  # fused attention's backward pass is slow on a CPU
            mixed = (query @ key.mT / key.shape[-1] ** 0.5).softmax(dim=-1) @ value
        else:
            mixed = scaled_dot_product_attention(query, key, value)
        attended.append(mixed.transpose(1, 2).reshape(len(group), -1))
    return torch.cat(attended)


def attend_padded(is_piece: Tensor, places: tuple[Tensor, Tensor], projected: Tensor) -> Tensor:
    """Run self-attention within each post, in one padded call, as a GPU idles between small ones.

    `projected` has the queries, keys and values of all word pieces, end to end. `is_piece`, [B, P],
    tells pieces from padding in the padded batch, and `places` has each piece's row and column in
    it.
    """
    padded = projected.new_zeros(*is_piece.shape, *projected.shape[1:])
    padded.index_put_(places, projected)
    query, key, value = padded.permute(2, 0, 3, 1, 4)  # each [B, heads, P, ·]
    mixed = scaled_dot_product_attention(query, key, value, is_piece[:, None, None])
    return mixed.transpose(1, 2)[places].flatten(1)


class _LoadedLinear(nn.Linear):
    """A linear layer whose weights are always loaded, and so are not drawn at random first.

    torch's `skip_init` does the same, but imports sympy, which takes over half a second.
    """

    def reset_parameters(self) -> None:
        """Leave the weights unset."""


class TransformerLayer(nn.Module):
    """Self-attention, and then a feed-forward network with `inner_size` units."""

    def __init__(self, architecture: dict[str, Any], inner_size: int, dropout: float) -> None:
        super().__init__()
        size = architecture["hidden_size"]
        self.heads = architecture["num_attention_heads"]
        self.dropout = dropout
        self.query_key_value = _LoadedLinear(size, 3 * size)
        self.merge = _LoadedLinear(size, size)
        self.widen = _LoadedLinear(size, inner_size)
        self.narrow = _LoadedLinear(inner_size, size)
        self.attention_norm = nn.LayerNorm(size, architecture["layer_norm_eps"])
        self.output_norm = nn.LayerNorm(size, architecture["layer_norm_eps"])

    def forward(self, states: Tensor, attend: Attend, wanted: Tensor | None = None) -> Tensor:
        """Return the next states of N pieces, [N, H], or only of those at the `wanted` indices."""
        attended = attend(self.query_key_value(states).unflatten(1, (3, self.heads, -1)))
        if wanted is not None:
            states = states[wanted]
            attended = attended[wanted]
        states = self.attention_norm(states + self._apply_dropout(self.merge(attended)))
        fed_forward = self.narrow(gelu(self.widen(states)))
        return self.output_norm(states + self._apply_dropout(fed_forward))

    def _apply_dropout(self, values: Tensor) -> Tensor:
        return dropout(values, self.dropout, self.training)


class Transformer(nn.Module):
    """The embeddings and layers of an encoder, whose Hugging Face config is `architecture`.

    `pieces` is the embedding table of the word pieces. `inner_size` caps the width of the
    feed-forward network in every layer but the last.
    """

    def __init__(
        self, architecture: dict[str, Any], pieces: nn.Module, inner_size: int, dropout: float = 0
    ) -> None:
        super().__init__()
        size = architecture["hidden_size"]
        self.pieces = pieces
        self.positions = nn.Parameter(
            torch.zeros(architecture["max_position_embeddings"], size), requires_grad=False
        )
        self.norm = nn.LayerNorm(size, architecture["layer_norm_eps"]).requires_grad_(False)
        # The last layer meets few pieces, so its whole width costs little.
        full_size = architecture["intermediate_size"]
        lower_layers = architecture["num_hidden_layers"] - 1
        inner_sizes = [min(inner_size, full_size)] * lower_layers + [full_size]
        self.layers = nn.ModuleList(
            TransformerLayer(architecture, units, dropout) for units in inner_sizes
        )

    @classmethod
    def compact(cls, architecture: dict[str, Any], config: CompactEncoderConfig) -> Self:
        """Build a transformer with 4-bit embeddings, narrowed and frozen as the config says."""
        pieces = Int4Embedding(architecture["vocab_size"], architecture["hidden_size"])
        transformer = cls(architecture, pieces, config.feed_forward_size, config.dropout)
        transformer.layers[: config.frozen_layers].requires_grad_(False)
        return transformer

    def start_from(self, published: dict[str, Tensor] | None) -> None:
        """Load the published weights from which training starts."""
        self.load_state_dict(published or {})

    def forward(self, batch: Batch, wanted: Tensor | None = None) -> Tensor:
        """Return the last layer's state of each word piece, with the posts laid end to end.

        If `wanted` has indices into that sequence, only those states are worked out and returned.
        """
        ids, _, is_piece = batch.pieces.unbind(dim=-1)
        rows, positions = is_piece.nonzero().T
        states = self.norm(self.pieces(ids[rows, positions]) + self.positions[positions])
        attend: Attend = partial(attend_by_length, is_piece.sum(dim=1))
        if states.is_cuda:
            attend = partial(attend_padded, is_piece.bool(), (rows, positions))
        for layer in self.layers:
            states = layer(states, attend, wanted if layer is self.layers[-1] else None)
        return states
