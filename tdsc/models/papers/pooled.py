"""The baselines that give an SVM the pooled word vectors of a target's contexts.

Target-ind and Target-dep+ are from Vo and Zhang (2015). Naive-Seg+, TDPWindow and the TDParse
models are from Wang, Liakata, Zubiaga and Procter (2017).

A model is a list of contexts. The features of a context are the maximum, minimum, mean and
standard deviation of its words' vectors. A context is a mask over a window, [M, T].
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from tdsc.config.models import PooledConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.dependency_trees import HEAD, TWIN
from tdsc.features.featuriser import Featuriser

Context = Callable[[Batch], Tensor]
"""Gives a mask of the tokens that are in one context of each mention, [M, T]."""

EDGES_FROM_TARGET = 3
"""The longest dependency path to a word that counts as connected to the target."""
TDPWINDOW_TOKENS = 12
"""On each side of the target."""


class Pooled(nn.Module):
    """Pools word vectors into features for an SVM, over several contexts of a target.

    A context is a set of words, such as those left of the target. The model that the config names
    decides which are used. For TDParse+ (m), the features are the median over every occurrence of
    the target.
    """

    def __init__(self, config: PooledConfig, featuriser: Featuriser) -> None:
        super().__init__()
        self.contexts = CONTEXTS[config.name]
        self.all_occurrences = config.name == "tdparse-plus-m"

    def features(self, batch: Batch) -> Tensor:
        """Return the pooled word vectors of each context of a mention, [M, 4E] each, joined."""
        if not self.all_occurrences:
            return self._pool(batch)
        medians = []
        for row, first, past in batch.mentions.tolist():
            occurrences = batch._replace(mentions=_occurrences(batch, row, first, past))
            medians.append(self._pool(occurrences).quantile(0.5, dim=0))
        return torch.stack(medians)

    def _pool(self, batch: Batch) -> Tensor:
        """Return the maximum, minimum, mean and standard deviation of each context's word vectors.

        A context with no words gives zeros.
        """
        vectors = batch.vectors[_tokens_by_mention(batch)]  # [M, T, E]
        pools = []
        for context in self.contexts:
            mask = context(batch) & whole(batch)
            outside = ~mask[..., None]
            has_words = mask.any(dim=1, keepdim=True)
            mean = masked_mean(vectors, mask)
            pools += [
                vectors.masked_fill(outside, -torch.inf).amax(dim=1).where(has_words, 0),
                vectors.masked_fill(outside, torch.inf).amin(dim=1).where(has_words, 0),
                mean,
                masked_mean((vectors - mean[:, None]).square(), mask).sqrt(),
            ]
        return torch.cat(pools, dim=-1)


def whole(batch: Batch) -> Tensor:
    """Return a mask of all tokens in each mention's text, which leaves out the padding."""
    return batch.is_token[batch.mentions[:, 0]]


def left(batch: Batch) -> Tensor:
    """Return a mask of the tokens before each mention."""
    return batch.positions < batch.mentions[:, 1, None]


def target(batch: Batch) -> Tensor:
    """Return a mask of each mention's own tokens."""
    return batch.is_target


def right(batch: Batch) -> Tensor:
    """Return a mask of the positions after each mention, padding included."""
    return batch.positions >= batch.mentions[:, 2, None]


def left_in_lexicon(batch: Batch) -> Tensor:
    """Return a mask of the sentiment lexicon's words before each mention."""
    return left(batch) & batch.in_lexicon[_tokens_by_mention(batch)]


def right_in_lexicon(batch: Batch) -> Tensor:
    """Return a mask of the sentiment lexicon's words after each mention."""
    return right(batch) & batch.in_lexicon[_tokens_by_mention(batch)]


def within(tokens: int, context: Context) -> Context:
    """Narrow a function that masks tokens, to those at most this many tokens from the target."""
    return lambda batch: context(batch) & (batch.distances.abs() <= tokens)


def segment(batch: Batch) -> Tensor:
    """Return a mask of each mention and its words on both sides, up to the nearest punctuation."""
    is_stop = batch.is_punctuation[_tokens_by_mention(batch)]
    stops_to_the_left = (is_stop & left(batch)).flip(1).cumsum(dim=1).flip(1)
    stops_to_the_right = (is_stop & right(batch)).cumsum(dim=1)
    return stops_to_the_left + stops_to_the_right == 0


def connected(batch: Batch) -> Tensor:
    """Return a mask of the words that a short dependency path joins to each mention."""
    heads = batch.trees[batch.mentions[:, 0], :, HEAD]
    reached = batch.is_target
    for _ in range(EDGES_FROM_TARGET):
        with_heads = reached.long().scatter_add(1, heads, (reached & whole(batch)).long()) > 0
        dependents = reached.gather(1, heads)
        reached = with_heads | dependents
    return reached & ~batch.is_target


def _tokens_by_mention(batch: Batch) -> Tensor:
    """Return the tokens of each mention's text, as indices of the batch's word vectors, [M, T]."""
    return batch.tokens[batch.mentions[:, 0]]


def _occurrences(batch: Batch, row: int, first: int, past: int) -> Tensor:
    """Find all K occurrences of a mention's words in its row of the batch, the mention included.

    Return the row, the first token and the token past the last of each, [K, 3].
    """
    twins = batch.trees[row, : batch.lengths[row], TWIN].tolist()
    size = past - first
    starts = [
        start
        for start in range(len(twins))
        if size and twins[start : start + size] == twins[first:past]
    ]
    return batch.mentions.new_tensor([(row, start, start + size) for start in starts or [first]])


_SIDES = left, target, right
_LEXICON = left_in_lexicon, right_in_lexicon

CONTEXTS: dict[str, list[Context]] = {
    "target-ind": [whole],
    "target-dep-plus": [whole, *_SIDES, *_LEXICON],
    "naive-seg-plus": [segment, *_SIDES, *_LEXICON],
    "tdparse": [connected, *_SIDES],
    "tdparse-plus": [connected, *_SIDES, *_LEXICON],
    "tdparse-plus-m": [connected, *_SIDES, *_LEXICON],
    "tdpwindow": [connected, *(within(TDPWINDOW_TOKENS, side) for side in _SIDES + _LEXICON)],
}
"""Each model's contexts. Its entry in `MODELS` asks for the parser and lexicon that they need."""
