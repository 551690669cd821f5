"""BERT-SPC, the sentence-pair baseline of Song, Wang, Jiang, Liu and Rao (2019).

An encoder reads [CLS] text [SEP] target [SEP], and

    P = softmax(W pooled + b)
"""

from torch import Tensor, nn

from tdsc.config.models import PairConfig
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.models.hugging_face_encoder import Encoder
from tdsc.models.member import Member
from tdsc.records import LABELS


class SentencePair(Member):
    """An encoder over the text and the target as two sentences. BERT-PT is this network too."""

    def __init__(self, config: PairConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.encoder = Encoder(featuriser)
        self.dropout = nn.Dropout(config.output_dropout)
        self.head = nn.Linear(self.encoder.size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]. With no pooler, the first state is used."""
        encoded = self.encoder(batch)
        pooled = encoded.get("pooler_output", encoded.last_hidden_state[:, 0])
        return self.head(self.dropout(pooled))
