"""The words that a model knows, with their frozen vectors."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from itertools import chain

import numpy as np

from tdsc.features.pretrained import WordVectors
from tdsc.features.token_table import token_table
from tdsc.features.tokens import NAME, PLACE, UNKNOWN, tokenise

MIN_COUNT_WITHOUT_VECTOR = 10
PUNCTUATION = {".", ",", ";", ":", "!", "?", "..."}


@dataclass(frozen=True)
class Vocabulary:
    """Word 0 is the unknown word. Vectors are 8-bit `codes` [V, E] times `scales` [V, 1].

    `in_lexicon` [V] marks the words of a sentiment lexicon, for the models that use one.
    """

    words: list[str]
    codes: np.ndarray
    scales: np.ndarray
    in_lexicon: np.ndarray | None = None

    @property
    def vector_size(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def is_punctuation(self) -> np.ndarray:
        return np.array([word in PUNCTUATION for word in self.words])

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        return self.codes[ids] * self.scales[ids]


NO_WORDS = Vocabulary([UNKNOWN], np.zeros((1, 1), np.int8), np.ones((1, 1), np.float32))
"""For models whose encoder brings its own word pieces."""


def count_words(texts: Iterable[str]) -> Counter[str]:
    return token_table(list(texts)).word_counts()


def build_vocabulary(
    counts: Counter[str], pretrained: WordVectors, size: int, hidden: Container[str] | None = None
) -> Vocabulary:
    """Take the words that recur in training first, then the most frequent pretrained ones.

    A frequent word with no pretrained vector, such as an emoji, gets a fixed random one.
    Where there are `hidden` words, they are left out, and the placeholders of names are put in.
    """
    rows = {word: row for row, word in enumerate(pretrained.words)}
    recurring = (
        word
        for word, count in counts.most_common()
        if count >= (2 if word in rows else MIN_COUNT_WITHOUT_VECTOR)
    )
    reachable = (word for word in pretrained.words[: 2 * size] if tokenise(word).words == [word])
    first = [UNKNOWN] if hidden is None else [UNKNOWN, NAME, PLACE]
    words = list(dict.fromkeys(chain(first, recurring, reachable)))
    words = [word for word in words if word not in (hidden or ())][:size]

    shape = len(words), pretrained.table.shape[1]
    table = np.random.default_rng(0).normal(0, pretrained.table[:size].std(), shape)
    known = [index for index, word in enumerate(words) if word in rows]
    table[known] = pretrained.table[[rows[words[index]] for index in known]]
    scales = np.abs(table).max(axis=1, keepdims=True).clip(min=1e-9) / 127
    return Vocabulary(words, np.round(table / scales).astype(np.int8), scales.astype(np.float32))


def with_lexicon(vocabulary: Vocabulary) -> Vocabulary:
    lexicon = sentiment_lexicon()
    return replace(vocabulary, in_lexicon=np.array([word in lexicon for word in vocabulary.words]))


def sentiment_lexicon() -> dict[str, float]:
    """VADER's words (Hutto and Gilbert 2014), each with a valence from -4 to 4."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    return {word.lower(): float(valence) for word, valence, *_ in (x.split("\t") for x in lines)}
