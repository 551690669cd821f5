"""The recogniser's training loop, with its seed and settings."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import torch

from tdsc.corpora.entities import TaggedText
from tdsc.features.vocabulary import build_vocabulary, count_words
from tdsc.features.word_vectors import WordVectors
from tdsc.mentions.tagger import Tagger
from tdsc.training.recogniser.augmentation import vary_tweet
from tdsc.training.recogniser.learner import Learner

SPACY_PIPELINE = "en_core_web_lg"
"""The source of the word vectors, and of the proper nouns from which names are invented."""
VOCABULARY_SIZE = 90_000
SEED = 0
EPOCHS = 16
BATCH_SIZE = 48
LEARNING_RATE = 0.006


def train_recogniser(
    train: list[TaggedText], vectors: WordVectors, proper_nouns: list[str], epochs: int = EPOCHS
) -> Tagger:
    """Train a recogniser on the tweets, whose names are varied anew in each epoch.

    `proper_nouns` are the words from which people's names are invented.
    """
    rng = random.Random(SEED)
    torch.manual_seed(SEED)
    counts = count_words(tweet.text for tweet in train)
    learner = Learner(build_vocabulary(counts, vectors, VOCABULARY_SIZE))
    names_by_type = defaultdict(list)
    for text, entities, _ in train:
        for start, end, entity_type in entities:
            names_by_type[entity_type].append(text[start:end])

    def varied() -> list[TaggedText]:
        shuffled = rng.sample(train, len(train))
        return [vary_tweet(tweet, names_by_type, proper_nouns, rng) for tweet in shuffled]

    fit(learner, varied, len(train), epochs, LEARNING_RATE)
    return learner.as_tagger()


def fit(
    learner: Any,
    next_epoch: Callable[[], Sequence[object]],
    epoch_size: int,
    epochs: int,
    learning_rate: float,
) -> None:
    """Train a module whose `loss` takes a batch. `next_epoch` returns `epoch_size` posts."""
    batch_starts = range(0, epoch_size, BATCH_SIZE)
    optimizer = torch.optim.AdamW(learner.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, learning_rate, epochs * len(batch_starts), pct_start=0.1
    )
    for _ in range(epochs):
        posts = next_epoch()
        for start in batch_starts:
            optimizer.zero_grad()
            learner.loss(posts[start : start + BATCH_SIZE]).backward()
            optimizer.step()
            schedule.step()
