"""Scores an ensemble, and each of its members alone, on labelled targets."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.labelled import spans_to_read
from tdsc.evaluation.measures import calibration_error, label_scores
from tdsc.features.batches import Window
from tdsc.features.featuriser import Featuriser
from tdsc.records import LABELS, Example, TargetSpan


class EvalSet(NamedTuple):
    """Featurised examples. `owners` has the example of each mention in the windows.

    It is -1 for a name that is only there to be hidden. `offered` has the classes that each
    example's label was chosen from, [N, 3].
    """

    windows: list[Window]
    owners: np.ndarray
    gold: list[int]
    offered: np.ndarray | bool = True

    @classmethod
    def of(
        cls,
        examples: Sequence[Example],
        featuriser: Featuriser,
        lacking: Mapping[Example, int] = {},
    ) -> Self:
        """The targets of one text are read together, as they are in a store."""
        spans = defaultdict[str, list[TargetSpan]](list)
        owners = defaultdict[str, list[int]](list)
        for index, example in enumerate(examples):
            spans[example.text] += example.target_spans
            owners[example.text] += [index] * len(example.spans)
        marked = spans_to_read(featuriser, list(spans), list(spans.values()))
        for text, own in zip(spans, marked, strict=True):
            owners[text] += [-1] * (len(own) - len(spans[text]))
        windows = featuriser.windows(list(spans), marked)
        offered = np.array([[lacking.get(x, -1)] for x in examples]) != np.arange(len(LABELS))
        gold = [example.label for example in examples]
        return cls(windows, np.concatenate(list(owners.values())), gold, offered)

    def means(self, probabilities: np.ndarray) -> np.ndarray:
        """A target that is marked several times gets the mean of its mentions, as in a store."""
        owners, probabilities = self.owners[self.owners >= 0], probabilities[self.owners >= 0]
        sums = np.stack([np.bincount(owners, column) for column in probabilities.T], axis=1)
        return sums / np.bincount(owners)[:, None]

    def labels(self, probabilities: np.ndarray) -> list[int]:
        return self.means(probabilities).argmax(axis=1).tolist()

    def choices(self, probabilities: np.ndarray) -> list[int]:
        """The most probable of the classes that were offered."""
        return np.where(self.offered, self.means(probabilities), -1).argmax(axis=1).tolist()

    def scores(self, probabilities: np.ndarray) -> dict[str, Any]:
        means = self.means(probabilities)
        return label_scores(self.gold, self.labels(probabilities)) | {
            "calibration_error": calibration_error(self.gold, means),
            "soft_confusion": (np.eye(len(LABELS))[self.gold].T @ means).tolist(),
        }

    def log_loss(self, probabilities: np.ndarray) -> float:
        of_gold = self.means(probabilities)[range(len(self.gold)), self.gold]
        return float(-np.log(of_gold.clip(min=1e-9)).mean())

    def report(self, by_member: np.ndarray) -> dict[str, Any]:
        """The scores of the members' mean, and their spread when each is alone."""
        alone = [self.scores(of_member) for of_member in by_member]
        spreads = {name: _spread([one[name] for one in alone]) for name in ("accuracy", "macro_f1")}
        return self.scores(by_member.mean(axis=0)) | {
            "members": {"count": len(by_member), **spreads}
        }


def evaluate(ensemble: Ensemble, examples: Sequence[Example]) -> tuple[dict[str, Any], list[int]]:
    """The scores, and the ensemble's label for each example."""
    eval_set = EvalSet.of(examples, ensemble.featuriser)
    by_member = ensemble.member_probabilities(eval_set.windows)
    return eval_set.report(by_member), eval_set.labels(by_member.mean(axis=0))


def _spread(scores: list[float]) -> dict[str, float | None]:
    deviation = statistics.stdev(scores) if len(scores) > 1 else None
    return {"mean": statistics.fmean(scores), "standard_deviation": deviation}
