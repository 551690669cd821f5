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
    """The posts that were labelled in an audit. Each array has one entry for each post.

    - `groups` is the post's group: the set of posts that gets one estimate. Every group has at
      least one label.
    - `labels` is the audit's label y, and `predictions` is the model's prediction f. Both run
      from -1 to 1.
    - `weights` is the inverse of the post's chance to be labelled.
    """

    groups: np.ndarray
    labels: np.ndarray
    predictions: np.ndarray
    weights: np.ndarray


class Predictions(NamedTuple):
    """The mean and variance of the model's prediction f over all posts, for each group of posts.

    A post's f is `p_positive - p_negative`.
    """

    mean: np.ndarray
    variance: np.ndarray


class Audited(NamedTuple):
    """Audited net sentiment and its uncertainty. Each array has one entry for each group of posts.

    - `mean` is θ, the net sentiment as the audit's labeller would give it, and `posts` is N.
    - `labels` is n: the effective number of labels, given their weights.
    - `posts_variance` is the variance that θ would still have if all N posts were labelled.
    - `residual_variance` is Var(y - λ f), of a label minus the model's weighted prediction.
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
        """Return the audited mean's variance: from who posted, plus from labelling only some."""
        from_labelling = _labelling_variance(self.residual_variance, self.labels, self.posts)
        return self.posts_variance + from_labelling

    def take(self, groups: np.ndarray) -> "Audited":
        """Return the estimates of the groups at these indices."""
        return Audited(*(column[groups] for column in self))

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the low and high ends of each audited net sentiment's 95% interval.

        It is widened at both ends by `slack`, to allow for the posts that the labeller skipped.
        """
        return interval(self.mean, self.variance, self.degrees, self.slack)

    def more_labels_for_width(self, width: float) -> np.ndarray:
        """Estimate how many more labels would narrow each interval to this width.

        This solves the formula of the audited mean's variance for the number of labels, taking the
        interval to be 4 standard errors wide. The result is 0 where the interval is that narrow
        already, and NaN where even labelling all posts would not make it so.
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
    """Estimate the net sentiment that each group of posts would have if all of them were labelled.

    The method is prediction-powered inference, whose formulas are at the top of this module.
    `model` holds the estimates from the model's own labels, which tell how far a group's posts
    share authors and texts. `passed_over` is the share of a group's drawn posts that the labeller
    skipped.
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
    """Estimate one audited net sentiment minus another, with the variance of that difference.

    The variance is Var(one) + Var(other) - 2 Cov. `correlation` is that between the two net
    sentiments as the model gives them. The posts to label are drawn independently for the two, so
    it applies only to the part of the variance that comes from who posted.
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
    """Return the variance that comes of labelling only n of N posts, Var(y - λ f) (1/n - 1/N).

    The residual y - λ f is a post's label minus the model's weighted prediction.
    """
    return residual_variance * (1 / labels - 1 / posts).clip(min=0)


def _share_left_in_mean(model: Estimates) -> np.ndarray:
    """Return the variance of each group's mean vote, as a fraction of a single vote's variance.

    A vote is a post's label as -1, 0 or 1. The fraction is 1/N for N posts that share no author and
    no text, and more where they do.
    """
    variance_of_mean = model.of_authors * model.related + (model.of_texts + 1e-9) * model.same_text
    return variance_of_mean / (model.of_authors + model.of_texts + 1e-9)
