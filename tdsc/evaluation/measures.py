"""The measures of a model's labels, as in section 4.3 of the MTTDSC paper, and of calibration."""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np

from tdsc.evaluation.confusion import (
    accuracy,
    count_label_combinations,
    f1_of_each_class,
    macro_f1,
)
from tdsc.records import LABELS

MIN_SHARE_OF_A_CLASS = 0.02
"""A file lacks a class that has a smaller share of its labels.

A few stray labels teach a model no more about the class, and test it no better, than none.
"""
SCARCE_CLASS_RATIO = 1 / 3
"""A class is scarce in a file whose labels have it under this ratio as often as a model gives it.

The labellers then hardly had that class as a choice.
"""

# The true label less the predicted one, for each cell of a confusion matrix.
_DISTANCES = np.subtract.outer(range(len(LABELS)), range(len(LABELS)))


def class_shares(labels: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return the shares of the labels that are negative, neutral and positive."""
    return np.bincount(labels, minlength=len(LABELS)) / len(labels)


def lacking_classes(labels: Sequence[int]) -> list[int]:
    """Return the classes that are absent from the labels, or so rare that they count as absent.

    The limit is `MIN_SHARE_OF_A_CLASS`.
    """
    return np.flatnonzero(class_shares(labels) < MIN_SHARE_OF_A_CLASS).tolist()


def label_scores(gold: Sequence[int], predicted: Sequence[int]) -> dict[str, Any]:
    """Return accuracy, F1 and the other measures of predicted labels against the true ones.

    Macro averages are over the classes that `gold` has. A prediction of any other class is a miss,
    and adds no class to the average.
    """
    confusion = count_label_combinations(gold, predicted)
    hits = confusion.diagonal()
    gold_counts, predicted_counts = confusion.sum(axis=1), confusion.sum(axis=0)
    is_in_gold = gold_counts > 0
    f1 = f1_of_each_class(confusion)
    # Pairs in which the first is labelled higher than the second, and predicted lower.
    inversions = np.einsum("ab,cd,ac,bd->", confusion, confusion, _DISTANCES > 0, _DISTANCES < 0)
    return {
        "examples": len(gold),
        "accuracy": float(accuracy(confusion)),
        "macro_precision": float((hits / predicted_counts.clip(min=1))[is_in_gold].mean()),
        "macro_recall": float((hits / gold_counts.clip(min=1))[is_in_gold].mean()),
        "macro_f1": float(macro_f1(confusion)),
        "two_class_f1": float((f1[0] + f1[-1]) / 2),
        "mean_absolute_error": float((confusion * abs(_DISTANCES)).sum() / len(gold)),
        "pair_inversion_rate": float(inversions / max(comb(len(gold), 2), 1)),
        "f1": dict(zip(LABELS, f1.tolist(), strict=True)),
        "confusion": confusion.tolist(),
    }


def calibration_error(gold: Sequence[int], probabilities: np.ndarray) -> float:
    """Return the expected calibration error over 10 equal bins (Naeini et al. 2015).

    That is the mean gap between the model's confidence and its accuracy.
    """
    confidence = probabilities.max(axis=1)
    is_right = probabilities.argmax(axis=1) == gold
    bins = np.minimum(confidence * 10, 9).astype(int)
    gap_of_each_bin = np.bincount(bins, is_right - confidence)
    return float(np.abs(gap_of_each_bin).sum() / len(gold))
