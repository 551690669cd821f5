"""The confidence interval of net sentiment, where authors and texts are drawn, not posts.

A post's vote is -1, 0 or 1, and net sentiment is the mean vote. The model has random effects: a
vote is its author's leaning plus its text's own noise. Two votes of one author share the leaning,
and two copies of one text share both. So the mean has the variance

    σ²_authors P(same author or same text) + σ²_texts P(same text)

where P is the chance of that for two posts drawn at random. Both variances are estimated from all
distinct texts. The usual cluster-robust estimate instead judges a heavy poster, or a viral post,
by its own distance from a mean that it has itself pulled over.

A group is a set of posts that gets one estimate, such as one target's on one day. A text's owner is
its author, and a text that several authors have posted is an owner of its own.

The interval allows for who posted. Only an audit, in audited.py, allows for the model's errors.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

LEAST_AUTHORS = 5
"""A group with fewer authors gets no interval."""
LEAST_DEGREES = 4
"""The floor under the estimated degrees of freedom. Only a lack of authors or texts lowers them."""
REWEIGHTING_ROUNDS = 3

# Votes are so noisy that σ²_authors often comes out as 0, which would count a heavy poster's 500
# posts as 500 opinions. Both guards against that were chosen with benchmarks/coverage.py.
MOST_TEXTS_WEIGHED = 10
"""In the estimate of σ²_authors, no author weighs more than this many single texts would."""
LEAST_SHARE_OF_AUTHORS = 0.02
"""At least this share of a vote's variance is put down to its author."""


class OwnerSums(NamedTuple):
    """Sums of votes (labels as -1, 0 or 1) by owner, with one vote for each distinct text.

    A text's owner is its author, or the text itself if several authors have posted it.

    A row stands for all owners in a group who have the same number of distinct texts.

    - `groups` is the row's group of posts. Groups are numbered from 0 without a gap.
    - `owners` is the number of those owners, and `texts` the number of texts that each has.
    - `sums` adds up each owner's sum of votes, and `squared_sums` the square of that sum.
    - `squares` adds up each owner's sum of squared votes.
    """

    groups: np.ndarray
    owners: np.ndarray
    texts: np.ndarray
    sums: np.ndarray
    squared_sums: np.ndarray
    squares: np.ndarray


class Totals(NamedTuple):
    """The counts and the net sentiment of groups of posts. Each array has an entry for each group.

    `has_authors` is false where no author is known. `same_text` is P(same text), and `related` is
    P(same author or same text), for two of the group's posts drawn at random.
    """

    posts: np.ndarray
    authors: np.ndarray
    has_authors: np.ndarray
    net_sentiment: np.ndarray
    same_text: np.ndarray
    related: np.ndarray


class Estimates(NamedTuple):
    """Net sentiment and its uncertainty. Each array has one entry for each group of posts.

    - `mean` is the net sentiment, and `variance` the variance of that mean.
    - `least_variance` is the floor under `variance`, for a group in which all agree.
    - `degrees` are the degrees of freedom of Student's t.
    - `centre` is a typical owner's leaning: the mean over owners, weighted by precision. An owner
      is an author, or a text that several authors posted.
    - `of_authors` is σ²_authors, the variance between authors, and `of_texts` is σ²_texts, that
      between one author's texts.
    - `posts`, `authors`, `same_text` and `related` are those of `Totals`.
    """

    posts: np.ndarray
    authors: np.ndarray
    has_interval: np.ndarray
    mean: np.ndarray
    variance: np.ndarray
    least_variance: np.ndarray
    degrees: np.ndarray
    centre: np.ndarray
    of_authors: np.ndarray
    of_texts: np.ndarray
    same_text: np.ndarray
    related: np.ndarray

    def take(self, groups: np.ndarray) -> "Estimates":
        """Return the estimates of the groups at these indices."""
        return Estimates(*(column[groups] for column in self))

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of each mean's 95% interval, which are NaN where it has none."""
        return interval(self.mean, np.where(self.has_interval, self.variance, np.nan), self.degrees)


def interval(
    mean: np.ndarray,
    variance: np.ndarray,
    degrees: np.ndarray,
    slack: np.ndarray | float = 0,
    bound: float = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the low and high ends of Student's 95% interval, mean ± t(degrees) √variance.

    The interval is widened on each side by `slack`, an allowance for bias, and then cut to
    ±`bound`. Its ends are NaN where the variance is NaN.
    """
    margin = np.sqrt(variance)
    known = ~np.isnan(variance)
    margin[known] *= stdtrit(degrees[known], 0.975)
    margin += slack
    return (mean - margin).clip(min=-bound), (mean + margin).clip(max=bound)


def degrees_of_sum(
    one: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    """Return the degrees of freedom of a sum of two variances, by Welch and Satterthwaite.

    Each argument is a variance v with its degrees of freedom d. The result is
    (v₁ + v₂)² / (v₁² / d₁ + v₂² / d₂).
    """
    one_variance, one_degrees = one
    other_variance, other_degrees = other
    return (one_variance + other_variance) ** 2 / (
        one_variance**2 / one_degrees + other_variance**2 / other_degrees
    )


def estimate(totals: Totals, by_owner: OwnerSums) -> Estimates:
    """Estimate the variance of each group of posts' net sentiment, and its degrees of freedom.

    The variance between authors, σ²_authors, and that between one author's texts, σ²_texts, are
    estimated by the method of moments, and put into the formula at the top of this module.
    """
    sum_by_group = partial(np.bincount, by_owner.groups)
    text_variance = _variance_of_texts(by_owner)
    author_variance, centre, precisions = _variance_of_authors(by_owner, text_variance)
    least_author_variance = LEAST_SHARE_OF_AUTHORS * (author_variance + text_variance)
    shortfall = (least_author_variance - author_variance).clip(min=0)
    author_variance = author_variance + shortfall
    text_variance = text_variance - shortfall
    variance = author_variance * totals.related + text_variance * totals.same_text
    opinions = np.minimum(totals.authors, sum_by_group(by_owner.owners))
    # Twice Satterthwaite's degrees of freedom, whose normal tails are too long for bounded votes.
    degrees = 2 * (variance / totals.related) ** 2 * sum_by_group(by_owner.owners * precisions**2)
    # Where all agree, the next author might not. This is the variance if one were a step apart.
    least_variance = (1 / opinions) ** 2
    return Estimates(
        posts=totals.posts,
        authors=totals.authors,
        # Where no author is known, one account may have written it all.
        has_interval=totals.has_authors & (totals.authors >= LEAST_AUTHORS),
        mean=totals.net_sentiment,
        variance=np.maximum(variance, least_variance),
        least_variance=least_variance,
        degrees=np.minimum(degrees.clip(min=LEAST_DEGREES), opinions - 1).clip(min=1),
        centre=centre,
        of_authors=author_variance,
        of_texts=text_variance,
        same_text=totals.same_text,
        related=totals.related,
    )


def _variance_of_texts(by_owner: OwnerSums) -> np.ndarray:
    """Estimate σ²_texts, how much one author's texts vary in sentiment, for each group of posts.

    It is the pooled variance of votes (labels as -1, 0 or 1) around their owner's mean. An owner is
    an author, or a text that several authors posted. Owners weigh about equally, as a heavy poster
    may vary more, or less, than others do.
    """
    groups, owners, texts, _, squared_sums, squares = by_owner
    sum_by_group = partial(np.bincount, groups)
    within_owners = sum_by_group((squares - squared_sums / texts) / texts)
    expected_per_variance = sum_by_group(owners * (1 - 1 / texts))
    return (within_owners / expected_per_variance.clip(min=1e-9)).clip(min=0)


def _variance_of_authors(
    by_owner: OwnerSums, text_variance: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Estimate σ²_authors, how much authors differ in their leaning, for each group of posts.

    This uses the iterated moments of DerSimonian and Kacker (2007). The estimate is the weighted
    spread of the owners' mean votes, minus the part that the texts' noise explains. An owner is an
    author, or a text that several authors posted. Owners weigh equally at first, and then by the
    precision of their mean.

    The result is each group's σ²_authors, its weighted mean over owners, and the precision of each
    row of `by_owner`.
    """
    groups, owners, texts, sums, squared_sums, _squares = by_owner
    sum_by_group = partial(np.bincount, groups)
    means = sums / texts
    squared_means = squared_sums / texts**2
    noise_of_means = text_variance[groups] / texts
    precisions = np.ones(len(groups))
    for _ in range(REWEIGHTING_ROUNDS):
        shares = precisions / sum_by_group(owners * precisions)[groups]
        centre = sum_by_group(shares * means)
        spread = sum_by_group(shares * squared_means) - centre**2
        # The variance of an owner's mean adds to the expected spread with this factor.
        factors = owners * shares * (1 - shares)
        excess = spread - sum_by_group(factors * noise_of_means)
        author_variance = (excess / sum_by_group(factors).clip(min=1e-9)).clip(min=0)
        shared_variance = author_variance + text_variance / MOST_TEXTS_WEIGHED
        precisions = 1 / (shared_variance[groups] + noise_of_means + 1e-4)
    return author_variance, centre, precisions
