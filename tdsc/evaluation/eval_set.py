"""Scores an ensemble, and each of its members alone, on labelled targets."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.measures import calibration_error, label_scores
from tdsc.evaluation.span_completion import spans_to_read
from tdsc.features.featuriser import Featuriser
from tdsc.features.windows import Window
from tdsc.records import LABELS, Example, TargetSpan

_NO_EXAMPLE = -1


class EvalSet(NamedTuple):
    """N labelled examples, featurised so that a model can be scored on them.

    `windows` are the model's input, and hold M mentions in all. The methods take the model's
    `probabilities` for those mentions, [M, 3]. `owners` has the index of each mention's example,
    or -1 for a name that is only there to be hidden. `gold` has each example's true label.
    `offered` says which classes each example's label was chosen from, [N, 3].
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
        """Featurise labelled examples. The targets of one text are read together, as in scoring.

        `lacking` maps an example to the class, if any, that its file has no labels of.
        """
        spans = defaultdict[str, list[TargetSpan]](list)
        owners = defaultdict[str, list[int]](list)
        for index, example in enumerate(examples):
            spans[example.text] += example.target_spans
            owners[example.text] += [index] * len(example.spans)
        texts = list(spans)
        all_spans = spans_to_read(featuriser, texts, list(spans.values()))
        for text, spans_of_text in zip(texts, all_spans, strict=True):
            owners[text] += [_NO_EXAMPLE] * (len(spans_of_text) - len(spans[text]))
        windows = featuriser.windows(texts, all_spans)
        lacking_class = np.array([[lacking.get(example, -1)] for example in examples])
        offered = lacking_class != np.arange(len(LABELS))
        gold = [example.label for example in examples]
        return cls(windows, np.concatenate(list(owners.values())), gold, offered)

    def means(self, probabilities: np.ndarray) -> np.ndarray:
        """Average the mentions' probabilities into one row for each example, [examples, 3].

        A text may name an example's target several times. A store averages such mentions too.
        """
        is_labelled = self.owners != _NO_EXAMPLE
        owners, probabilities = self.owners[is_labelled], probabilities[is_labelled]
        sums = np.stack([np.bincount(owners, column) for column in probabilities.T], axis=1)
        return sums / np.bincount(owners)[:, None]

    def labels(self, probabilities: np.ndarray) -> list[int]:
        """Return each example's predicted class, given a model's probabilities for its mentions."""
        return self.means(probabilities).argmax(axis=1).tolist()

    def labels_among_offered(self, probabilities: np.ndarray) -> list[int]:
        """Return each example's most probable class, leaving out any that its file lacks."""
        return np.where(self.offered, self.means(probabilities), -1).argmax(axis=1).tolist()

    def scores(self, probabilities: np.ndarray) -> dict[str, Any]:
        """Return accuracy, F1 and the other measures of a model's probabilities for the mentions.

        They include the calibration error, and a soft confusion matrix, which adds up the
        probabilities that the examples of each true class were given.
        """
        means = self.means(probabilities)
        one_hot_gold = np.eye(len(LABELS))[self.gold]
        return label_scores(self.gold, self.labels(probabilities)) | {
            "calibration_error": calibration_error(self.gold, means),
            "soft_confusion": (one_hot_gold.T @ means).tolist(),
        }

    def log_loss(self, probabilities: np.ndarray) -> float:
        """Return the mean negative logarithm of the probability of each example's true label."""
        of_gold = self.means(probabilities)[range(len(self.gold)), self.gold]
        return float(-np.log(of_gold.clip(min=1e-9)).mean())

    def report(self, by_member: np.ndarray) -> dict[str, Any]:
        """Return the ensemble's scores, and the mean and spread of its members' scores alone.

        `by_member` has each member's probabilities, [members, M, 3].
        """
        member_scores = [self.scores(of_member) for of_member in by_member]
        spreads = {
            measure: _mean_and_deviation([scores[measure] for scores in member_scores])
            for measure in ("accuracy", "macro_f1")
        }
        members = {"count": len(by_member), **spreads}
        return self.scores(by_member.mean(axis=0)) | {"members": members}


def evaluate(ensemble: Ensemble, examples: Sequence[Example]) -> tuple[dict[str, Any], list[int]]:
    """Run the ensemble on labelled examples, and return its scores and its label for each."""
    eval_set = EvalSet.of(examples, ensemble.featuriser)
    by_member = ensemble.member_probabilities(eval_set.windows)
    return eval_set.report(by_member), eval_set.labels(by_member.mean(axis=0))


def _mean_and_deviation(scores: list[float]) -> dict[str, float | None]:
    """Return the scores' mean and sample standard deviation, which is None for a single score."""
    deviation = statistics.stdev(scores) if len(scores) > 1 else None
    return {"mean": statistics.fmean(scores), "standard_deviation": deviation}
