"""A Hugging Face encoder that reads a post once for all its targets, with their names masked.

softmax(W [mean of the mention's states; mean of the post's states] + b)
"""

import re

import torch
from torch import Tensor, nn

from tdsc.config.models import BlindEncoderConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.records import LABELS


class BlindEncoder(Member):
    """Any Hugging Face encoder, over a post whose names are hidden.

    One linear layer classifies a mention, from the mean of its states and the mean of the post's.
    """

    def __init__(self, config: BlindEncoderConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser)
        self.dropout = nn.Dropout()
        self.head = nn.Linear(2 * self.encoder.size, len(LABELS))
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = config.dropout
        if config.frozen_layers:
            _freeze_lowest_layers(self.encoder, config.frozen_layers)

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        states = self.encoder.token_vectors(batch)
        rows = batch.mentions[:, 0]
        mention = masked_mean(states[rows], batch.is_target)
        post = masked_mean(states, batch.is_token)[rows]
        return self.head(self.dropout(torch.cat([mention, post], dim=1)))


def _freeze_lowest_layers(encoder: Encoder, count: int) -> None:
    """Keep the encoder's embeddings and its lowest `count` layers from being trained."""
    for name, parameter in encoder.named_parameters():
        layer = re.search(r"\.layers?\.(\d+)\.", name)
        is_frozen = int(layer[1]) < count if layer else "embeddings" in name
        if is_frozen:
            parameter.requires_grad_(False)
