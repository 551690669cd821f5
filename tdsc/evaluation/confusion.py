"""Counts confusion matrices, and works out accuracy and F1 from one or from a stack of them.

A confusion matrix has a row for each true label, and a column for each predicted one.
"""

from collections.abc import Sequence

import numpy as np

from tdsc.records import LABELS


def count_label_combinations(*labellings: Sequence[int]) -> np.ndarray:
    """Count the examples with each combination of labels, with one axis for each labelling.

    For true and predicted labels, that is the confusion matrix.
    """
    counts = np.zeros([len(LABELS)] * len(labellings), dtype=np.int64)
    np.add.at(counts, tuple(map(list, labellings)), 1)
    return counts


def accuracy(confusion: np.ndarray) -> np.ndarray:
    """Return the accuracy of a confusion matrix, or of each in a stack of them."""
    return confusion.trace(axis1=-2, axis2=-1) / confusion.sum(axis=(-2, -1))


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    """Return the macro-F1 of a confusion matrix, or of each in a stack of them.

    The mean is over only the classes that occur among the true labels.
    """
    return f1_of_each_class(confusion).mean(axis=-1, where=confusion.sum(axis=-1) > 0)


def f1_of_each_class(confusion: np.ndarray) -> np.ndarray:
    """Return the F1 of negative, neutral and positive, for a confusion matrix or a stack."""
    gold_plus_predicted = confusion.sum(axis=-1) + confusion.sum(axis=-2)
    return 2 * confusion.diagonal(axis1=-2, axis2=-1) / gold_plus_predicted.clip(min=1)
