"""Shares of labels, corrected for the classifier's known errors by adjusted count (Forman 2008).

If posts truly have the labels in shares p, the mean of the classifier's outputs is p R. Row i of
the matrix R is the classifier's mean output on the dev examples that have label i. The estimate of
p is the point of the simplex for which p R is nearest to the observed mean.
"""

import re
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.records import LABELS

_PUBLIC_DEV_FILE = re.compile(r"\$\{?TDSC_(?:SAMPLE|DATA\}?/(?:targeted|stance|model-labelled))\b")


class Correction(NamedTuple):
    """A classifier's confusion rates, with which to correct the share of posts under each label.

    `rates` is the matrix R, [3, 3], whose row i is the classifier's mean output on dev examples of
    label i. If `of_probabilities`, that output is its probabilities (Bella et al. 2010). Otherwise
    the saved model records only its predicted labels, and R is of those.
    """

    rates: np.ndarray
    of_probabilities: bool

    @classmethod
    def from_users_dev_files(cls, scores: dict[str, dict[str, Any]]) -> Self | None:
        """Estimate the confusion rates from only the dev files that hold the user's own labels.

        `scores` has each dev file's metrics, by its name. Return None if there are no such files,
        or if their rates cannot be inverted. Rates from the public corpora or the bundled sample
        give shares of labels that are further off than uncorrected ones.
        """
        return cls.from_dev_files(
            {name: metrics for name, metrics in scores.items() if not _PUBLIC_DEV_FILE.match(name)}
        )

    @classmethod
    def from_dev_files(cls, scores: dict[str, dict[str, Any]]) -> Self | None:
        """Estimate the confusion rates: sum the dev files' confusion matrices and normalise rows.

        `scores` has each dev file's metrics, by its name. Return None if the matrix cannot be
        inverted: if the files lack a label, or the model does not tell the labels apart.
        """
        of_probabilities = all("soft_confusion" in metrics for metrics in scores.values())
        sums = np.zeros((len(LABELS), len(LABELS)))
        for metrics in scores.values():
            sums += metrics["soft_confusion" if of_probabilities else "confusion"]
        if np.linalg.matrix_rank(sums, rtol=1e-4) < len(LABELS):
            return None
        return cls(sums / sums.sum(axis=1, keepdims=True), of_probabilities)

    def shares(self, mean_probabilities: np.ndarray, label_shares: np.ndarray) -> np.ndarray:
        """Estimate, for each group of posts, the share that truly has each label.

        Both arguments and the result are [groups, 3]. The estimate is the least-squares fit on the
        simplex to the mean probabilities, if the confusion rates were measured on probabilities,
        and else to the shares of predicted labels. Each face of the simplex is solved exactly, and
        the best fit with no negative share is kept.
        """
        observed = mean_probabilities if self.of_probabilities else label_shares
        best = np.zeros_like(observed)
        least_misfit = np.full(len(observed), np.inf)
        for size in range(1, len(LABELS) + 1):
            for first, *rest in combinations(range(len(LABELS)), size):
                corner = self.rates[first]
                shares = np.zeros_like(observed)
                shares[:, rest] = (observed - corner) @ np.linalg.pinv(self.rates[rest] - corner)
                shares[:, first] = 1 - shares.sum(axis=1)
                misfit = ((shares @ self.rates - observed) ** 2).sum(axis=1)
                is_better = (shares >= 0).all(axis=1) & (misfit < least_misfit)
                best[is_better] = shares[is_better]
                least_misfit[is_better] = misfit[is_better]
        return best
