"""The interval and the t-test for a difference of two means that may share authors and texts.

The two sets of posts that are compared are called the sides. The model is that of intervals.py,
applied between the sides: two votes of one author have one covariance, and two votes of one text
have another. Each is weighed by the chance of such a pair, when a post is drawn from each side.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from tdsc.stats.intervals import Estimates, degrees_of_sum, interval

PRIOR_PAIRS = 2
"""A covariance is shrunk as if this many more authors or texts had shown none."""


class Overlap(NamedTuple):
    """The authors and texts common to two compared sets of posts, which are called the sides.

    Each array has one entry for each pair of sides. A vote is a post's label as -1, 0 or 1.

    - `is_one_target` is true where both sides are about the same target.
    - `same_author` is the chance that a post from each side have one author but different texts.
    - `same_text` is the chance that they have one text.
    - `authors` is the number of authors on both sides, and `covariance_of_authors` the covariance
      of their votes between the sides.
    - `texts` is the number of texts on both sides, and `correlation_of_texts` the correlation of
      their votes between the sides.
    """

    is_one_target: np.ndarray
    same_author: np.ndarray
    same_text: np.ndarray
    authors: np.ndarray
    texts: np.ndarray
    covariance_of_authors: np.ndarray
    correlation_of_texts: np.ndarray


class Differences(NamedTuple):
    """Differences of two means, with their uncertainty. Each array has one entry for each pair.

    `variance` is NaN where there is no interval, and `degrees` are the degrees of freedom of
    Student's t. `slack` is the most by which the difference may be biased.
    """

    difference: np.ndarray
    variance: np.ndarray
    degrees: np.ndarray
    slack: np.ndarray | float = 0

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the low and high ends of each difference's 95% interval, cut to ±2.

        It is widened at both ends by `slack`, the most by which the difference may be biased.
        """
        return interval(*self, bound=2)

    def p(self) -> np.ndarray:
        """Return the two-sided p-value of Student's t-test that the true difference is 0.

        The difference is first moved toward 0 by `slack`, the most by which it may be biased.
        """
        least_difference = (abs(self.difference) - self.slack).clip(min=0)
        return 2 * stdtr(self.degrees, -least_difference / np.sqrt(self.variance))


def covariance(one: Estimates, other: Estimates, overlap: Overlap) -> np.ndarray:
    """Estimate the covariance of two net sentiments, from the authors and texts their posts share.

        Cov(votes of one author) P(same author, other text) + Cov(votes of one text) P(same text)

    The authors' covariance and the texts' correlation are shrunk toward 0 where few are shared. If
    both sets of posts are on one target, a text has the same vote (its label as -1, 0 or 1) in
    both, so its correlation is 1.
    """
    largest_possible = np.sqrt(one.of_authors * other.of_authors)
    observed = overlap.covariance_of_authors.clip(-largest_possible, largest_possible)
    author_covariance = observed * _shrinkage(overlap.authors)
    correlation = np.where(
        overlap.is_one_target, 1, overlap.correlation_of_texts * _shrinkage(overlap.texts)
    )
    text_covariance = correlation * np.sqrt(
        (one.of_authors + one.of_texts) * (other.of_authors + other.of_texts)
    )
    return author_covariance * overlap.same_author + text_covariance * overlap.same_text


def differences(one: Estimates, other: Estimates, covariance: np.ndarray) -> Differences:
    """Estimate one net sentiment minus another, with the variance Var(one) + Var(other) - 2 Cov.

    `covariance` is that of the two means. The degrees of freedom are Welch and Satterthwaite's. A
    difference has an interval only where both means have one.

    Var(one) + Var(other) is taken to be no less than its pooled estimate. The few authors of a
    small set of posts may happen to agree, and Welch's test alone would then be far too sure.
    """
    if_independent = np.maximum(one.variance + other.variance, _pooled_variance(one, other))
    variance = np.maximum(
        if_independent - 2 * covariance, one.least_variance + other.least_variance
    )
    return Differences(
        one.mean - other.mean,
        np.where(one.has_interval & other.has_interval, variance, np.nan),
        degrees_of_sum((one.variance, one.degrees), (other.variance, other.degrees)),
    )


def holm_adjusted(p: np.ndarray) -> np.ndarray:
    """Return each p-value adjusted for the number of tests, by Holm's step-down method (1979).

    A NaN does not count as a test, and stays NaN.
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def _shrinkage(count: np.ndarray) -> np.ndarray:
    """Return the factor that shrinks a covariance seen in only `count` shared authors or texts."""
    return count / (count + PRIOR_PAIRS)


def _pooled_variance(one: Estimates, other: Estimates) -> np.ndarray:
    """Return the summed variances of two means, if labels vary equally in both sets of posts.

    That is what Student's test assumes. Each set's estimate of how its posts' labels vary is
    weighted by its degrees of freedom.
    """
    if_like_one = one.variance + _variance_if_like(other, one)
    if_like_other = other.variance + _variance_if_like(one, other)
    weighted = one.degrees * if_like_one + other.degrees * if_like_other
    return weighted / (one.degrees + other.degrees)


def _variance_if_like(side: Estimates, other: Estimates) -> np.ndarray:
    """Return the variance of one set of posts' mean, if its labels varied as the other set's do."""
    return other.of_authors * side.related + other.of_texts * side.same_text
