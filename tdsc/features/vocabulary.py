"""The words that a model knows, with their frozen vectors."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources import files
from itertools import chain

import numpy as np

from tdsc.features.token_table import token_table
from tdsc.features.tokens import NAME, PLACE, UNKNOWN, tokenise
from tdsc.features.word_vectors import WordVectors

UNKNOWN_ID = 0

MIN_COUNT_WITH_VECTOR = 2
MIN_COUNT_WITHOUT_VECTOR = 10
"""How often training must meet a word for the vocabulary to put it before the pretrained ones."""

PUNCTUATION = {".", ",", ";", ":", "!", "?", "..."}


@dataclass(frozen=True)
class Vocabulary:
    """The V words that a model knows, of which the first is the unknown word.

    Their vectors are 8-bit `codes` [V, E] times `scales` [V, 1]. `in_lexicon` [V] marks the words
    of a sentiment lexicon, for the models that use one.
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
        """Whether each word is a punctuation mark, [V]."""
        return np.array([word in PUNCTUATION for word in self.words])

    def vectors(self, ids: np.ndarray) -> np.ndarray:
        """Return the vector of each word id, in floats."""
        return self.codes[ids] * self.scales[ids]


NO_WORDS = Vocabulary([UNKNOWN], np.zeros((1, 1), np.int8), np.ones((1, 1), np.float32))
"""For models whose encoder brings its own word pieces."""


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Tokenise the texts, and count how often each word occurs in them."""
    return token_table(list(texts)).word_counts()


def build_vocabulary(
    counts: Counter[str], pretrained: WordVectors, size: int, hidden: Container[str] | None = None
) -> Vocabulary:
    """Make a vocabulary of the words that recur in training, then of frequent pretrained ones.

    It has at most `size` words. A frequent word with no pretrained vector, such as an emoji, gets a
    fixed random one. `hidden` is given for a model that may not see names: those words are left
    out, and the placeholders for names and places are put in.
    """
    rows = {word: row for row, word in enumerate(pretrained.words)}
    placeholders = [UNKNOWN] if hidden is None else [UNKNOWN, NAME, PLACE]
    recurring = (
        word
        for word, count in counts.most_common()
        if count >= (MIN_COUNT_WITH_VECTOR if word in rows else MIN_COUNT_WITHOUT_VECTOR)
    )
    # A word that the tokeniser would split or respell could never be looked up.
    reachable = (word for word in pretrained.words[: 2 * size] if tokenise(word).words == [word])
    candidates = dict.fromkeys(chain(placeholders, recurring, reachable))
    words = [word for word in candidates if word not in (hidden or ())][:size]

    shape = len(words), pretrained.table.shape[1]
    vectors = np.random.default_rng(0).normal(0, pretrained.table[:size].std(), shape)
    known = [index for index, word in enumerate(words) if word in rows]
    vectors[known] = pretrained.table[[rows[words[index]] for index in known]]
    return Vocabulary(words, *_round_to_int8(vectors))


def with_lexicon(vocabulary: Vocabulary) -> Vocabulary:
    """Return the vocabulary with the words of the sentiment lexicon marked."""
    lexicon = sentiment_lexicon()
    return replace(vocabulary, in_lexicon=np.array([word in lexicon for word in vocabulary.words]))


def sentiment_lexicon() -> dict[str, float]:
    """Return VADER's words (Hutto and Gilbert 2014), each with a valence from -4 to 4."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {word.lower(): float(valence) for word, valence, *_ in rows}


def _round_to_int8(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return 8-bit codes [V, E], and the scale [V, 1] that turns each row back into its vector."""
    scales = np.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-9) / 127
    return np.round(vectors / scales).astype(np.int8), scales.astype(np.float32)
