"""TNet-AS, which tailors each word's state to the target before a convolution.

Li, Bing, Lam and Shi (2018), "Transformation Networks for Target-Oriented Sentiment
Classification".

    h, τ = BiLSTM(text), BiLSTM(target)
    twice:  r_i = Σ_j softmax_j(h_i · τ_j) τ_j           t_i = σ(W_t h_i + b_t)
            h_i = v_i (t_i ⊙ tanh(W [h_i; r_i] + b) + (1 - t_i) ⊙ h_i)
    P = softmax(W_f max_i ReLU(conv(h_{i-1}, h_i, h_{i+1})) + b_f)

For a target at tokens k to k + m - 1, v_i is 1 - (k + m - i) / C up to its end, and
1 - (i - k) / C after it.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import BaselineConfig
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.layers import BiLSTM, masked_softmax, target_words
from tdsc.records import LABELS

LAYERS = 2
FILTERS = 50
MAX_DISTANCE = 40
"""C: the distance from the target, in tokens, at which a word's weight has fallen to zero."""


class TNet(Member):
    """BiLSTMs, two gated transformations toward the target, and a convolution."""

    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        width = featuriser.vocabulary.vector_size
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.text_lstm = BiLSTM(width, size)
        self.target_lstm = BiLSTM(width, size)
        self.transform = nn.Linear(2 * size, size)
        self.gate = nn.Linear(size, size)
        self.convolution = nn.Conv1d(size, FILTERS, 3, padding=1)
        self.head = nn.Linear(FILTERS, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        rows, first, past = batch.mentions.unbind(dim=1)
        words, in_target = target_words(batch)
        target = self.target_lstm(self.dropout(words), in_target)
        states = self.text_lstm(self.dropout(batch.vectors)[batch.tokens], batch.is_token)[rows]
        in_text = batch.is_token[rows]
        to_end = past[:, None] - batch.positions
        distance = to_end.where(to_end > 0, batch.positions - first[:, None])
        nearness = (1 - distance / MAX_DISTANCE).clamp(min=0) * in_text
        for _ in range(LAYERS):
            tailored = masked_softmax(states @ target.mT, in_target[:, None]) @ target
            transformed = self.transform(torch.cat([states, tailored], dim=-1)).tanh()
            states = states.lerp(transformed, self.gate(states).sigmoid()) * nearness[..., None]
        features = self.convolution(states.mT).relu() * in_text[:, None]
        return self.head(self.dropout(features.amax(dim=-1)))
