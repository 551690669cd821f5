"""Tests whether two models' scores on the same examples differ by more than chance."""

from collections.abc import Sequence

import numpy as np

from tdsc.evaluation.confusion import accuracy, count_label_combinations, macro_f1

RESAMPLES = 10_000


def paired_test(
    gold: Sequence[int], one: Sequence[int], other: Sequence[int]
) -> dict[str, dict[str, float]]:
    """Test whether one model's predictions beat another's on the same examples by more than chance.

    For accuracy and for macro-F1, return the lead of `one` over `other`, an interval and a p-value.

    The p is from a two-sided permutation test: how often swapping the two models' answers at
    random gives as wide a gap. Examples with the same three labels are alike, so a shuffle need
    only draw how many of each of the 27 combinations are swapped. The 95% interval is from a
    paired bootstrap, which draws how many there are of each combination.
    """
    counts = count_label_combinations(gold, one, other)
    rng = np.random.default_rng(0)
    swapped = rng.binomial(counts, 0.5, (RESAMPLES, *counts.shape))
    chances = counts.ravel() / len(gold)
    redrawn = rng.multinomial(len(gold), chances, RESAMPLES).reshape(swapped.shape)
    # The axes are resample, gold, one and other. The first "shuffle" is the answers as they are.
    shuffles = np.concatenate([[counts], counts - swapped + swapped.swapaxes(2, 3)])
    results = {}
    for name, measure in ("accuracy", accuracy), ("macro_f1", macro_f1):
        gaps = measure(shuffles.sum(axis=3)) - measure(shuffles.sum(axis=2))
        is_as_wide = abs(gaps) >= abs(gaps[0]) - 1e-12
        redrawn_gaps = measure(redrawn.sum(axis=3)) - measure(redrawn.sum(axis=2))
        low, high = np.quantile(redrawn_gaps, [0.025, 0.975]).tolist()
        results[name] = {
            "difference": float(gaps[0]),
            "ci_low": low,
            "ci_high": high,
            "p": float(is_as_wide.mean()),
        }
    return results
