"""Net sentiment as people would label it, from predictions f and a random draw of labels y.

This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023):

    θ = λ mean_all(f) + mean_labelled(y - λ f),    λ = Cov(y, f) / Var(f)

A post's f is `p_positive - p_negative`, which follows y more closely than its vote of -1, 0 or 1.

The variance has two parts. One is that of the mean of y over all N posts, whose authors and texts
are drawn as in intervals.py. The other, Var(y - λ f) (1/n - 1/N), comes of labelling only n. Where
no two posts share an author or a text, they add up to the paper's variance.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from tdsc.stats.differences import Differences
from tdsc.stats.intervals import Estimates, degrees_of_sum, interval

PRIOR_SQUARE = 0.5
"""One more squared error, since a few labels may all happen to agree with the model."""


class AuditLabels(NamedTuple):
    """One of each for each label, from -1 to 1. A weight is the inverse of its post's chance.

    Every group has some.
    """

    groups: np.ndarray
    labels: np.ndarray
    predictions: np.ndarray
    weights: np.ndarray


class Predictions(NamedTuple):
    """For each group, the mean and the variance of f over all its posts."""

    mean: np.ndarray
    variance: np.ndarray


class Audited(NamedTuple):
    """One of each for each group. `labels` is their effective number, given their weights.

    `slack` is the most that the rows which a labeller passed over could move the mean.
    """

    mean: np.ndarray
    posts: np.ndarray
    labels: np.ndarray
    of_posts: np.ndarray
    of_errors: np.ndarray
    degrees: np.ndarray
    slack: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        return self.of_posts + _of_labelling(self.of_errors, self.labels, self.posts)

    def take(self, groups: np.ndarray) -> "Audited":
        return Audited(*(column[groups] for column in self))

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return interval(self.mean, self.variance, self.degrees, self.slack)

    def labels_for(self, width: float) -> np.ndarray:
        """How many more would give an interval of this width. NaN if labelling all would not."""
        room = (width / 4) ** 2 - self.of_posts
        needed = 1 / (np.where(room > 0, room, np.nan) / self.of_errors + 1 / self.posts)
        low, high = self.interval()
        return np.where(high - low <= width, 0, np.ceil(needed - self.labels).clip(min=1))


def audited(
    model: Estimates,
    predictions: Predictions,
    labelled: AuditLabels,
    passed_over: np.ndarray | float = 0,
) -> Audited:
    """Estimate each group's mean label. `model`, of the votes, tells how its posts are related.

    `passed_over` is the share of a group's drawn posts that the labeller skipped.
    """
    groups, y, f, weights = labelled
    total = partial(np.bincount, groups)
    shares = weights / total(weights)[groups]
    count, posts = 1 / total(shares**2), model.posts
    mean_y, mean_f = total(shares * y), total(shares * f)
    y, f = y - mean_y[groups], f - mean_f[groups]
    # The paper's weight, which is at most 1, goes with the mean of the unlabelled posts alone.
    most = posts / (posts - count).clip(min=1)
    weight = (total(shares * y * f) / predictions.variance.clip(min=1e-9)).clip(0, most)
    squares = count**2 * total((shares * (y - weight[groups] * f)) ** 2)
    of_errors = (squares + PRIOR_SQUARE) / (count - 1).clip(min=1)
    # The part of one vote's variance that is left in the mean: 1/N for unrelated posts.
    left = (model.of_authors * model.related + (model.of_texts + 1e-9) * model.same_text) / (
        model.of_authors + model.of_texts + 1e-9
    )
    of_posts = np.maximum((weight**2 * predictions.variance + of_errors) * left, model.variance)
    degrees = degrees_of_sum(
        (of_posts, model.degrees), (_of_labelling(of_errors, count, posts), (count - 2).clip(min=1))
    )
    mean = (mean_y + weight * (predictions.mean - mean_f)).clip(-1, 1)
    return Audited(mean, posts, count, of_posts, of_errors, degrees, passed_over * (1 + abs(mean)))


def audited_differences(one: Audited, other: Audited, correlation: np.ndarray) -> Differences:
    """`correlation` is that of the model's two means. The sides' labels are drawn apart."""
    covariance = correlation.clip(-1, 1) * np.sqrt(one.of_posts * other.of_posts)
    return Differences(
        one.mean - other.mean,
        (one.variance + other.variance - 2 * covariance).clip(min=1e-12),
        degrees_of_sum((one.variance, one.degrees), (other.variance, other.degrees)),
        one.slack + other.slack,
    )


def _of_labelling(of_errors: np.ndarray, labels: np.ndarray, posts: np.ndarray) -> np.ndarray:
    return of_errors * (1 / labels - 1 / posts).clip(min=0)
