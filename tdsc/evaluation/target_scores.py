"""Scores a model on each target apart, with its error in that target's net sentiment."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import stdtrit

from tdsc.evaluation.answers import Answers
from tdsc.evaluation.measures import label_scores

MIN_EXAMPLES_FOR_AN_INTERVAL = 5


def by_target(answers: Answers, targets: Sequence[str]) -> list[dict[str, Any]]:
    """Return a row of scores for each target, those with the most examples first.

    `targets` has the name of each example's target.
    """
    probabilities = answers.among_labelled()
    rows_by_target = defaultdict(list)
    for row in np.flatnonzero(answers.is_judged).tolist():
        rows_by_target[targets[row]].append(row)
    largest_first = sorted(rows_by_target.items(), key=lambda item: (-len(item[1]), item[0]))
    return [
        {"target": target, **_target_scores(answers.gold[rows], probabilities[rows])}
        for target, rows in largest_first
    ]


def _target_scores(gold: np.ndarray, probabilities: np.ndarray) -> dict[str, Any]:
    """Return one target's accuracy and macro-F1, and its true and predicted net sentiment.

    Net sentiment is the share of positive labels minus that of negative ones. The model's error in
    it has a 95% paired t interval, if there are enough examples.
    """
    predicted = probabilities.argmax(axis=1)
    scores = label_scores(gold.tolist(), predicted.tolist())
    gold_signs, predicted_signs = gold - 1, predicted - 1  # as -1, 0 and 1
    errors = predicted_signs - gold_signs
    count = len(gold)
    low = high = None
    if count >= MIN_EXAMPLES_FOR_AN_INTERVAL:
        margin = stdtrit(count - 1, 0.975) * errors.std(ddof=1) / count**0.5
        low, high = float(errors.mean() - margin), float(errors.mean() + margin)
    return {
        **{key: scores[key] for key in ("examples", "accuracy", "macro_f1")},
        "net_sentiment_labelled": float(gold_signs.mean()),
        "net_sentiment": float(predicted_signs.mean()),
        "net_error": float(errors.mean()),
        "net_error_ci_low": low,
        "net_error_ci_high": high,
    }
