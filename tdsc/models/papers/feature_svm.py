"""The features of Kiritchenko, Zhu, Cherry and Mohammad (2014), "NRC-Canada-2014: Detecting Aspects
and Sentiment in Customer Reviews", for a linear SVM.

    n-grams:  whether each word, and each pair of neighbours, stands in a context
    lexicon:  a context's count of positive and of negative words, and their valences' sum and peak

The contexts are the text, the target, the words around it, and those within three edges of it in
the dependency tree. N-grams are hashed, and VADER's lexicon stands in for the authors'.
"""

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import sentiment_lexicon
from tdsc.models.papers.pooled import connected, whole

BUCKETS, WORDS_AROUND = 2039, 6
"""Each context has its own buckets, whose number is prime."""


class NGrams(nn.Module):
    """A window has one mention, so B = M."""

    valences: Tensor

    def __init__(self, featuriser: Featuriser) -> None:
        super().__init__()
        lexicon = sentiment_lexicon()
        valences = [lexicon.get(word, 0.0) for word in featuriser.vocabulary.words]
        self.register_buffer("valences", torch.tensor(valences))

    def features(self, batch: Batch) -> Tensor:
        """[M, BUCKETS + 4] for each context, side by side."""
        words = batch.words[batch.tokens]
        pairs = (words[:, :-1] + 1) * 31 + words[:, 1:] * 131
        buckets = torch.cat([words, pairs], dim=1) % BUCKETS
        around = (batch.distances.abs() <= WORDS_AROUND) & ~batch.is_target
        parts = []
        for context in whole(batch), batch.is_target, around, connected(batch):
            mask = context & batch.is_token
            held = torch.cat([mask, mask[:, :-1] & mask[:, 1:]], dim=1).float()
            counts = held.new_zeros(len(held), BUCKETS).scatter_add(1, buckets, held)
            own = self.valences[words] * mask
            lexicon = [(own > 0).sum(1), (own < 0).sum(1), own.sum(1), own.abs().amax(1)]
            parts += [counts.clamp(max=1), torch.stack(lexicon, dim=1)]
        return torch.cat(parts, dim=1)
