"""How often the 95% interval covers the true net sentiment, in seeded simulations.

python -m benchmarks.coverage
"""

import numpy as np

from tdsc.stats.intervals import AuthorSums, estimate

DAYS = 4_000
CROWDS = [(8, 1, 20), (20, 2, 30), (50, 3, 50), (200, 4, 100), (1000, 5, 500), (200, 0, 0)]
"""Authors, the heavy posters among them, and about how many posts each of those has."""

LEANINGS = {"moderate": (2, 3), "polarised": (0.3, 0.5), "alike": (8, 12)}
"""The beta distribution of an author's chance to like the target."""


def estimate_from_authors(groups, posts, sums, squares):
    """From one row an author."""
    return estimate(AuthorSums(groups, np.ones(len(groups)), posts, sums, sums**2, squares))


def coverage(authors, heavy, posts_of_heavy, leaning, days=DAYS, seed=0):
    """Each day draws new authors. A post is a vote of +0.8 or -0.8, by its author's chance."""
    rng = np.random.default_rng(seed)
    posts = rng.geometric(0.6, (days, authors))
    posts[:, :heavy] = posts_of_heavy * rng.uniform(0.5, 1.5, (days, heavy))
    posts = posts.ravel()
    likes = rng.binomial(posts, rng.beta(*leaning, len(posts)))
    groups = np.arange(days).repeat(authors)
    low, high = estimate_from_authors(
        groups, posts, 0.8 * (2 * likes - posts), 0.64 * posts
    ).interval()
    truth = 0.8 * (2 * leaning[0] / sum(leaning) - 1)
    return np.mean((low <= truth) & (truth <= high))


if __name__ == "__main__":
    print("| Authors | Heavy posters | Posts of each |", " | ".join(LEANINGS), "|")
    for crowd in CROWDS:
        shares = (f"{coverage(*crowd, leaning):.1%}" for leaning in LEANINGS.values())
        print("|", " | ".join([*map(str, crowd), *shares]), "|")
