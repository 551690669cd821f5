"""MTTDSC: Gupta, Singh, Chakrabarti and Chakraborty (2019), "Multi-task Learning for
Target-dependent Sentiment Classification".

    passage:  softmax(mean_i [aux_LR[i-1], aux_RL[i+1]] W_aux)                       (eq. 2)
    target:   softmax([aux_LR[i-1], main_LR[i-1], aux_RL[i+1], main_RL[i+1]] W_main)  (eq. 3)

With `include_target`, as in the authors' program, both directions also read the target's words.
Either way the states do not depend on the target, so one pass serves every mention of a text.
"""

import torch
from torch import Tensor, nn

from tdsc.config import ModelConfig
from tdsc.features.featuriser import Batch
from tdsc.models.gru import BiGRU
from tdsc.records import LABELS


class MTTDSC(nn.Module):
    def __init__(self, config: ModelConfig, vector_size: int) -> None:
        super().__init__()
        shape = vector_size, config.hidden_size, config.input_dropout, config.recurrent_dropout
        self.auxiliary_gru = BiGRU(*shape)
        self.main_gru = BiGRU(*shape)
        self.dropout = nn.Dropout(config.output_dropout)
        self.auxiliary_head = nn.Linear(2 * config.hidden_size, len(LABELS))
        self.main_head = nn.Linear(4 * config.hidden_size, len(LABELS))
        self.include_target = config.include_target

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]."""
        row, first, past = batch.mentions.unbind(dim=1)
        left_gap, right_gap = (past, first) if self.include_target else (first, past)
        auxiliary_left, auxiliary_right = self.auxiliary_gru(batch)
        main_left, main_right = self.main_gru(batch)
        states = [
            auxiliary_left[row, left_gap],
            main_left[row, left_gap],
            auxiliary_right[row, right_gap],
            main_right[row, right_gap],
        ]
        return self.main_head(self.dropout(torch.cat(states, dim=-1)))

    def passage_logits(self, batch: Batch) -> Tensor:
        """Logits for each whole window, [B, 3]."""
        left, right = self.auxiliary_gru(batch)
        around = torch.cat([left[:, :-1], right[:, 1:]], dim=-1)  # [B, T, 2D]
        lengths = batch.lengths[:, None]
        is_token = torch.arange(around.shape[1], device=around.device) < lengths
        pooled = (around * is_token[..., None]).sum(dim=1) / lengths
        return self.auxiliary_head(self.dropout(pooled))
