"""Groups windows of like length into the batches in which they are scored."""

from collections.abc import Iterator, Sequence

import numpy as np

from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.windows import Window

MENTIONS_IN_A_BATCH = 256
TOKENS_IN_A_BATCH = 8192
GPU_BATCH_FACTOR = 4
"""A batch for a GPU may have this many times as many mentions and tokens."""
ENCODER_TOKENS_IN_A_CPU_BATCH = 512
"""An encoder's states for more would not stay in the processor's cache."""

IndexedBatch = tuple[np.ndarray, Batch]
"""The index of each of a batch's mentions among those of all windows, and that batch."""


def indexed_batches(
    featuriser: Featuriser, windows: Sequence[Window], for_gpu: bool = False
) -> Iterator[IndexedBatch]:
    """Yield padded batches for scoring, each with the indices that put its mentions back in order.

    A window is the tokens that a network reads in one pass, with the mentions among them.
    """
    bounds = np.cumsum([0, *(len(window.mentions) for window in windows)]).tolist()
    for chosen in batches_by_length(windows, for_gpu):
        rows = [row for index in chosen for row in range(bounds[index], bounds[index + 1])]
        yield np.array(rows, dtype=int), featuriser.batch([windows[index] for index in chosen])


def batches_by_length(windows: Sequence[Window], for_gpu: bool = False) -> Iterator[list[int]]:
    """Group a model's inputs into batches of like length, and yield the indices in each batch.

    A batch has little padding and a bounded size. The shortest inputs come first.
    """
    factor = GPU_BATCH_FACTOR if for_gpu else 1
    most_mentions = factor * MENTIONS_IN_A_BATCH
    most_tokens = factor * TOKENS_IN_A_BATCH
    if windows and windows[0].pieces and not for_gpu:
        most_tokens = ENCODER_TOKENS_IN_A_CPU_BATCH
    chosen: list[int] = []
    mentions = 0
    for index in sorted(range(len(windows)), key=lambda index: windows[index].length):
        chosen.append(index)
        mentions += len(windows[index].mentions)
        padded_tokens = len(chosen) * windows[index].length
        if mentions >= most_mentions or padded_tokens >= most_tokens:
            yield chosen
            chosen = []
            mentions = 0
    if chosen:
        yield chosen
