"""Keeps what a model knew while it is fine-tuned: learning without forgetting (Li and Hoiem 2016).

Wherever the labels are silent, the starting model's own probabilities are the labels: for a name
that nobody labelled, and for a class that a file lacks.
"""

from collections.abc import Sequence

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.training.examples import NOT_OFFERED, MarkedText


def with_retention(marked: Sequence[MarkedText], start: Ensemble) -> list[MarkedText]:
    """Fill the gaps in the training posts' labels with the starting model's probabilities.

    A gap is a name that nobody labelled, or a class that the labellers could not choose. Filling
    them keeps the model from forgetting what it knew while it is fine-tuned.
    """
    with_gaps = {index: post for index, post in enumerate(marked) if _has_gaps(post.shares)}
    known = start.probabilities(
        [post.text for post in with_gaps.values()], [post.spans for post in with_gaps.values()]
    )
    filled = list(marked)
    first = 0
    for index, post in with_gaps.items():
        end = first + len(post.spans)
        filled[index] = post._replace(shares=filled_shares(post.shares, known[first:end]))
        first = end
    return filled


def filled_shares(shares: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Fill the gaps in some mentions' training labels with the starting model's probabilities.

    `shares` has the labels and `known` the probabilities, both [mentions, 3]. A mention with no
    label takes all three probabilities. A class that the labellers could not choose takes its
    probability, and the labelled class has the rest.
    """
    is_unlabelled = ~shares.any(axis=1, keepdims=True)
    kept = np.where((shares == NOT_OFFERED) | is_unlabelled, known, 0)
    return kept + shares.clip(min=0) * (1 - kept.sum(axis=1, keepdims=True))


def _has_gaps(shares: np.ndarray) -> bool:
    """Return whether any mention has no label, or a class that its labellers could not choose."""
    return bool((shares == NOT_OFFERED).any() or not shares.any(axis=1).all())
