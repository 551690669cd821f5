"""Shares of labels with the classifier's known confusion undone: adjusted count (Forman 2008).

If posts have the labels in shares p, the mean of the classifier's outputs is p R, where row i of
R is its mean output on dev examples with label i. So p is the point of the simplex that fits best.
"""

import re
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.records import LABELS

_NOT_OWN = re.compile(r"\$\{?TDSC_(?:SAMPLE|DATA\}?/(?:targeted|stance|model-labelled))\b")


class Correction(NamedTuple):
    """Outputs are probabilities (Bella et al. 2010), or labels where a bundle records no more."""

    rates: np.ndarray
    of_probabilities: bool

    @classmethod
    def of_own_labels(cls, scores: dict[str, dict[str, Any]]) -> Self | None:
        """Rates from the public corpora or the sample are further off than no correction."""
        return cls.of_dev({name: x for name, x in scores.items() if not _NOT_OWN.match(name)})

    @classmethod
    def of_dev(cls, scores: dict[str, dict[str, Any]]) -> Self | None:
        """None unless the dev files have every label, and the model tells the labels apart."""
        soft = all("soft_confusion" in file for file in scores.values())
        sums = np.zeros((len(LABELS), len(LABELS)))
        for file in scores.values():
            sums += file["soft_confusion" if soft else "confusion"]
        if np.linalg.matrix_rank(sums, rtol=1e-4) < len(LABELS):
            return None
        return cls(sums / sums.sum(axis=1, keepdims=True), soft)

    def shares(self, mean_probabilities: np.ndarray, label_shares: np.ndarray) -> np.ndarray:
        """All three are [G, 3]. Each face of the simplex is solved, and the best fit is kept."""
        seen = mean_probabilities if self.of_probabilities else label_shares
        best, least = np.zeros_like(seen), np.full(len(seen), np.inf)
        for size in range(1, len(LABELS) + 1):
            for first, *rest in combinations(range(len(LABELS)), size):
                shares, corner = np.zeros_like(seen), self.rates[first]
                shares[:, rest] = (seen - corner) @ np.linalg.pinv(self.rates[rest] - corner)
                shares[:, first] = 1 - shares.sum(axis=1)
                misfit = ((shares @ self.rates - seen) ** 2).sum(axis=1)
                is_better = (shares >= 0).all(axis=1) & (misfit < least)
                best[is_better], least[is_better] = shares[is_better], misfit[is_better]
        return best
