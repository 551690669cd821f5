"""Training examples as labelled windows, and their batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from tdsc.errors import InputError
from tdsc.evaluation.labelled import completed_spans, guessed_kinds
from tdsc.evaluation.measures import lacking_classes
from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import LABELS, Example, Passage, TargetSpan
from tdsc.training.splits import Splits

BATCHES_SORTED_TOGETHER = 16

NOT_OFFERED = -1

_CERTAIN = np.eye(len(LABELS), dtype=np.float32)


class MarkedText(NamedTuple):
    """A text with its mentions, and for each the share that every label has in it, [M, 3].

    A label is `NOT_OFFERED` if the labellers could not choose it. A name with no share at all is
    there to be hidden, or for the model that is fine-tuned to label. `offset` is the number of its
    file in `data.offset_files`, counted from 1, or 0 if the file is not there.
    """

    text: str
    spans: Sequence[TargetSpan]
    shares: np.ndarray
    offset: int = 0

    @classmethod
    def labelled(cls, text: str, spans: Sequence[TargetSpan], labels: Sequence[int]) -> Self:
        return cls(text, spans, _CERTAIN[list(labels)])


class LabelledWindow(NamedTuple):
    """A window with shares for each of its mentions or, if it is a passage, for the whole."""

    window: Window
    shares: np.ndarray
    offset: int = 0


def marked_texts(
    examples: Iterable[Example],
    repeats_apart: bool = False,
    lacking: Mapping[Example, int] = {},
    offsets: Mapping[Example, int] = {},
) -> list[MarkedText]:
    """Examples that share a text share a pass through the network, where the model allows it.

    An example that is listed again weighs more in that pass, or else has a pass apart.
    `lacking` has the label that an example's file lacks, if any, and `offsets` that file's offset.
    """
    by_text: dict[tuple[str, int, int], list[tuple[TargetSpan, np.ndarray]]] = defaultdict(list)
    seen: Counter[Example] = Counter()
    for example in examples:
        shares = _CERTAIN[example.label].copy()
        if example in lacking:
            shares[lacking[example]] = NOT_OFFERED
        key = example.text, seen[example], offsets.get(example, 0)
        by_text[key] += [(span, shares) for span in example.target_spans]
        seen[example] += repeats_apart
    return [
        MarkedText(text, [span for span, _ in own], np.stack([shares for _, shares in own]), offset)
        for (text, _, offset), own in by_text.items()
    ]


def class_lacking(splits: Splits, is_fine_tuning: bool) -> dict[str, int]:
    """The class that each training or dev file lacks, where the model learns it elsewhere.

    That is from another file, or from the bundle that is fine-tuned. Such a file teaches and tests
    only the choice between its two classes. A file of one class adds to the others, and lacks what
    they all do.
    """
    train, dev = splits.train_by_file, splits.dev
    lacks = {
        name: set(lacking_classes([x.label for x in [*train.get(name, ()), *dev.get(name, ())]]))
        for name in train | dev
    }
    all_lack = set.intersection(*(lacks[name] for name in train))
    if is_fine_tuning and len(all_lack) > 1:
        [only] = set(range(len(LABELS))) - all_lack
        raise InputError(
            f"{', '.join(train)}: all or nearly all labels are {LABELS[only]}, which teaches no "
            "choice. Label posts of the other classes too."
        )
    unlearned = set() if is_fine_tuning else all_lack
    return {
        name: label
        for name, own in lacks.items()
        for label in (own if len(own) <= 1 else all_lack) - unlearned
    }


def by_example(
    lacking: Mapping[str, int], files: Mapping[str, Sequence[Example]]
) -> dict[Example, int]:
    """A stray example of the class that its file lacks is taken as it is."""
    return {
        example: label
        for name, label in lacking.items()
        for example in files.get(name, ())
        if example.label != label
    }


def with_other_names(marked: Sequence[MarkedText]) -> list[MarkedText]:
    """Mark the names that a corpus has not labelled, or a blind model would read them."""
    completed = completed_spans([post.text for post in marked], [post.spans for post in marked])
    return [
        post._replace(
            spans=spans, shares=np.pad(post.shares, [(0, len(spans) - len(post.spans)), (0, 0)])
        )
        for post, spans in zip(marked, completed, strict=True)
    ]


def with_countries_as_places(marked: Sequence[MarkedText]) -> list[MarkedText]:
    """Make a place of each actor that the recogniser takes for one.

    A corpus calls China an actor in "China lied", but in scoring it will be a place. So the model
    learns that a place too can be blamed.
    """
    guesses = guessed_kinds([post.text for post in marked], [post.spans for post in marked])
    changed = []
    for post in marked:
        spans = [
            span._replace(kind=guess) if (span.kind, guess) == ("actor", "place") else span
            for span, guess in zip(post.spans, guesses, strict=False)
        ]
        changed.append(post._replace(spans=spans))
    return changed


def target_windows(featuriser: Featuriser, marked: Sequence[MarkedText]) -> list[LabelledWindow]:
    texts, spans, shares, offsets = zip(*marked, strict=True)
    windows = featuriser.windows(texts, spans)
    bounds = np.cumsum([len(window.mentions) for window in windows])
    window_shares = np.split(np.concatenate(shares), bounds[:-1])
    window_offsets = np.repeat(offsets, list(map(len, spans)))[bounds - 1].tolist()
    examples = map(LabelledWindow, windows, window_shares, window_offsets)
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
