"""The n-gram and lexicon features of NRC-Canada, for a linear SVM.

Kiritchenko, Zhu, Cherry and Mohammad (2014), "NRC-Canada-2014: Detecting Aspects and Sentiment in
Customer Reviews".

    n-grams:  whether each word, and each pair of neighbours, stands in a context
    lexicon:  a context's count of positive and of negative words, and their valences' sum and peak

The contexts are the text, the target, the words around it, and those within three edges of it in
the dependency tree. N-grams are hashed, and VADER's lexicon stands in for the authors'.
"""

import torch
from torch import Tensor, nn

from tdsc.config.models import PooledConfig
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import sentiment_lexicon
from tdsc.models.papers.pooled import connected, whole

BUCKETS = 2039
"""N-grams are hashed into this prime number of buckets. Each context has its own."""
WORDS_AROUND = 6
"""On each side of the target."""


class NGrams(nn.Module):
    """Hashed n-grams and sentiment lexicon counts around a target, as features for an SVM.

    Each row of a batch has one mention, so B = M.
    """

    valences: Tensor

    def __init__(self, config: PooledConfig, featuriser: Featuriser) -> None:
        super().__init__()
        lexicon = sentiment_lexicon()
        valences = [lexicon.get(word, 0.0) for word in featuriser.vocabulary.words]
        self.register_buffer("valences", torch.tensor(valences))

    def features(self, batch: Batch) -> Tensor:
        """Return the n-gram and lexicon features of four contexts, [M, BUCKETS + 4] each, joined.

        The contexts are the text, the target, the words around it, and the words near it in the
        dependency tree.
        """
        words = batch.words[batch.tokens]
        pairs = (words[:, :-1] + 1) * 31 + words[:, 1:] * 131
        buckets = torch.cat([words, pairs], dim=1) % BUCKETS
        around = (batch.distances.abs() <= WORDS_AROUND) & ~batch.is_target
        parts = []
        for context in whole(batch), batch.is_target, around, connected(batch):
            mask = context & batch.is_token
            # A pair is in the context if both of its words are.
            in_context = torch.cat([mask, mask[:, :-1] & mask[:, 1:]], dim=1).float()
            counts = in_context.new_zeros(len(mask), BUCKETS).scatter_add(1, buckets, in_context)
            parts += [counts.clamp(max=1), _lexicon_features(self.valences[words] * mask)]
        return torch.cat(parts, dim=1)


def _lexicon_features(valences: Tensor) -> Tensor:
    """Return the counts of positive and negative words, and the valences' sum and peak, [M, 4]."""
    positive = (valences > 0).sum(dim=1)
    negative = (valences < 0).sum(dim=1)
    return torch.stack([positive, negative, valences.sum(dim=1), valences.abs().amax(dim=1)], dim=1)
