"""A two-way GRU (Cho et al. 2014) with recurrent dropout, which `torch.nn.GRU` lacks.

    r = σ(W_r x + U_r (m ⊙ h))
    z = σ(W_z x + U_z (m ⊙ h))
    n = tanh(W_n x + r ⊙ U_n (m ⊙ h))
    h' = (1 - z) ⊙ n + z ⊙ h

The dropout mask m is drawn once a sequence (Gal and Ghahramani 2016).
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tdsc.features.featuriser import Batch


class BiGRU(nn.Module):
    def __init__(
        self, input_size: int, hidden_size: int, input_dropout: float, recurrent_dropout: float
    ) -> None:
        super().__init__()
        self.input_dropout = nn.Dropout(input_dropout)
        self.recurrent_dropout = nn.Dropout(recurrent_dropout)
        # The first axis is the direction; the last holds r, z and n side by side.
        self.input_weight = nn.Parameter(torch.empty(2, input_size, 3 * hidden_size))
        self.state_weight = nn.Parameter(torch.empty(2, hidden_size, 3 * hidden_size))
        self.bias = nn.Parameter(torch.zeros(2, 1, 3 * hidden_size))
        for direction in range(2):
            nn.init.xavier_uniform_(self.input_weight[direction])
            nn.init.orthogonal_(self.state_weight[direction])

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """States at the gaps between tokens, each [B, T + 1, D].

        `left[:, k]` has read tokens[:k] from the left, `right[:, k]` tokens[k:] from the right.
        """
        tokens, lengths = batch.tokens, batch.lengths[:, None]
        gaps = torch.arange(tokens.shape[1] + 1, device=tokens.device)
        backward = tokens.gather(1, (lengths - 1 - gaps[:-1]).clamp(min=0))
        word_gates = self.input_dropout(batch.vectors) @ self.input_weight + self.bias  # [2, U, 3D]
        steps = torch.stack([tokens.T, backward.T + len(batch.vectors)], dim=1)  # [T, 2, B]
        states = self._recur(functional.embedding(steps, word_gates.flatten(0, 1)))
        rows = torch.arange(len(tokens), device=tokens.device)[:, None]
        return states[0], states[1][rows, (lengths - gaps).clamp(min=0)]

    def _recur(self, gates: Tensor) -> Tensor:
        """From the inputs' share of the gates, [T, 2, B, 3D], to states, [2, B, T + 1, D]."""
        size = self.state_weight.shape[1]
        state = gates.new_zeros(2, gates.shape[2], size)
        mask = self.recurrent_dropout(torch.ones_like(state))
        states = [state]
        for step in gates.unbind():
            input_rz, input_n = step.split(2 * size, dim=-1)
            state_rz, state_n = torch.bmm(mask * state, self.state_weight).split(2 * size, dim=-1)
            r, z = torch.sigmoid(input_rz + state_rz).chunk(2, dim=-1)
            state = torch.lerp(torch.tanh(torch.addcmul(input_n, r, state_n)), state, z)
            states.append(state)
        return torch.stack(states, dim=2)
