"""IAN, in which the text and the target each guide the attention over the other.

Ma, Li, Zhang and Wang (2017), "Interactive Attention Networks for Aspect-Level Sentiment
Classification".

    c, t = LSTM(text), LSTM(target)
    α = softmax_i tanh(c_i W_a mean(t) + b_a)        β = softmax_j tanh(t_j W_b mean(c) + b_b)
    P = softmax(tanh(W [Σ α_i c_i; Σ β_j t_j] + b))
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import BaselineConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.layers import attend, target_words
from tdsc.records import LABELS


class IAN(Member):
    """An LSTM over the text and one over the target, each pooled by attention."""

    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        width = featuriser.vocabulary.vector_size
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.text_lstm = nn.LSTM(width, size, batch_first=True)
        self.target_lstm = nn.LSTM(width, size, batch_first=True)
        self.over_text = Interaction(size)
        self.over_target = Interaction(size)
        self.head = nn.Linear(2 * size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        rows = batch.mentions[:, 0]
        words, in_target = target_words(batch)
        target, _ = self.target_lstm(self.dropout(words))
        text, _ = self.text_lstm(self.dropout(batch.vectors)[batch.tokens])
        text = text[rows]
        in_text = batch.is_token[rows]
        parts = [
            self.over_text(text, in_text, masked_mean(target, in_target)),
            self.over_target(target, in_target, masked_mean(text, in_text)),
        ]
        return self.head(torch.cat(parts, dim=-1)).tanh()


class Interaction(nn.Module):
    """Attention over one sequence, whose query is the mean of the other."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size, bias=False)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, states: Tensor, mask: Tensor, other: Tensor) -> Tensor:
        """Pool `states` [M, T, D] within `mask`, by how well each matches `other` [M, D]."""
        scores = (states @ self.query(other)[..., None]).squeeze(-1) + self.bias
        return attend(scores.tanh(), states, mask)
