"""The words that a model knows, with their frozen vectors."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tdsc.features.pretrained import WordVectors
from tdsc.features.tokens import UNKNOWN, tokenise

MIN_COUNT_WITHOUT_VECTOR = 10


@dataclass(frozen=True)
class Vocabulary:
    """Word 0 is the unknown word. Vectors are 8-bit `codes` [V, E] times `scales` [V, 1]."""

    words: list[str]
    codes: np.ndarray
    scales: np.ndarray

    @property
    def vector_size(self) -> int:
        return self.codes.shape[1]

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        return self.codes[ids] * self.scales[ids]


def build_vocabulary(texts: Iterable[str], pretrained: WordVectors, size: int) -> Vocabulary:
    """Take the words that recur in training first, then the most frequent pretrained ones.

    A frequent word with no pretrained vector, such as an emoji, gets a fixed random one.
    """
    rows = {word: row for row, word in enumerate(pretrained.words)}
    counts = Counter(word for text in texts for word in tokenise(text).words)
    recurring = (
        word
        for word, count in counts.most_common()
        if count >= (2 if word in rows else MIN_COUNT_WITHOUT_VECTOR)
    )
    reachable = (word for word in pretrained.words[: 2 * size] if tokenise(word).words == [word])
    words = list(dict.fromkeys(chain([UNKNOWN], recurring, reachable)))[:size]

    shape = len(words), pretrained.table.shape[1]
    table = np.random.default_rng(0).normal(0, pretrained.table[:size].std(), shape)
    known = [index for index, word in enumerate(words) if word in rows]
    table[known] = pretrained.table[[rows[words[index]] for index in known]]
    scales = np.abs(table).max(axis=1, keepdims=True).clip(min=1e-9) / 127
    return Vocabulary(words, np.round(table / scales).astype(np.int8), scales.astype(np.float32))
