"""A Hugging Face encoder that reads a post once for all its targets, with their names masked.

softmax(W [mean of the mention's states; mean of the post's states] + b)
"""

import re

import torch
from torch import Tensor, nn

from tdsc.config.training import BlindEncoderConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.encoder import Encoder
from tdsc.records import LABELS


class BlindEncoder(nn.Module):
    def __init__(self, config: BlindEncoderConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser)
        self.dropout = nn.Dropout()
        self.head = nn.Linear(2 * self.encoder.size, len(LABELS))
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = config.dropout
        for name, parameter in self.encoder.named_parameters():
            layer = re.search(r"\.layers?\.(\d+)\.", name)
            if config.frozen_layers and (
                int(layer[1]) < config.frozen_layers if layer else "embeddings" in name
            ):
                parameter.requires_grad_(False)

    def forward(self, batch: Batch) -> Tensor:
        """Logits for each mention, [M, 3]."""
        states, rows = self.encoder.token_vectors(batch), batch.mentions[:, 0]
        mention = masked_mean(states[rows], batch.is_target)
        post = masked_mean(states, batch.is_token)[rows]
        return self.head(self.dropout(torch.cat([mention, post], dim=1)))
