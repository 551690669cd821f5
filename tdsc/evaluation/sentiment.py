"""Scores an ensemble, and each of its members alone, on labelled targets."""

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.measures import label_scores
from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import Example


class Exam(NamedTuple):
    """Featurised examples. `firsts` is the place of each example's first mention."""

    windows: list[Window]
    firsts: np.ndarray
    gold: list[int]

    @classmethod
    def of(cls, examples: Sequence[Example], featuriser: Featuriser) -> Self:
        texts, spans, gold = zip(*examples, strict=True)
        firsts = np.cumsum([0, *map(len, spans[:-1])])
        return cls(featuriser.windows(texts, spans), firsts, list(gold))

    def labels(self, probabilities: np.ndarray) -> list[int]:
        """A target that is marked several times gets the mean of its mentions, as in a store."""
        return np.add.reduceat(probabilities, self.firsts).argmax(axis=1).tolist()

    def scores(self, probabilities: np.ndarray) -> dict[str, Any]:
        return label_scores(self.gold, self.labels(probabilities))


def evaluate(ensemble: Ensemble, examples: Sequence[Example]) -> tuple[dict[str, Any], list[int]]:
    """The scores, and the ensemble's label for each example."""
    exam = Exam.of(examples, ensemble.featuriser)
    votes = ensemble.votes(exam.windows)
    labels = exam.labels(votes.mean(axis=0))
    alone = [exam.scores(vote) for vote in votes]
    members = {name: _spread([one[name] for one in alone]) for name in ("accuracy", "macro_f1")}
    return label_scores(exam.gold, labels) | {"members": {"count": len(votes), **members}}, labels


def _spread(scores: list[float]) -> dict[str, float | None]:
    deviation = statistics.stdev(scores) if len(scores) > 1 else None
    return {"mean": statistics.fmean(scores), "standard_deviation": deviation}
