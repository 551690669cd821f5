"""MGAN: Fan, Feng and Zhao (2018), "Multi-grained Attention Network for Aspect-Level Sentiment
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

from tdsc.config.training import BaselineConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.papers.layers import BiLSTM, attend, masked_softmax, target_words
from tdsc.records import LABELS

ALIGNMENT_WEIGHT = 0.1


class MGAN(nn.Module):
    def __init__(self, config: BaselineConfig, featuriser: Featuriser) -> None:
        super().__init__()
        width, size = featuriser.vocabulary.vector_size, config.hidden_size
        self.dropout = nn.Dropout(config.dropout)
        self.text_lstm, self.target_lstm = BiLSTM(width, size), BiLSTM(width, size)
        self.text_query = nn.Linear(size, size, bias=False)
        self.target_query = nn.Linear(size, size, bias=False)
        self.similarity = nn.Linear(3 * size, 1, bias=False)
        self.distance = nn.Linear(3 * size, 1, bias=False)
        self.head = nn.Linear(4 * size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]."""
        return self._read(batch)[0]

    def logits_and_penalty(self, batch: Batch, shares: Tensor) -> tuple[Tensor, Tensor]:
        logits, weights, targets = self._read(batch)
        rows, labels = batch.mentions[:, 0], shares.argmax(dim=1)
        are_rivals = (rows[:, None] == rows) & (labels[:, None] != labels)
        apart = (weights[:, None] - weights).square().sum(dim=-1)
        pairs = _pair_scores(self.distance, targets, targets).sigmoid() * apart * are_rivals
        return logits, -ALIGNMENT_WEIGHT * pairs.triu().sum() / len(rows)

    def _read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, a and mean(Q)."""
        rows = batch.mentions[:, 0]
        words, in_target = target_words(batch)
        target = self.target_lstm(self.dropout(words), in_target)
        text = self.text_lstm(self.dropout(batch.vectors)[batch.tokens], batch.is_token)[rows]
        others = batch.lengths[rows, None] - batch.is_target.sum(dim=1, keepdim=True)
        nearness = (1 - batch.distances.abs() / (others + 1)) * ~batch.is_target
        text, in_text = text * nearness[..., None], batch.is_token[rows]
        mean_text, mean_target = masked_mean(text, in_text), masked_mean(target, in_target)
        weights = masked_softmax((text * self.text_query(mean_target)[:, None]).sum(-1), in_text)
        similar = _pair_scores(self.similarity, text, target).masked_fill(~in_target[:, None], -1e3)
        parts = [
            (weights[:, None] @ text).squeeze(1),
            attend((target * self.target_query(mean_text)[:, None]).sum(-1), target, in_target),
            attend(similar.amax(dim=-1), text, in_text),
            masked_mean(masked_softmax(similar, in_target[:, None]) @ target, in_text),
        ]
        return self.head(self.dropout(torch.cat(parts, dim=-1))), weights, mean_target


def _pair_scores(layer: nn.Linear, rows: Tensor, columns: Tensor) -> Tensor:
    """w · [x; y; x ⊙ y] for each row x and column y, without making those vectors."""
    of_row, of_column, of_product = layer.weight[0].chunk(3)
    return (rows @ of_row)[..., None] + (rows * of_product + of_column) @ columns.mT
