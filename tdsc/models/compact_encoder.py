"""The default model: a small BERT or RoBERTa over a post whose names are hidden, read once.

    x = LN(piece + position)
    x = LN(x + Attention(x));  x = LN(x + W₂ GELU(W₁ x))       in each layer
    softmax(W [mean of the mention's states; the first state] + b)

Posts lie end to end with no padding, and the last layer works out only the states that are used.
It trains in floats. A bundle has it with `Int8Linear` layers.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

from tdsc.config.training import CompactEncoderConfig
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.models.quantised import Int4Embedding, input_sizes, quantise
from tdsc.records import LABELS

Attend = Callable[[Tensor], Tensor]
"""From the query, key and value of N pieces, [N, 3, heads, ·], to what they attend to, [N, H]."""


def attend_by_length(lengths: Tensor, projected: Tensor) -> Tensor:
    """Posts of one length go together: on a CPU, padding reorders sums and changes their bits."""
    lengths, counts = lengths.unique_consecutive(return_counts=True)
    attended = []
    for group, count in zip(
        projected.split((lengths * counts).tolist()), counts.tolist(), strict=True
    ):
        query, key, value = group.unflatten(0, (count, -1)).permute(2, 0, 3, 1, 4)
        if torch.is_grad_enabled():  # the fused kind's backward pass is slow on a CPU
            mixed = (query @ key.mT / key.shape[-1] ** 0.5).softmax(dim=-1) @ value
        else:
            mixed = scaled_dot_product_attention(query, key, value)
        attended.append(mixed.transpose(1, 2).reshape(len(group), -1))
    return torch.cat(attended)


def attend_padded(is_piece: Tensor, places: tuple[Tensor, Tensor], projected: Tensor) -> Tensor:
    """All posts in one call, as a GPU would idle between small ones."""
    padded = projected.new_zeros(*is_piece.shape, *projected.shape[1:]).index_put_(
        places, projected
    )
    query, key, value = padded.permute(2, 0, 3, 1, 4)  # each [B, heads, P, ·]
    mixed = scaled_dot_product_attention(query, key, value, is_piece[:, None, None])
    return mixed.transpose(1, 2)[places].flatten(1)


class Layer(nn.Module):
    def __init__(self, architecture: dict[str, Any], inner: int, dropout: float) -> None:
        super().__init__()
        size, epsilon = architecture["hidden_size"], architecture["layer_norm_eps"]
        self.heads, self.dropout = architecture["num_attention_heads"], dropout
        linear = partial(nn.utils.skip_init, nn.Linear)  # its weights are always loaded
        self.query_key_value, self.merge = linear(size, 3 * size), linear(size, size)
        self.widen, self.narrow = linear(size, inner), linear(inner, size)
        self.attention_norm = nn.LayerNorm(size, epsilon)
        self.output_norm = nn.LayerNorm(size, epsilon)

    def forward(self, states: Tensor, attend: Attend, wanted: Tensor | None = None) -> Tensor:
        """From N pieces, [N, H], to all of them or the `wanted`."""
        attended = attend(self.query_key_value(states).unflatten(1, (3, self.heads, -1)))
        if wanted is not None:
            states, attended = states[wanted], attended[wanted]
        states = self.attention_norm(states + self._dropped(self.merge(attended)))
        return self.output_norm(states + self._dropped(self.narrow(gelu(self.widen(states)))))

    def _dropped(self, values: Tensor) -> Tensor:
        return dropout(values, self.dropout, self.training)


class Transformer(nn.Module):
    """`pieces` embeds the pieces, and `inner_size` is the most units of a feed-forward layer."""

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
        whole, depth = architecture["intermediate_size"], architecture["num_hidden_layers"]
        inner_sizes = [min(inner_size, whole)] * (depth - 1) + [whole]
        self.layers = nn.ModuleList(Layer(architecture, inner, dropout) for inner in inner_sizes)

    @classmethod
    def compact(cls, architecture: dict[str, Any], config: CompactEncoderConfig) -> Self:
        pieces = Int4Embedding(architecture["vocab_size"], architecture["hidden_size"])
        made = cls(architecture, pieces, config.feed_forward_size, config.dropout)
        made.layers[: config.frozen_layers].requires_grad_(False)
        return made

    def start_from(self, published: dict[str, Tensor] | None) -> None:
        self.load_state_dict(published or {})

    def forward(self, batch: Batch, wanted: Tensor | None = None) -> Tensor:
        """The last states of the batch's pieces, end to end: all of them, or the `wanted`."""
        ids, _, is_piece = batch.pieces.unbind(dim=-1)
        rows, positions = is_piece.nonzero().T
        states = self.norm(self.pieces(ids[rows, positions]) + self.positions[positions])
        attend: Attend = partial(attend_by_length, is_piece.sum(dim=1))
        if states.is_cuda:
            attend = partial(attend_padded, is_piece.bool(), (rows, positions))
        for layer in self.layers:
            states = layer(states, attend, wanted if layer is self.layers[-1] else None)
        return states


class MentionReader(nn.Module):
    """A transformer, and the layer that turns its states into each mention's logits."""

    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer
        self.head = nn.Linear(2 * transformer.positions.shape[1], len(LABELS))

    def quantise(self, sample: Iterable[Batch]) -> None:
        """Round the transformer to integers. `sample` shows it the sizes that its inputs take."""
        quantise(self.transformer, input_sizes(self.transformer, lambda: list(map(self, sample))))

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]."""
        rows, first_token, past_token = batch.mentions.unbind(dim=1)
        last_token = (past_token - 1).clamp(min=0)
        first = batch.pieces_of_tokens[rows, torch.minimum(first_token, last_token), 0]
        past = batch.pieces_of_tokens[rows, last_token, 1]
        positions = torch.arange(batch.pieces.shape[1], device=rows.device)
        owners, places = ((first[:, None] <= positions) & (positions < past[:, None])).nonzero().T
        lengths = batch.pieces[..., 2].sum(dim=1)
        starts = lengths.cumsum(dim=0) - lengths
        states = self.transformer(batch, torch.cat([starts, starts[rows[owners]] + places]))
        posts, pieces = states.split([len(starts), len(places)])
        sums = pieces.new_zeros(len(rows), pieces.shape[1]).index_add(0, owners, pieces)
        mentions = sums / (past - first).clamp(min=1)[:, None]
        return self.head(torch.cat([mentions, posts[rows]], dim=1))


class CompactEncoder(MentionReader):
    def __init__(self, config: CompactEncoderConfig, featuriser: Featuriser) -> None:
        assert featuriser.tokeniser
        super().__init__(Transformer.compact(featuriser.tokeniser.architecture, config))
