"""Net sentiment as people would label it, from predictions f and a random draw of labels y.

This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023):

    θ = λ mean_all(f) + mean_labelled(y - λ f),    λ = Cov(y, f) / Var(f)

θ is the mean label that all posts would get, and λ is the weight given to the model's predictions.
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

PRIOR_SQUARED_ERROR = 0.5
"""Added to the sum of squared errors, since a few labels may all happen to agree with the model."""


class AuditLabels(NamedTuple):
    """The labelled posts of an audit. Each array has one entry for each label.

    - `groups` is the post's group. Every group has at least one label.
    - `labels` is y, and `predictions` is f, both from -1 to 1.
    - `weights` is the inverse of the post's chance to be labelled.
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
    """Audited net sentiment and its uncertainty. Each array has one entry for each group.

    - `mean` is θ, and `posts` is N.
    - `labels` is n: the effective number of labels, given their weights.
    - `posts_variance` is the variance that θ would still have if all N posts were labelled.
    - `residual_variance` is Var(y - λ f).
    - `degrees` are the degrees of freedom of Student's t.
    - `slack` is the most by which the rows that a labeller skipped could move θ.
    """

    mean: np.ndarray
    posts: np.ndarray
    labels: np.ndarray
    posts_variance: np.ndarray
    residual_variance: np.ndarray
    degrees: np.ndarray
    slack: np.ndarray

    @property
    def variance(self) -> np.ndarray:
        """Return θ's variance: the part from who posted, plus that from labelling only some."""
        from_labelling = _labelling_variance(self.residual_variance, self.labels, self.posts)
        return self.posts_variance + from_labelling

    def take(self, groups: np.ndarray) -> "Audited":
        """Return the estimates of the groups at these indices."""
        return Audited(*(column[groups] for column in self))

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of θ's 95% interval, widened by `slack`."""
        return interval(self.mean, self.variance, self.degrees, self.slack)

    def more_labels_for_width(self, width: float) -> np.ndarray:
        """Estimate how many more labels would narrow each interval to this width.

        This solves the formula of θ's variance for n, taking the interval to be 4 standard errors
        wide. The result is 0 where the interval is that narrow already, and NaN where even
        labelling all posts would not make it so.
        """
        left_for_labelling = (width / 4) ** 2 - self.posts_variance
        allowed_variance = np.where(left_for_labelling > 0, left_for_labelling, np.nan)
        needed = 1 / (allowed_variance / self.residual_variance + 1 / self.posts)
        low, high = self.interval()
        return np.where(high - low <= width, 0, np.ceil(needed - self.labels).clip(min=1))


def audited(
    model: Estimates,
    predictions: Predictions,
    labelled: AuditLabels,
    passed_over: np.ndarray | float = 0,
) -> Audited:
    """Estimate each group's mean label θ and its variance, by prediction-powered inference.

    The top of this module has the formulas. `model` holds the estimates from the model's own votes,
    which tell how far a group's posts share authors and texts. `passed_over` is the share of a
    group's drawn posts that the labeller skipped.
    """
    groups, y, f, weights = labelled
    sum_by_group = partial(np.bincount, groups)
    shares = weights / sum_by_group(weights)[groups]
    label_count = 1 / sum_by_group(shares**2)  # n, as Kish's effective sample size
    posts = model.posts
    mean_y = sum_by_group(shares * y)
    mean_f = sum_by_group(shares * f)
    centred_y = y - mean_y[groups]
    centred_f = f - mean_f[groups]

    # The paper caps λ at 1, but applies it to the mean of the unlabelled posts alone. Here it
    # applies to the mean of all posts, so the same cap is N / (N - n).
    largest_lambda = posts / (posts - label_count).clip(min=1)
    covariance = sum_by_group(shares * centred_y * centred_f)
    lambda_ = (covariance / predictions.variance.clip(min=1e-9)).clip(0, largest_lambda)
    mean = (mean_y + lambda_ * (predictions.mean - mean_f)).clip(-1, 1)

    residuals = centred_y - lambda_[groups] * centred_f
    squared_errors = label_count**2 * sum_by_group((shares * residuals) ** 2)
    residual_variance = (squared_errors + PRIOR_SQUARED_ERROR) / (label_count - 1).clip(min=1)
    variance_of_y = lambda_**2 * predictions.variance + residual_variance
    posts_variance = np.maximum(variance_of_y * _share_left_in_mean(model), model.variance)
    degrees = degrees_of_sum(
        (posts_variance, model.degrees),
        (_labelling_variance(residual_variance, label_count, posts), (label_count - 2).clip(min=1)),
    )
    slack = passed_over * (1 + abs(mean))
    return Audited(mean, posts, label_count, posts_variance, residual_variance, degrees, slack)


def audited_differences(one: Audited, other: Audited, correlation: np.ndarray) -> Differences:
    """Estimate `one`'s θ less `other`'s, with the variance Var(one) + Var(other) - 2 Cov.

    `correlation` is that of the model's two means. The two sides' labels are drawn independently,
    so it applies only to the part of the variance that comes from who posted.
    """
    covariance = correlation.clip(-1, 1) * np.sqrt(one.posts_variance * other.posts_variance)
    return Differences(
        one.mean - other.mean,
        (one.variance + other.variance - 2 * covariance).clip(min=1e-12),
        degrees_of_sum((one.variance, one.degrees), (other.variance, other.degrees)),
        one.slack + other.slack,
    )


def _labelling_variance(
    residual_variance: np.ndarray, labels: np.ndarray, posts: np.ndarray
) -> np.ndarray:
    """Return Var(y - λ f) (1/n - 1/N), the variance that comes of labelling n of N posts."""
    return residual_variance * (1 / labels - 1 / posts).clip(min=0)


def _share_left_in_mean(model: Estimates) -> np.ndarray:
    """Return the share of one vote's variance that is left in the mean of a group's votes.

    It is 1/N for N posts that share no author and no text, and more where they do.
    """
    variance_of_mean = model.of_authors * model.related + (model.of_texts + 1e-9) * model.same_text
    return variance_of_mean / (model.of_authors + model.of_texts + 1e-9)
