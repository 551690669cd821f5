"""Labelled windows, and the order in which a member meets them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import LABELS, Example, Passage, Span

BATCHES_SORTED_TOGETHER = 16

_CERTAIN = np.eye(len(LABELS), dtype=np.float32)


class MarkedText(NamedTuple):
    """A text with its mentions, and for each the share that every label has in it, [M, 3]."""

    text: str
    spans: Sequence[Span]
    shares: np.ndarray

    @classmethod
    def labelled(cls, text: str, spans: Sequence[Span], labels: Sequence[int]) -> Self:
        return cls(text, spans, _CERTAIN[list(labels)])


class Lesson(NamedTuple):
    """A window with shares for each of its mentions or, if it is a passage, for the whole."""

    window: Window
    shares: np.ndarray


def marked_texts(examples: Iterable[Example], repeats_apart: bool = False) -> list[MarkedText]:
    """Examples that share a text share a pass through the network, where the model allows it.

    An example that is listed again weighs more in that pass, or else has a pass apart.
    """
    by_text: dict[tuple[str, int], list[tuple[Span, int]]] = defaultdict(list)
    seen: Counter[Example] = Counter()
    for example in examples:
        by_text[example.text, seen[example]] += [(span, example.label) for span in example.spans]
        seen[example] += repeats_apart
    return [
        MarkedText.labelled(text, *zip(*marked, strict=True))
        for (text, _), marked in by_text.items()
    ]


def target_lessons(featuriser: Featuriser, marked: Sequence[MarkedText]) -> list[Lesson]:
    texts, spans, shares = zip(*marked, strict=True)
    windows = featuriser.windows(texts, spans)
    bounds = np.cumsum([len(window.mentions) for window in windows])
    return list(map(Lesson, windows, np.split(np.concatenate(shares), bounds[:-1])))


def passage_lessons(featuriser: Featuriser, passages: Sequence[Passage]) -> list[Lesson]:
    windows = featuriser.passages([passage.text for passage in passages])
    return list(map(Lesson, windows, (_CERTAIN[[passage.label]] for passage in passages)))


def class_weights(lessons: Iterable[Lesson], balanced: bool) -> np.ndarray:
    """Balanced weights give each class the same total, and have a mean of 1 over the labels."""
    if not balanced:
        return np.ones(len(LABELS))
    counts = np.concatenate([lesson.shares for lesson in lessons]).sum(axis=0, dtype=float)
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
