"""TDLSTM and TCLSTM (Tang et al. 2016), TDGRU, and an LSTM that ignores the target.

    TDLSTM, TDGRU:  softmax([RNN_LR[i], RNN_RL[i]] W)      (eq. 1 of the MTTDSC paper)
    TCLSTM:         the same, with the target's mean vector joined to every word's

`features` is the input of the last layer, on which an SVM can be trained in its place.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import RecurrentConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.recurrent import GRU, LSTM, Recurrent, beside_targets
from tdsc.records import LABELS


class TargetDependent(Member):
    """Classifies the states of a recurrent `reader` on the two sides of each mention."""

    def __init__(
        self,
        config: RecurrentConfig,
        featuriser: Featuriser,
        reader: type[Recurrent],
        directions: int = 2,
    ) -> None:
        super().__init__()
        self.include_target = config.include_target
        self.reader = reader(config, featuriser.vocabulary.vector_size, directions)
        self.dropout = nn.Dropout(config.output_dropout)
        self.head = nn.Linear(directions * config.hidden_size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        return self.head(self.dropout(self.features(batch)))

    def features(self, batch: Batch) -> Tensor:
        """Return the left and the right state at each mention, joined, [M, 2D]."""
        return torch.cat(beside_targets(self.reader(batch), batch, self.include_target), dim=-1)


class TDGRU(TargetDependent):
    """A GRU from each end of the text to the target."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__(config, featuriser, GRU)


class TDLSTM(TargetDependent):
    """An LSTM from each end of the text to the target."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__(config, featuriser, LSTM)


class TCLSTM(TDLSTM):
    """TDLSTM that reads the target's mean vector beside every word."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__(config, featuriser)
        self.target_weight = nn.Parameter(torch.empty_like(self.reader.input_weight))
        for direction in range(2):
            nn.init.xavier_uniform_(self.target_weight[direction])

    def features(self, batch: Batch) -> Tensor:
        """Return the left and the right state at each mention, from a pass of its own, [M, 2D].

        W [x; t] is W_x x + W_t t, and the target's vector t is the same at every step.
        """
        row, first, past = batch.mentions.unbind(dim=1)
        new_row = torch.arange(len(row), device=row.device)
        batch = Batch(
            batch.vectors,
            batch.tokens[row],
            batch.lengths[row],
            torch.stack([new_row, first, past], dim=1),
        )
        target = masked_mean(batch.vectors[batch.tokens], batch.is_target)
        states = self.reader(batch, self.reader.input_dropout(target) @ self.target_weight)
        return torch.cat(beside_targets(states, batch, self.include_target), dim=-1)


class WholeTextLSTM(TargetDependent):
    """An LSTM that reads the whole text from the left, and ignores the target."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__(config, featuriser, LSTM, directions=1)

    def features(self, batch: Batch) -> Tensor:
        """Return the LSTM's state after the last token of each mention's text, [M, D]."""
        row = batch.mentions[:, 0]
        [states] = self.reader(batch)
        return states[row, batch.lengths[row]]
