"""Untrained networks with large random weights, and a batch for them."""

import numpy as np
import torch

from tdsc.config import TrainConfig
from tdsc.features.dependency_trees import Parser
from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import Vocabulary
from tdsc.models.registry import build_member

WIDTH = 5
WORDS = ["<unknown>", "a", "b", "c", "d", "good", ","]
VOCABULARY = Vocabulary(
    WORDS,
    np.random.default_rng(0).integers(-127, 128, (len(WORDS), WIDTH), dtype=np.int8),
    np.full((len(WORDS), 1), 0.01, np.float32),
    in_lexicon=np.array([word == "good" for word in WORDS]),
)
FEATURISER = Featuriser(VOCABULARY, 128, Parser("none", "0", ["NN", "JJ"], ["x", "y", "z"]))


def vectors(ids):
    return torch.from_numpy(VOCABULARY.vectors(np.array(ids, dtype=int)))


def network(name, **settings):
    """Build the model of that name, with large random weights."""
    torch.manual_seed(0)
    config = TrainConfig(data={"train": "none"}, model={"name": name, **settings})
    model = build_member(config.model, FEATURISER).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model
