"""Turns texts and their mentions into batches of tensors."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tdsc.features.tokens import tokenise
from tdsc.features.vocabulary import Vocabulary
from tdsc.records import Span


class Window(NamedTuple):
    """Word ids that a model reads in one pass, and each mention's [first, past last) token."""

    ids: np.ndarray
    mentions: list[Span]


class Batch(NamedTuple):
    """B windows of at most T tokens, with U distinct words and M mentions among them.

    A layer that acts on each word alone runs on U vectors, several times fewer than B * T.
    """

    vectors: Tensor  # [U, E]
    tokens: Tensor  # [B, T], rows of `vectors`, padded on the right
    lengths: Tensor  # [B]
    mentions: Tensor  # [M, 3]: window, first token, past last token

    def to(self, device: torch.device) -> Batch:
        return Batch(*(tensor.to(device) for tensor in self))


class Featuriser:
    def __init__(self, vocabulary: Vocabulary, max_tokens: int) -> None:
        self.vocabulary = vocabulary
        self.max_tokens = max_tokens
        self._ids = {word: index for index, word in enumerate(vocabulary.words)}

    def windows(self, text: str, spans: Sequence[Span]) -> list[Window]:
        """One window for a text that fits, else one around each mention; mentions keep order."""
        words, starts, ends = tokenise(text)
        ids = self._encode(words)
        mentions = [(bisect_right(ends, start), bisect_left(starts, end)) for start, end in spans]
        if len(ids) <= self.max_tokens:
            return [Window(ids, mentions)] if mentions else []
        return [self._window_around(ids, *mention) for mention in mentions]

    def passage(self, text: str) -> Window:
        return Window(self._encode(tokenise(text).words[: self.max_tokens]), [])

    def batch(self, windows: Sequence[Window]) -> Batch:
        lengths = [len(window.ids) for window in windows]
        ids = np.zeros((len(windows), max(lengths)), dtype=np.int64)
        for row, window in zip(ids, windows, strict=True):
            row[: len(window.ids)] = window.ids
        distinct, tokens = np.unique(ids, return_inverse=True)
        mentions = [(row, *span) for row, window in enumerate(windows) for span in window.mentions]
        return Batch(
            vectors=torch.from_numpy(self.vocabulary.vectors(distinct)),
            tokens=torch.from_numpy(tokens.reshape(ids.shape)),
            lengths=torch.tensor(lengths),
            mentions=torch.tensor(mentions, dtype=torch.int64).reshape(-1, 3),
        )

    def _encode(self, words: list[str]) -> np.ndarray:
        return np.array([self._ids.get(word, 0) for word in words] or [0], dtype=np.int32)

    def _window_around(self, ids: np.ndarray, first: int, past: int) -> Window:
        past = min(past, first + self.max_tokens)
        left = first - (self.max_tokens - (past - first)) // 2
        left = min(max(left, 0), len(ids) - self.max_tokens)
        return Window(ids[left : left + self.max_tokens], [(first - left, past - left)])
