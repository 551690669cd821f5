"""The difference of two means whose posts may share authors and texts.

As in intervals.py, but between the sides: two votes of one author have one covariance, and two of
one text another. Each is weighed by the chance of such a pair, with a post drawn from each side.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from tdsc.stats.intervals import Estimates, degrees_of_sum, interval

PRIOR_PAIRS = 2
"""A covariance is shrunk as if this many more authors or texts had shown none."""


class Overlap(NamedTuple):
    """One of each for each pair of sides. `same_author` is the chance of that with different texts.

    Some `authors` and `texts` are on both sides, and show this covariance and correlation.
    """

    is_one_target: np.ndarray
    same_author: np.ndarray
    same_text: np.ndarray
    authors: np.ndarray
    texts: np.ndarray
    covariance_of_authors: np.ndarray
    correlation_of_texts: np.ndarray


class Differences(NamedTuple):
    """`variance` is NaN where there is no interval. `slack` is the most that it may be biased."""

    difference: np.ndarray
    variance: np.ndarray
    degrees: np.ndarray
    slack: np.ndarray | float = 0

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return interval(*self, bound=2)

    def p(self) -> np.ndarray:
        least = (abs(self.difference) - self.slack).clip(min=0)
        return 2 * stdtr(self.degrees, -least / np.sqrt(self.variance))


def covariance(one: Estimates, other: Estimates, overlap: Overlap) -> np.ndarray:
    most = np.sqrt(one.of_authors * other.of_authors)
    of_authors = overlap.covariance_of_authors.clip(-most, most) * _trust(overlap.authors)
    correlation = np.where(
        overlap.is_one_target, 1, overlap.correlation_of_texts * _trust(overlap.texts)
    )
    of_texts = correlation * np.sqrt(
        (one.of_authors + one.of_texts) * (other.of_authors + other.of_texts)
    )
    return of_authors * overlap.same_author + of_texts * overlap.same_text


def differences(one: Estimates, other: Estimates, covariance: np.ndarray) -> Differences:
    variance = np.maximum(
        one.variance + other.variance - 2 * covariance, one.least_variance + other.least_variance
    )
    return Differences(
        one.mean - other.mean,
        np.where(one.has_interval & other.has_interval, variance, np.nan),
        degrees_of_sum((one.variance, one.degrees), (other.variance, other.degrees)),
    )


def holm(p: np.ndarray) -> np.ndarray:
    """Each p-value adjusted for the number of tests (Holm 1979). NaN is no test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def _trust(count: np.ndarray) -> np.ndarray:
    return count / (count + PRIOR_PAIRS)
