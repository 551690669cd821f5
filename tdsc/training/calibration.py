"""Temperature scaling (Guo et al. 2017): one number that makes confidence match accuracy."""

from collections.abc import Sequence

import numpy as np

from tdsc.evaluation.sentiment import EvalSet

TEMPERATURES = np.arange(50, 301) / 100
ERRORS_NEEDED_TO_SHARPEN = 30
"""A few dev examples with hardly an error would make every answer look certain."""


def tempered(by_member: np.ndarray, temperature: float) -> np.ndarray:
    """Probabilities as if their logits had been divided by the temperature."""
    powers = by_member ** (1 / temperature)
    return powers / powers.sum(axis=-1, keepdims=True)


def best_temperature(taken: Sequence[tuple[EvalSet, np.ndarray]]) -> float:
    """The one with the least log loss on these sets, given each member's probabilities."""

    def loss(temperature: float) -> float:
        return sum(
            len(eval_set.gold) * eval_set.log_loss(tempered(by_member, temperature).mean(axis=0))
            for eval_set, by_member in taken
        )

    errors = sum(
        np.count_nonzero(eval_set.means(by_member.mean(axis=0)).argmax(axis=1) != eval_set.gold)
        for eval_set, by_member in taken
    )
    best = float(min(TEMPERATURES, key=loss))
    return best if errors >= ERRORS_NEEDED_TO_SHARPEN else max(best, 1.0)
