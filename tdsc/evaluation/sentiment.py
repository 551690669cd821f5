"""Scores an ensemble on labelled targets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.records import LABELS, Example


def evaluate(ensemble: Ensemble, examples: Sequence[Example]) -> dict[str, Any]:
    """A target that is marked several times gets the mean of its mentions, as in a store."""
    texts, spans, gold = zip(*examples, strict=True)
    firsts = np.cumsum([0, *map(len, spans[:-1])])
    votes = np.add.reduceat(ensemble.probabilities(texts, spans), firsts)
    return label_scores(gold, votes.argmax(axis=1).tolist())


def label_scores(gold: Sequence[int], predicted: Sequence[int]) -> dict[str, Any]:
    """Macro-F1 averages over the classes that are labelled or predicted, as scikit-learn does."""
    confusion = np.zeros((len(LABELS), len(LABELS)), dtype=np.int64)
    np.add.at(confusion, (list(gold), list(predicted)), 1)
    seen = confusion.sum(axis=0) + confusion.sum(axis=1)
    f1 = 2 * confusion.diagonal() / seen.clip(min=1)
    return {
        "examples": len(gold),
        "accuracy": float(confusion.trace() / len(gold)),
        "macro_f1": float(f1[seen > 0].mean()),
        "f1": dict(zip(LABELS, f1.tolist(), strict=True)),
        "confusion": confusion.tolist(),
    }
