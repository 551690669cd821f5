"""The uncertainty of a mean over posts, where it is authors and texts that are drawn, not posts.

A vote is -1, 0 or 1: its author's leaning plus its text's own noise. Two votes of one author share
the first, and two copies of one text share both. So the mean has the variance

    σ²_authors P(same author or same text) + σ²_texts P(same text)

where P is the chance of that for two posts drawn at random. Both variances are estimated from all
distinct texts. The usual cluster-robust estimate instead judges a heavy poster, or a viral post,
by its own distance from a mean that it has itself pulled over.

The interval allows for who posted. Only an audit, in audited.py, allows for the model's errors.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

LEAST_AUTHORS = 5
LEAST_DEGREES = 4

# Votes are so noisy that σ²_authors often comes out as 0, which would count a heavy poster's 500
# posts as 500 opinions. Both guards against that were chosen with benchmarks/coverage.py.
MOST_TEXTS_WEIGHED = 10
"""In the estimate of σ²_authors, no author weighs more than this many single texts would."""
LEAST_SHARE_OF_AUTHORS = 0.02
"""At least this share of a vote's variance is put down to its author."""


class OwnerSums(NamedTuple):
    """A row stands for some `owners` in a group who have the same number of distinct `texts` each.

    A text's owner is its author, and one that several have posted is an owner of its own. A row
    adds up each owner's sum of votes, the square of that sum, and each one's sum of squared votes,
    with one vote a text. Groups are numbered from 0 without a gap.
    """

    groups: np.ndarray
    owners: np.ndarray
    texts: np.ndarray
    sums: np.ndarray
    squared_sums: np.ndarray
    squares: np.ndarray


class Totals(NamedTuple):
    """One of each for each group. `same_text` and `related` are the two chances above."""

    posts: np.ndarray
    authors: np.ndarray
    has_authors: np.ndarray
    net_sentiment: np.ndarray
    same_text: np.ndarray
    related: np.ndarray


class Estimates(NamedTuple):
    """One of each for each group. `centre` is a typical owner's leaning."""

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
        return Estimates(*(column[groups] for column in self))

    def variance_if_like(self, other: "Estimates") -> np.ndarray:
        """If these authors had posted as they did, but were as varied as those."""
        return other.of_authors * self.related + other.of_texts * self.same_text

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        return interval(self.mean, np.where(self.has_interval, self.variance, np.nan), self.degrees)


def interval(
    mean: np.ndarray,
    variance: np.ndarray,
    degrees: np.ndarray,
    slack: np.ndarray | float = 0,
    bound: float = 1,
) -> tuple[np.ndarray, np.ndarray]:
    """95%, wider by `slack` on each side, and within ±`bound`. NaN where the variance is."""
    margin, known = np.sqrt(variance), ~np.isnan(variance)
    margin[known] *= stdtrit(degrees[known], 0.975)
    margin += slack
    return (mean - margin).clip(min=-bound), (mean + margin).clip(max=bound)


def degrees_of_sum(
    one: tuple[np.ndarray, np.ndarray], other: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    """Welch and Satterthwaite's, from each part's variance and degrees of freedom."""
    return (one[0] + other[0]) ** 2 / (one[0] ** 2 / one[1] + other[0] ** 2 / other[1])


def estimate(totals: Totals, by_owner: OwnerSums) -> Estimates:
    """Estimate the two variances of each group, and from them the variance of its mean."""
    groups, count, texts, sums, squared_sums, squares = by_owner
    total = partial(np.bincount, groups)
    owners, means, squared_means = total(count), sums / texts, squared_sums / texts**2
    # Owners weigh about equally here, as a heavy poster may vary more, or less, than others do.
    within = total((squares - squared_sums / texts) / texts)
    of_texts = (within / total(count * (1 - 1 / texts)).clip(min=1e-9)).clip(min=0)
    noise = of_texts[groups] / texts
    weights = np.ones(len(groups))
    for _ in range(3):  # DerSimonian and Kacker (2007): weigh authors by precision, and again
        shares = weights / total(count * weights)[groups]
        centre, free = total(shares * means), count * shares * (1 - shares)
        spread = total(shares * squared_means) - centre**2
        of_authors = ((spread - total(free * noise)) / total(free).clip(min=1e-9)).clip(min=0)
        weights = 1 / ((of_authors + of_texts / MOST_TEXTS_WEIGHED)[groups] + noise + 1e-4)
    shortfall = (LEAST_SHARE_OF_AUTHORS * (of_authors + of_texts) - of_authors).clip(min=0)
    of_authors, of_texts = of_authors + shortfall, of_texts - shortfall
    variance = of_authors * totals.related + of_texts * totals.same_text
    opinions = np.minimum(totals.authors, owners)
    # Twice Satterthwaite's degrees of freedom, whose normal tails are too long for bounded votes.
    degrees = 2 * (variance / totals.related) ** 2 * total(count * weights**2)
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
        of_authors=of_authors,
        of_texts=of_texts,
        same_text=totals.same_text,
        related=totals.related,
    )
