"""MGAN, which attends between the text and the target both as wholes and word by word.

Fan, Feng and Zhao (2018), "Multi-grained Attention Network for Aspect-Level Sentiment
Classification".

    H_i = (1 - l_i / (N - M + 1)) BiLSTM(text)_i, and 0 in the target       Q = BiLSTM(target)
    coarse:  a = softmax_i(mean(Q) W_ca H_i)        c = softmax_j(mean(H) W_cc Q_j)
    fine:    U_ij = w · [H_i; Q_j; H_i ⊙ Q_j]
             f = softmax_i(max_j U_ij)              q_i = Σ_j softmax_j(U_ij) Q_j
    P = softmax(W [Σ a_i H_i; Σ c_j Q_j; Σ f_i H_i; mean(q)] + b)

l_i is the distance from the target, which has M of the N tokens. The alignment loss drives apart
the attention of two targets in a text whose labels differ:

    -σ(w_d · [mean(Q); mean(Q'); mean(Q) ⊙ mean(Q')]) Σ_i (a_i - a'_i)²
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import BaselineConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.layers import BiLSTM, attend, masked_softmax, target_words
from tdsc.records import LABELS

ALIGNMENT_WEIGHT = 0.1


class MGAN(Member):
    """BiLSTMs over the text and the target, pooled by coarse and by fine attention."""

    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        width = featuriser.vocabulary.vector_size
        size = config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.text_lstm = BiLSTM(width, size)
        self.target_lstm = BiLSTM(width, size)
        self.text_query = nn.Linear(size, size, bias=False)
        self.target_query = nn.Linear(size, size, bias=False)
        self.similarity = nn.Linear(3 * size, 1, bias=False)
        self.distance = nn.Linear(3 * size, 1, bias=False)
        self.head = nn.Linear(4 * size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        return self._read(batch)[0]

    def logits_and_penalty(self, batch: Batch, shares: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits, and the paper's alignment loss.

        That loss drives apart the attention of two targets in one text whose labels differ.
        `shares` has each mention's training label, as a share for each class, [M, 3].
        """
        logits, attention, targets = self._read(batch)
        rows = batch.mentions[:, 0]
        labels = shares.argmax(dim=1)
        rival_mask = (rows[:, None] == rows) & (labels[:, None] != labels)  # [M, M]
        attention_gaps = (attention[:, None] - attention).square().sum(dim=-1)
        target_distances = _pair_scores(self.distance, targets, targets).sigmoid()
        by_pair = target_distances * attention_gaps * rival_mask
        return logits, -ALIGNMENT_WEIGHT * by_pair.triu().sum() / len(rows)

    def _read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Return the logits, the coarse attention over the text, and the target's mean state."""
        rows = batch.mentions[:, 0]
        words, in_target = target_words(batch)
        target = self.target_lstm(self.dropout(words), in_target)
        text = self.text_lstm(self.dropout(batch.vectors)[batch.tokens], batch.is_token)[rows]
        in_text = batch.is_token[rows]
        other_tokens = batch.lengths[rows, None] - batch.is_target.sum(dim=1, keepdim=True)
        nearness = (1 - batch.distances.abs() / (other_tokens + 1)).masked_fill(batch.is_target, 0)
        text = text * nearness[..., None]
        mean_text = masked_mean(text, in_text)
        mean_target = masked_mean(target, in_target)

        attention = masked_softmax((text * self.text_query(mean_target)[:, None]).sum(-1), in_text)
        similar = _pair_scores(self.similarity, text, target).masked_fill(~in_target[:, None], -1e3)
        coarse_text = (attention[:, None] @ text).squeeze(1)
        target_scores = (target * self.target_query(mean_text)[:, None]).sum(-1)
        coarse_target = attend(target_scores, target, in_target)
        fine_text = attend(similar.amax(dim=-1), text, in_text)
        fine_target = masked_mean(masked_softmax(similar, in_target[:, None]) @ target, in_text)
        features = torch.cat([coarse_text, coarse_target, fine_text, fine_target], dim=-1)
        return self.head(self.dropout(features)), attention, mean_target


def _pair_scores(layer: nn.Linear, rows: Tensor, columns: Tensor) -> Tensor:
    """Score each pair of a row vector r and a column vector c as w · [r; c; r ⊙ c].

    w is the layer's weight. The concatenation is never built.
    """
    of_row, of_column, of_product = layer.weight[0].chunk(3)
    return (rows @ of_row)[..., None] + (rows * of_product + of_column) @ columns.mT
