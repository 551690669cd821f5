"""Shuffles an epoch's examples into batches, and pairs batches of targets with ones of passages."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from tdsc.models.registry import MODELS
from tdsc.training.checkpoint import Stage
from tdsc.training.data import TrainingData
from tdsc.training.examples import LabelledWindow

BATCHES_SORTED_TOGETHER = 16

StepBatches = tuple[list[LabelledWindow], list[LabelledWindow]]
"""One step's batch of targets and its batch of passages, either of which may be empty."""


def epoch_steps(
    training_data: TrainingData, stage: Stage, rng: np.random.Generator
) -> list[StepBatches]:
    """Shuffle the training data into one epoch's steps, each a batch of targets and of passages.

    A passage is a text with one label for the whole, and the stage "passages" has only those. If
    the model learns from them throughout, each step on targets also has a batch of passages
    (MTTDSC's eq. 4). Optional passages are spread over the steps, so that an epoch meets each once.
    """
    size = training_data.config.training.batch_size
    if stage == "passages":
        return [([], batch) for batch in shuffled_batches(training_data.passages, size, rng)]
    endless_passages = chain.from_iterable(
        shuffled_batches(training_data.passages, size, rng) for _ in count()
    )
    share = _share_of_steps_with_passages(training_data)
    steps = []
    for step, targets in enumerate(shuffled_batches(training_data.targets, size, rng)):
        passages_are_due = int((step + 1) * share) > int(step * share)
        steps.append((targets, next(endless_passages) if passages_are_due else []))
    return steps


def _share_of_steps_with_passages(training_data: TrainingData) -> float:
    """Return the share of training steps on targets that also take a batch of passages.

    Passages are the auxiliary task: texts with one label for the whole.
    """
    use_of_passages = MODELS[training_data.config.model.name].passages
    if use_of_passages == "throughout":
        return 1
    if use_of_passages == "optional":
        return min(len(training_data.passages) / len(training_data.targets), 1)
    return 0


def shuffled_batches(
    examples: Sequence[LabelledWindow], size: int, rng: np.random.Generator
) -> list[list[LabelledWindow]]:
    """Deal each example once into batches, and return those in random order.

    A batch holds examples of similar length, which halves the padding.
    """
    shuffled = [examples[index] for index in rng.permutation(len(examples))]
    batches = []
    pool_size = size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool_size):
        pool = sorted(shuffled[start : start + pool_size], key=lambda item: item.window.length)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in rng.permutation(len(batches))]
