"""A GRU and an LSTM with recurrent dropout, which those of `torch.nn` lack.

    GRU (Cho et al. 2014)                     LSTM (Hochreiter and Schmidhuber 1997)
    r, z = σ(W x + U (m ⊙ h))                 i, f, o = σ(W x + U (m ⊙ h))
    n = tanh(W_n x + r ⊙ U_n (m ⊙ h))         c' = f ⊙ c + i ⊙ tanh(W_c x + U_c (m ⊙ h))
    h' = (1 - z) ⊙ n + z ⊙ h                  h' = o ⊙ tanh(c')

The dropout mask m is drawn once a sequence (Gal and Ghahramani 2016).
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional

from tdsc.config.models import RecurrentConfig
from tdsc.features.batches import Batch


class Recurrent(nn.Module, ABC):
    """A recurrent layer that reads from the left and, with two directions, from the right."""

    gates: int  # G, how many the cell has

    def __init__(self, config: RecurrentConfig, input_size: int, directions: int = 2) -> None:
        super().__init__()
        self.size = config.hidden_size
        width = self.gates * self.size
        self.input_dropout = nn.Dropout(config.input_dropout)
        self.recurrent_dropout = nn.Dropout(config.recurrent_dropout)
        # The first axis is the direction; the last holds the G gates side by side.
        self.input_weight = nn.Parameter(torch.empty(directions, input_size, width))
        self.state_weight = nn.Parameter(torch.empty(directions, self.size, width))
        self.bias = nn.Parameter(torch.zeros(directions, 1, width))
        for direction in range(directions):
            nn.init.xavier_uniform_(self.input_weight[direction])
            nn.init.orthogonal_(self.state_weight[direction])

    def forward(self, batch: Batch, window_gates: Tensor | None = None) -> list[Tensor]:
        """Return each direction's states at the gaps between tokens, [B, T + 1, D].

        `left[:, k]` has read tokens[:k] from the left, `right[:, k]` tokens[k:] from the right.
        `window_gates` [2, B, GD] is added to the gates at every step.
        """
        tokens = batch.tokens
        word_gates = self.input_dropout(batch.vectors) @ self.input_weight + self.bias  # [2, U, GD]
        # The second direction's rows follow the first's, once `word_gates` is flattened.
        backward = tokens.gather(1, batch.backward_order) + len(batch.vectors)
        directions = len(self.bias)
        steps = torch.stack([tokens.T, backward.T][:directions], dim=1)  # [T, 2, B]
        gates = functional.embedding(steps, word_gates.flatten(0, 1))
        if window_gates is not None:
            gates = gates + window_gates
        start = gates.new_zeros(*steps.shape[1:], self.size)
        mask = self.recurrent_dropout(torch.ones_like(start))
        left, *right = torch.stack([start, *self._recur(gates, start, mask)], dim=2)
        rows = torch.arange(len(tokens), device=tokens.device)[:, None]
        gaps = torch.arange(tokens.shape[1] + 1, device=tokens.device)
        tokens_after_gap = (batch.lengths[:, None] - gaps).clamp(min=0)
        return [left, *(states[rows, tokens_after_gap] for states in right)]

    @abstractmethod
    def _recur(self, gates: Tensor, state: Tensor, mask: Tensor) -> Iterator[Tensor]:
        """Yield the state, [2, B, D], after each of T steps.

        `gates` is the inputs' term in each gate, [T, 2, B, GD]. `mask` is the dropout mask.
        """


class GRU(Recurrent):
    """A gated recurrent unit, with its gates in the order r, z, n."""

    gates = 3

    def _recur(self, gates: Tensor, state: Tensor, mask: Tensor) -> Iterator[Tensor]:
        """Yield the state after each token, from the inputs' terms and a dropout mask."""
        for step in gates.unbind():
            input_rz, input_n = step.split(2 * self.size, dim=-1)
            state_rz, state_n = torch.bmm(mask * state, self.state_weight).split(2 * self.size, -1)
            r, z = torch.sigmoid(input_rz + state_rz).chunk(2, dim=-1)
            state = torch.lerp(torch.tanh(torch.addcmul(input_n, r, state_n)), state, z)
            yield state


class LSTM(Recurrent):
    """A long short-term memory, with its gates in the order i, f, o, c."""

    gates = 4

    def __init__(self, config: RecurrentConfig, input_size: int, directions: int = 2) -> None:
        super().__init__(config, input_size, directions)
        nn.init.ones_(self.bias[..., self.size : 2 * self.size])  # the forget gate starts open

    def _recur(self, gates: Tensor, state: Tensor, mask: Tensor) -> Iterator[Tensor]:
        """Yield the hidden state after each token, from the inputs' terms and a dropout mask."""
        cell = state
        for step in gates.unbind():
            ifo, new = torch.baddbmm(step, mask * state, self.state_weight).split(3 * self.size, -1)
            i, f, o = torch.sigmoid(ifo).chunk(3, dim=-1)
            cell = torch.addcmul(f * cell, i, torch.tanh(new))
            state = o * torch.tanh(cell)
            yield state


def beside_targets(states: list[Tensor], batch: Batch, include_target: bool) -> list[Tensor]:
    """Return the state of each reading direction as it reaches each mention, both [M, D].

    With `include_target`, it is the state after the mention's own words have been read too.
    """
    row, first, past = batch.mentions.unbind(dim=1)
    gaps = (past, first) if include_target else (first, past)
    return [side[row, gap] for side, gap in zip(states, gaps, strict=True)]
