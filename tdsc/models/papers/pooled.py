"""Pooled word vectors, for an SVM: Target-ind and Target-dep+ (Vo and Zhang 2015), and
Naive-Seg+, TDPWindow and the TDParse models (Wang, Liakata, Zubiaga and Procter 2017).

A model is a list of contexts. The features of a context are the maximum, minimum, mean and
standard deviation of its words' vectors. A context is a mask over a window, [M, T].
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from tdsc.features.batches import Batch, masked_mean
from tdsc.features.syntax import HEAD, TWIN

Context = Callable[[Batch], Tensor]

EDGES_FROM_TARGET = 3


class Pooled(nn.Module):
    """With `all_occurrences`, features are the median over each place where the target stands."""

    def __init__(self, contexts: Sequence[Context], all_occurrences: bool) -> None:
        super().__init__()
        self.contexts, self.all_occurrences = contexts, all_occurrences

    def features(self, batch: Batch) -> Tensor:
        """[M, 4E] for each context, side by side."""
        if not self.all_occurrences:
            return self._pool(batch)
        places = (batch._replace(mentions=_occurrences(batch, *m)) for m in batch.mentions.tolist())
        return torch.stack([self._pool(place).quantile(0.5, dim=0) for place in places])

    def _pool(self, batch: Batch) -> Tensor:
        vectors = batch.vectors[batch.tokens[_rows(batch)]]  # [M, T, E]
        pools = []
        for context in self.contexts:
            mask = context(batch) & whole(batch)
            outside, filled = ~mask[..., None], mask.any(dim=1, keepdim=True)
            mean = masked_mean(vectors, mask)
            pools += [
                vectors.masked_fill(outside, -torch.inf).amax(dim=1).where(filled, 0),
                vectors.masked_fill(outside, torch.inf).amin(dim=1).where(filled, 0),
                mean,
                masked_mean((vectors - mean[:, None]).square(), mask).sqrt(),
            ]
        return torch.cat(pools, dim=-1)


def whole(batch: Batch) -> Tensor:
    return batch.is_token[_rows(batch)]


def left(batch: Batch) -> Tensor:
    return batch.positions < batch.mentions[:, 1, None]


def target(batch: Batch) -> Tensor:
    return batch.is_target


def right(batch: Batch) -> Tensor:
    return batch.positions >= batch.mentions[:, 2, None]


def left_in_lexicon(batch: Batch) -> Tensor:
    return left(batch) & batch.in_lexicon[batch.tokens[_rows(batch)]]


def right_in_lexicon(batch: Batch) -> Tensor:
    return right(batch) & batch.in_lexicon[batch.tokens[_rows(batch)]]


def within(tokens: int, context: Context) -> Context:
    """A context without its words that are farther than this from the target."""
    return lambda batch: context(batch) & (batch.distances.abs() <= tokens)


def segment(batch: Batch) -> Tensor:
    """The words around the target, up to the nearest punctuation on each side."""
    is_stop = batch.is_punctuation[batch.tokens[_rows(batch)]]
    cut_off_left = (is_stop & left(batch)).flip(1).cumsum(dim=1).flip(1)
    cut_off_right = (is_stop & right(batch)).cumsum(dim=1)
    return cut_off_left + cut_off_right == 0


def connected(batch: Batch) -> Tensor:
    """The words that a short dependency path joins to the target."""
    heads, reached = batch.trees[_rows(batch), :, HEAD], batch.is_target
    for _ in range(EDGES_FROM_TARGET):
        with_heads = reached.long().scatter_add(1, heads, (reached & whole(batch)).long()) > 0
        reached = with_heads | reached.gather(1, heads)
    return reached & ~batch.is_target


def _rows(batch: Batch) -> Tensor:
    return batch.mentions[:, 0]


def _occurrences(batch: Batch, row: int, first: int, past: int) -> Tensor:
    """Mentions, [K, 3], for each run of tokens that is spelled like the given one."""
    twins, size = batch.trees[row, : batch.lengths[row], TWIN].tolist(), past - first
    starts = [at for at in range(len(twins)) if size and twins[at : at + size] == twins[first:past]]
    return batch.mentions.new_tensor([(row, at, at + size) for at in starts or [first]])


SIDES = left, target, right
LEXICON = left_in_lexicon, right_in_lexicon
