"""Temperature scaling (Guo et al. 2017): one number that makes confidence match accuracy."""

from collections.abc import Sequence

import numpy as np

from tdsc.evaluation.eval_set import EvalSet

TEMPERATURES = np.arange(50, 301) / 100
"""Those that are tried. One below 1 makes the answers surer, and one above 1 less sure."""
ERRORS_NEEDED_TO_SHARPEN = 30
"""With fewer errors on dev data, the temperature is at least 1.

A few dev examples with hardly an error would otherwise make every answer look certain.
"""


def tempered(by_member: np.ndarray, temperature: float) -> np.ndarray:
    """Return the probabilities as if their logits had been divided by the temperature."""
    powers = by_member ** (1 / temperature)
    return powers / powers.sum(axis=-1, keepdims=True)


def best_temperature(dev_results: Sequence[tuple[EvalSet, np.ndarray]]) -> float:
    """Return the temperature that gives the ensemble the least log loss on dev data.

    `dev_results` has each dev set, with each member's probabilities on it.
    """

    def total_log_loss(temperature: float) -> float:
        return sum(
            len(eval_set.gold) * eval_set.log_loss(tempered(by_member, temperature).mean(axis=0))
            for eval_set, by_member in dev_results
        )

    errors = sum(
        np.count_nonzero(eval_set.means(by_member.mean(axis=0)).argmax(axis=1) != eval_set.gold)
        for eval_set, by_member in dev_results
    )
    best = float(min(TEMPERATURES, key=total_log_loss))
    return best if errors >= ERRORS_NEEDED_TO_SHARPEN else max(best, 1.0)
