"""Labelled windows, and the order in which a member meets them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import LABELS, Example, Passage, Span

BATCHES_SORTED_TOGETHER = 16


class Lesson(NamedTuple):
    """A window with a label for each of its mentions or, if it is a passage, for the whole."""

    window: Window
    labels: list[int]


def target_lessons(featuriser: Featuriser, examples: Iterable[Example]) -> list[Lesson]:
    """Examples that share a text share a pass through the network, where the model allows it."""
    by_text: dict[str, list[tuple[Span, int]]] = defaultdict(list)
    for example in examples:
        by_text[example.text] += [(span, example.label) for span in example.spans]
    spans = [[span for span, _ in marked] for marked in by_text.values()]
    labels = (label for marked in by_text.values() for _, label in marked)
    return [
        Lesson(window, [next(labels) for _ in window.mentions])
        for window in featuriser.windows(list(by_text), spans)
    ]


def passage_lessons(featuriser: Featuriser, passages: Iterable[Passage]) -> list[Lesson]:
    return [Lesson(featuriser.passage(passage.text), [passage.label]) for passage in passages]


def class_weights(lessons: Iterable[Lesson], balanced: bool) -> np.ndarray:
    """Balanced weights give each class the same total, and have a mean of 1 over the labels."""
    counts = np.bincount([x for lesson in lessons for x in lesson.labels], minlength=len(LABELS))
    if not balanced:
        return np.ones(len(LABELS))
    return counts.sum() / np.count_nonzero(counts) / counts.clip(min=1)


def shuffled_batches(
    lessons: Sequence[Lesson], size: int, rng: np.random.Generator
) -> list[list[Lesson]]:
    """One epoch in random order. Batches hold similar lengths, which halves the padding."""
    shuffled = [lessons[index] for index in rng.permutation(len(lessons))]
    batches = []
    pool_size = size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool_size):
        pool = sorted(shuffled[start : start + pool_size], key=lambda item: item.window.length)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in rng.permutation(len(batches))]
