import re
from string import ascii_lowercase

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import build_vocabulary, count_words
from tdsc.features.word_vectors import WordVectors

LETTERS = WordVectors(list(ascii_lowercase), np.random.default_rng(0).normal(size=(26, 5)))
FEATURISER = Featuriser(build_vocabulary(count_words([]), LETTERS, 30), max_tokens=8)


@given(st.lists(st.sampled_from(ascii_lowercase), min_size=1, max_size=30))
def test_each_mention_points_at_its_word_in_a_text_of_any_length(words):
    text = " ".join(words)
    windows = FEATURISER.windows([text], [[match.span() for match in re.finditer(r"\w", text)]])
    marked = [window.ids[first:past] for window in windows for first, past in window.mentions]
    assert [FEATURISER.vocabulary.words[index] for [index] in marked] == words
    assert {len(window.ids) for window in windows} == {min(len(words), 8)}


def test_a_long_text_keeps_words_on_both_sides_of_a_mention():
    [window] = FEATURISER.windows([" ".join(ascii_lowercase)], [[(24, 27)]])
    assert "".join(FEATURISER.vocabulary.words[index] for index in window.ids) == "jklmnopq"


def test_eight_bit_vectors_are_within_half_a_step_of_the_originals():
    error = np.abs(FEATURISER.vocabulary.vectors(np.arange(1, 27)) - LETTERS.table).max(axis=1)
    assert (error <= np.abs(LETTERS.table).max(axis=1) / 254 + 1e-6).all()


def test_words_that_recur_in_training_come_first():
    vocabulary = build_vocabulary(count_words(["z z rare"] + ["🎉"] * 10), LETTERS, 4)
    assert vocabulary.words == ["<unknown>", "🎉", "z", "a"]
