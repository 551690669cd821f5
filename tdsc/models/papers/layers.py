"""What several baselines share: masked attention, a BiLSTM, and the target as a text of its own."""

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch

LONGEST_TARGET = 8
"""Read alone, a target is cut to this many tokens. A fixed width spares a GPU a wait."""


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Return the softmax over the last axis within the mask. An empty mask gives all zeros."""
    return scores.masked_fill(~mask, -1e4).softmax(dim=-1) * mask


def attend(scores: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Average `values` [M, T, D] by the softmax of `scores` [M, T] within the mask, to [M, D]."""
    return (masked_softmax(scores, mask)[:, None] @ values).squeeze(1)


def target_words(batch: Batch) -> tuple[Tensor, Tensor]:
    """Return the word vectors of each mention alone, [M, S, E], and a mask of its tokens, [M, S].

    The mask is false at padding. A long mention is cut to `LONGEST_TARGET` tokens.
    """
    row, first, past = batch.mentions.T[..., None]
    places = first + batch.positions[:LONGEST_TARGET]
    tokens = batch.tokens[row, places.clamp(max=batch.tokens.shape[1] - 1)]
    return batch.vectors[tokens], places < past


def read_both_ways(from_left: nn.LSTM, from_right: nn.LSTM, inputs: Tensor, mask: Tensor) -> Tensor:
    """Run one LSTM forward and one backward over padded rows, and join their states, [B, T, D].

    On a CPU this is faster than one bidirectional LSTM over packed rows.
    """
    rows = torch.arange(len(inputs), device=inputs.device)[:, None]
    backward = (mask.sum(dim=1, keepdim=True) - mask.cumsum(dim=1)).clamp(min=0)
    right, _ = from_right(inputs[rows, backward])
    return torch.cat([from_left(inputs)[0], right[rows, backward]], dim=-1)


class BiLSTM(nn.Module):
    """A bidirectional LSTM, of which each direction has half of the `size` units."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.from_left = nn.LSTM(input_size, size // 2, batch_first=True)
        self.from_right = nn.LSTM(input_size, size // 2, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """Return both directions' states at each token, [B, T, size]. `mask` marks the tokens."""
        return read_both_ways(self.from_left, self.from_right, inputs, mask)
