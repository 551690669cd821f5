"""SLUICE, which learns how much the tasks of targets and of passages share.

Ruder, Bingel, Augenstein and Søgaard (2017), "Sluice Networks: Learning What to Share between
Loosely Related Tasks".

Each task has two layers of BiLSTMs, whose states are split into two subspaces. After each layer k,

    [G_A1, G_A2, G_B1, G_B2] = α_k [G_A1, G_A2, G_B1, G_B2]        h_task = Σ_k β_task,k G_task,k

The target task reads the left state at the target's end and the right one at its start, and the
passage task the mean state. A penalty of γ Σ ‖W_1 W_2ᵀ‖² on the weights of each gate keeps an
LSTM's subspaces apart.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import BaselineConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.layers import BiLSTM
from tdsc.records import LABELS

GAMMA = 0.01
"""The weight of the penalty that keeps the subspaces apart."""


class Sluice(Member):
    """Two stacks of BiLSTMs, for targets and for whole texts, mixed after each layer."""

    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        widths = featuriser.vocabulary.vector_size, size
        self.lstms = nn.ModuleList(BiLSTM(width, size) for width in widths for _ in range(2))
        self.alpha = nn.Parameter((0.9 * torch.eye(4) + 0.025).repeat(2, 1, 1))
        self.beta = nn.Parameter(torch.tensor([[0.1, 0.1], [0.9, 0.9]]))  # layer, task
        self.target_head = nn.Linear(size, len(LABELS))
        self.passage_head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        left, right = self._read(batch)[0].chunk(2, dim=-1)
        row, first, past = batch.mentions.unbind(dim=1)
        last = (past - 1).clamp(min=0)
        beside = torch.cat([left[row, last], right[row, first.minimum(last)]], dim=-1)
        return self.target_head(self.dropout(beside))

    def logits_and_penalty(self, batch: Batch, _: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits, and the penalty on the overlap of each LSTM's two subspaces."""
        matrices = (weight for weight in self.lstms.parameters() if weight.ndim == 2)
        by_gate = (matrix.unflatten(0, (4, -1)) for matrix in matrices)
        overlaps = [(gates[:, 0::2] @ gates[:, 1::2].mT).square().sum() for gates in by_gate]
        return self(batch), GAMMA * torch.stack(overlaps).sum()

    def passage_logits(self, batch: Batch) -> Tensor:
        """Return the logits for the sentiment of each text as a whole, [B, 3]."""
        return self.passage_head(self.dropout(masked_mean(self._read(batch)[1], batch.is_token)))

    def _read(self, batch: Batch) -> Tensor:
        """Return each token's final state for the target task and the whole-text one, [2, B, T, D].

        Each task's states have two subspaces to mix, which are the even and the odd units.
        """
        is_token = batch.is_token
        states = self.dropout(batch.vectors)[batch.tokens].expand(2, -1, -1, -1)
        layers = []
        for k, alpha in enumerate(self.alpha):
            read = [self.lstms[2 * k + task](states[task], is_token) for task in range(2)]
            spaces = torch.stack([of_task[..., half::2] for of_task in read for half in range(2)])
            mixed = torch.tensordot(alpha, spaces, dims=1).unflatten(0, (2, 2))
            states = mixed.movedim(1, -1).flatten(-2)
            layers.append(self.beta[k, :, None, None, None] * states)
        return layers[0] + layers[1]
