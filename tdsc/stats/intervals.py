"""The uncertainty of a mean over posts, where it is authors that are drawn and not posts.

A vote is its author's leaning plus the post's own noise. With N posts, of which author g has the
share w_g, the mean has the variance

    σ²_authors Σ w_g² + σ²_posts / N

Both variances are estimated from all authors. The usual cluster-robust estimate instead judges a
heavy poster by that one account's distance from a mean that it has itself pulled over.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

LEAST_AUTHORS = 5
LEAST_DEGREES = 4


class AuthorSums(NamedTuple):
    """A row stands for some `authors` of a group who have the same number of `posts` each.

    It adds up each one's sum of votes, the square of that sum, and each one's sum of squared votes.
    Groups are numbered from 0 without a gap.
    """

    groups: np.ndarray
    authors: np.ndarray
    posts: np.ndarray
    sums: np.ndarray
    squared_sums: np.ndarray
    squares: np.ndarray


class Estimates(NamedTuple):
    """One of each for each group. `variance` and `degrees` are NaN where there are few authors."""

    posts: np.ndarray
    authors: np.ndarray
    mean: np.ndarray
    mean_by_author: np.ndarray
    variance: np.ndarray
    degrees: np.ndarray
    of_authors: np.ndarray
    of_posts: np.ndarray
    concentration: np.ndarray

    def variance_if_like(self, other: "Estimates") -> np.ndarray:
        """If these authors had posted as much as they did, but were as varied as those."""
        return other.of_authors * self.concentration + other.of_posts / self.posts

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """95%, within the range of net sentiment."""
        margin = stdtrit(self.degrees, 0.975) * np.sqrt(self.variance)
        return (self.mean - margin).clip(min=-1), (self.mean + margin).clip(max=1)


def estimate(given: AuthorSums) -> Estimates:
    groups, count, posts, sums, squared_sums, squares = given
    total = partial(np.bincount, groups)
    authors, all_posts = total(count), total(count * posts)
    means, squared_means = sums / posts, squared_sums / posts**2
    within = total(squares - squared_sums / posts)
    of_posts = (within / (all_posts - authors).clip(min=1)).clip(min=0)
    noise = of_posts[groups] / posts
    weights = np.ones(len(groups))
    for _ in range(3):  # DerSimonian and Kacker (2007): weigh authors by precision, and again
        shares = weights / total(count * weights)[groups]
        spread = total(shares * squared_means) - total(shares * means) ** 2
        free = count * shares * (1 - shares)
        of_authors = ((spread - total(free * noise)) / total(free).clip(min=1e-9)).clip(min=0)
        weights = 1 / (of_authors[groups] + noise + 1e-4)
    concentration = total(count * posts**2) / all_posts**2
    variance = of_authors * concentration + of_posts / all_posts
    # Twice Satterthwaite's degrees of freedom, whose normal tails are too long for bounded votes.
    degrees = 2 * (variance / concentration) ** 2 * total(count * weights**2)
    degrees = np.minimum(degrees.clip(min=LEAST_DEGREES), authors - 1)
    # Even where all agree, the next author might not.
    variance = np.maximum(variance, (0.5 / authors) ** 2)
    known = np.where(authors >= LEAST_AUTHORS, 1, np.nan)
    mean, by_author = total(sums) / all_posts, total(means) / authors
    return Estimates(
        all_posts.astype(int),
        authors.astype(int),
        mean,
        by_author,
        variance * known,
        degrees * known,
        of_authors,
        of_posts,
        concentration,
    )
