"""MTTDSC, which learns targets and whole passages together.

Gupta, Singh, Chakrabarti and Chakraborty (2019), "Multi-task Learning for Target-dependent
Sentiment Classification".

    passage:  softmax(mean_i [aux_LR[i-1], aux_RL[i+1]] W_aux)                       (eq. 2)
    target:   softmax([aux_LR[i-1], main_LR[i-1], aux_RL[i+1], main_RL[i+1]] W_main)  (eq. 3)

With `include_target`, as in the authors' program, both directions also read the target's words.
Either way the states do not depend on the target, so one pass serves every mention of a text.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import RecurrentConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.recurrent import GRU, beside_targets
from tdsc.models.papers.target_dependent import TDGRU
from tdsc.records import LABELS


class MTTDSC(Member):
    """An auxiliary GRU that learns whole texts' sentiment, and a main GRU. Both read a target."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.config = config
        self.auxiliary_gru = GRU(config, featuriser.vocabulary.vector_size)
        self.main_gru = GRU(config, featuriser.vocabulary.vector_size)
        self.dropout = nn.Dropout(config.output_dropout)
        self.auxiliary_head = nn.Linear(2 * config.hidden_size, len(LABELS))
        self.main_head = nn.Linear(4 * config.hidden_size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.config.detach_auxiliary):
            auxiliary = beside_targets(self.auxiliary_gru(batch), batch, self.config.include_target)
        main = beside_targets(self.main_gru(batch), batch, self.config.include_target)
        states = torch.cat([auxiliary[0], main[0], auxiliary[1], main[1]], dim=-1)
        return self.main_head(self.dropout(states))

    def passage_logits(self, batch: Batch) -> Tensor:
        """Return the logits for the sentiment of each text as a whole, [B, 3]."""
        states = _mean_around_each_token(self.auxiliary_gru(batch), batch)
        return self.auxiliary_head(self.dropout(states))


class SharedGRU(TDGRU):
    """TDGRU whose GRUs also classify whole texts: the MTTDSC paper's naive MTL and TDFT."""

    def __init__(self, config: RecurrentConfig, featuriser: Featuriser) -> None:
        super().__init__(config, featuriser)
        self.auxiliary_head = nn.Linear(2 * config.hidden_size, len(LABELS))

    def passage_logits(self, batch: Batch) -> Tensor:
        """Return the logits for the sentiment of each text as a whole, [B, 3]."""
        states = _mean_around_each_token(self.reader(batch), batch)
        return self.auxiliary_head(self.dropout(states))


def _mean_around_each_token(states: list[Tensor], batch: Batch) -> Tensor:
    """Average, over each text, the left GRU's state before a token and the right one's after it."""
    left, right = states
    return masked_mean(torch.cat([left[:, :-1], right[:, 1:]], dim=-1), batch.is_token)
