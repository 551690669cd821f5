"""Temperature scaling (Guo et al. 2017): one number that makes confidence match accuracy."""

from collections.abc import Sequence

import numpy as np

from tdsc.evaluation.sentiment import Exam

TEMPERATURES = np.arange(50, 301) / 100
ERRORS_NEEDED_TO_SHARPEN = 30
"""A few dev examples with hardly an error would make every answer look certain."""


def tempered(votes: np.ndarray, temperature: float) -> np.ndarray:
    """Probabilities as if their logits had been divided by the temperature."""
    powers = votes ** (1 / temperature)
    return powers / powers.sum(axis=-1, keepdims=True)


def best_temperature(taken: Sequence[tuple[Exam, np.ndarray]]) -> float:
    """The one with the least log loss over the exams' examples, given the members' votes."""

    def loss(temperature: float) -> float:
        return sum(
            len(exam.gold) * exam.log_loss(tempered(votes, temperature).mean(axis=0))
            for exam, votes in taken
        )

    errors = sum(
        np.count_nonzero(exam.means(votes.mean(axis=0)).argmax(axis=1) != exam.gold)
        for exam, votes in taken
    )
    best = float(min(TEMPERATURES, key=loss))
    return best if errors >= ERRORS_NEEDED_TO_SHARPEN else max(best, 1.0)
