"""A batch: several windows as the padded tensors that a model reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tdsc.features.dependency_trees import HEAD, RELATION
from tdsc.features.vocabulary import Vocabulary
from tdsc.features.windows import Window
from tdsc.features.word_pieces import Pieces

_ABSENT = torch.empty(0)


class Batch(NamedTuple):
    """A model's input: B windows (stretches of text that it reads in one pass) as padded tensors.

    A window has at most T tokens and P word pieces. The batch has U distinct words and M mentions.
    A layer that acts on each word alone runs on U vectors, several times fewer than B * T. Rows are
    padded on the right with zeros. A field that the model does not use is empty.
    """

    vectors: Tensor  # [U, E], the vector of each distinct word
    tokens: Tensor  # [B, T], each token's row in `vectors`
    lengths: Tensor  # [B], in tokens
    mentions: Tensor  # [M, 3]: window, first token, past last token
    words: Tensor = _ABSENT  # [U], each distinct word's number in the vocabulary
    is_punctuation: Tensor = _ABSENT  # [U]
    in_lexicon: Tensor = _ABSENT  # [U], whether the sentiment lexicon has the word
    trees: Tensor = _ABSENT  # [B, T, 4]: TAG, HEAD, RELATION, TWIN
    pieces: Tensor = _ABSENT  # [B, P, 3]: id, segment, and 1 unless it is padding
    pieces_of_tokens: Tensor = _ABSENT  # [B, T, 2]: first piece, past last piece

    def to(self, device: torch.device | str) -> Batch:
        """Return the batch with all its tensors on the device."""
        return Batch(*(tensor.to(device) for tensor in self))

    @property
    def positions(self) -> Tensor:
        """The numbers from 0 to T - 1, [T]."""
        return torch.arange(self.tokens.shape[1], device=self.tokens.device)

    @property
    def is_token(self) -> Tensor:
        """Whether each position holds a token and not padding, [B, T]."""
        return self.positions < self.lengths[:, None]

    @property
    def is_target(self) -> Tensor:
        """Whether each token of a mention's window is part of that mention, [M, T]."""
        _, first, past = self.mentions.T[..., None]
        return (first <= self.positions) & (self.positions < past)

    @property
    def distances(self) -> Tensor:
        """How far each token is from a mention: negative before it and zero in it, [M, T]."""
        _, first, past = self.mentions.T[..., None]
        before = (self.positions - first).clamp(max=0)
        after = (self.positions - past + 1).clamp(min=0)
        return before + after

    @property
    def edges(self) -> Tensor:
        """Whether two tokens are the same one, or are joined in the dependency tree, [B, T, T]."""
        is_self = self.positions[:, None] == self.positions
        return self._is_head | self._is_head.mT | is_self

    @property
    def relations(self) -> Tensor:
        """The dependency relation between two tokens in either order, or else 0, [B, T, T]."""
        to_heads = self._is_head * self.trees[..., RELATION, None]
        return to_heads.maximum(to_heads.mT)

    @property
    def _is_head(self) -> Tensor:
        """Whether the second token is the head of the first in the dependency tree, [B, T, T]."""
        return (self.trees[..., HEAD, None] == self.positions) & self.is_token[..., None]

    @property
    def backward_order(self) -> Tensor:
        """The positions that reverse each window and leave its padding at the end, [B, T]."""
        return (self.lengths[:, None] - 1 - self.positions).clamp(min=0)


def make_batch(windows: Sequence[Window], vocabulary: Vocabulary) -> Batch:
    """Pad tokenised stretches of text into one batch, with the vector of each distinct word."""
    ids = _stack_padded([window.ids for window in windows])
    distinct, tokens = np.unique(ids.numpy(), return_inverse=True)
    mentions = [(row, *span) for row, window in enumerate(windows) for span in window.mentions]
    all_pieces = [window.pieces for window in windows if window.pieces]
    in_lexicon = vocabulary.in_lexicon
    return Batch(
        vectors=torch.from_numpy(vocabulary.vectors(distinct)),
        tokens=torch.from_numpy(tokens.reshape(ids.shape)),
        lengths=torch.tensor([len(window.ids) for window in windows]),
        mentions=torch.tensor(mentions, dtype=torch.int64).reshape(-1, 3),
        words=torch.from_numpy(distinct),
        is_punctuation=torch.from_numpy(vocabulary.is_punctuation[distinct]),
        in_lexicon=_ABSENT if in_lexicon is None else torch.from_numpy(in_lexicon[distinct]),
        trees=_stack_padded([window.tree for window in windows if window.tree is not None]),
        pieces=_stack_padded([_piece_columns(pieces) for pieces in all_pieces]),
        pieces_of_tokens=_stack_padded([pieces.of_tokens for pieces in all_pieces]),
    )


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Average `values` [B, T, D] over the positions where `mask` [B, T] is true, giving [B, D].

    The mean of no position is zero.
    """
    weights = mask / mask.sum(dim=1, keepdim=True).clamp(min=1)
    return (weights[:, None] @ values).squeeze(1)


def _piece_columns(pieces: Pieces) -> np.ndarray:
    """Return each piece's id, its segment, and a 1 that tells it from padding, [P, 3]."""
    return np.stack([pieces.ids, pieces.segments, np.ones_like(pieces.ids)], axis=1)


def _stack_padded(arrays: Sequence[np.ndarray]) -> Tensor:
    """Stack arrays of whole numbers into one tensor, with zeros after the shorter ones."""
    if not arrays:
        return _ABSENT
    longest = max(map(len, arrays))
    padded = np.zeros((len(arrays), longest, *arrays[0].shape[1:]), dtype=np.int64)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded)
