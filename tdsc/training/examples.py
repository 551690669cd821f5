"""Training examples as labelled windows, and their batches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.evaluation.labelled import other_names
from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import LABELS, Example, Passage, Span

BATCHES_SORTED_TOGETHER = 16

NOT_OFFERED = -1

_CERTAIN = np.eye(len(LABELS), dtype=np.float32)


class MarkedText(NamedTuple):
    """A text with its mentions, and for each the share that every label has in it, [M, 3].

    A label is `NOT_OFFERED` if the labellers could not choose it. A name with no share at all is
    there to be hidden.
    """

    text: str
    spans: Sequence[Span]
    shares: np.ndarray

    @classmethod
    def labelled(cls, text: str, spans: Sequence[Span], labels: Sequence[int]) -> Self:
        return cls(text, spans, _CERTAIN[list(labels)])


class LabelledWindow(NamedTuple):
    """A window with shares for each of its mentions or, if it is a passage, for the whole."""

    window: Window
    shares: np.ndarray


def marked_texts(
    examples: Iterable[Example], repeats_apart: bool = False, lacking: Mapping[Example, int] = {}
) -> list[MarkedText]:
    """Examples that share a text share a pass through the network, where the model allows it.

    An example that is listed again weighs more in that pass, or else has a pass apart.
    `lacking` has the label that an example's file lacks, if any.
    """
    by_text: dict[tuple[str, int], list[tuple[Span, np.ndarray]]] = defaultdict(list)
    seen: Counter[Example] = Counter()
    for example in examples:
        shares = _CERTAIN[example.label].copy()
        if example in lacking:
            shares[lacking[example]] = NOT_OFFERED
        by_text[example.text, seen[example]] += [(span, shares) for span in example.spans]
        seen[example] += repeats_apart
    return [
        MarkedText(text, [span for span, _ in marked], np.stack([shares for _, shares in marked]))
        for (text, _), marked in by_text.items()
    ]


def labels_lacking(
    files: Collection[Sequence[Example]], is_fine_tuning: bool
) -> dict[Example, int]:
    """A file with two labels teaches only the choice between them, if the third is learned too.

    It is so where another file has it, or where a bundle is fine-tuned.
    """
    labels = [{example.label for example in file} for file in files]
    learned = set(range(len(LABELS))) if is_fine_tuning else set().union(*labels)
    return {
        example: label
        for file, own in zip(files, labels, strict=True)
        if len(own) == len(LABELS) - 1
        for label in learned - own
        for example in file
    }


def with_other_names(marked: Sequence[MarkedText]) -> list[MarkedText]:
    """Or a blind model would read the names that a corpus has not labelled."""
    others = other_names([post.text for post in marked], [post.spans for post in marked])
    return [
        MarkedText(text, [*spans, *own], np.pad(shares, [(0, len(own)), (0, 0)]))
        for (text, spans, shares), own in zip(marked, others, strict=True)
    ]


def target_windows(featuriser: Featuriser, marked: Sequence[MarkedText]) -> list[LabelledWindow]:
    texts, spans, shares = zip(*marked, strict=True)
    windows = featuriser.windows(texts, spans)
    bounds = np.cumsum([len(window.mentions) for window in windows])
    examples = map(LabelledWindow, windows, np.split(np.concatenate(shares), bounds[:-1]))
    return [example for example in examples if example.shares.any()]


def passage_windows(featuriser: Featuriser, passages: Sequence[Passage]) -> list[LabelledWindow]:
    windows = featuriser.passages([passage.text for passage in passages])
    return list(map(LabelledWindow, windows, (_CERTAIN[[passage.label]] for passage in passages)))


def class_weights(examples: Iterable[LabelledWindow], balanced: bool) -> np.ndarray:
    """Balanced weights give each class the same total, and have a mean of 1 over the labels."""
    if not balanced:
        return np.ones(len(LABELS))
    counts = (
        np.concatenate([example.shares for example in examples])
        .clip(min=0)
        .sum(axis=0, dtype=float)
    )
    return counts.sum() / np.count_nonzero(counts) / counts.clip(min=1)


def shuffled_batches(
    examples: Sequence[LabelledWindow], size: int, rng: np.random.Generator
) -> list[list[LabelledWindow]]:
    """One epoch in random order. Batches hold similar lengths, which halves the padding."""
    shuffled = [examples[index] for index in rng.permutation(len(examples))]
    batches = []
    pool_size = size * BATCHES_SORTED_TOGETHER
    for start in range(0, len(shuffled), pool_size):
        pool = sorted(shuffled[start : start + pool_size], key=lambda item: item.window.length)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in rng.permutation(len(batches))]
