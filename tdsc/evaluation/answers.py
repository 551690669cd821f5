"""A model's answers on a labelled file, judged only on the classes that the file's labels have.

Labels that lack a class can show only how well a model chooses among the others. So the lacking
class is taken out of each answer first, or a model would gain by never giving it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.eval_set import EvalSet
from tdsc.evaluation.measures import label_scores, lacking_classes
from tdsc.records import LABELS, Example


class Answers(NamedTuple):
    """A model's predictions on N labelled examples, beside their true labels.

    `gold` has the true labels, `probabilities` the model's for each example, [N, 3], and `scores`
    the usual measures over all three classes. If the true labels lack a class, as some corpora lack
    neutral, the methods judge the model on the other classes alone.
    """

    gold: np.ndarray
    probabilities: np.ndarray
    scores: dict[str, Any]

    @classmethod
    def of(cls, ensemble: Ensemble, examples: Sequence[Example]) -> Self:
        """Run the ensemble on the examples, and return its answers."""
        eval_set = EvalSet.of(examples, ensemble.featuriser)
        by_member = ensemble.member_probabilities(eval_set.windows)
        means = eval_set.means(by_member.mean(axis=0))
        return cls(np.array(eval_set.gold), means, eval_set.report(by_member))

    @property
    def lacks(self) -> list[int]:
        """The classes that the true labels have none of, or hardly any."""
        return lacking_classes(self.gold.tolist())

    @property
    def is_judged(self) -> np.ndarray:
        """Whether each example is scored. All are, but those of a class that is almost absent."""
        return ~np.isin(self.gold, self.lacks)

    def among_labelled(self) -> np.ndarray:
        """Return the model's probabilities over only the classes that the true labels use, [N, 3].

        A class that they lack gets 0, and each row is rescaled to add up to 1.
        """
        is_lacking = np.isin(range(len(LABELS)), self.lacks)
        offered = np.where(is_lacking, 0, self.probabilities.clip(min=1e-30))
        return offered / offered.sum(axis=1, keepdims=True)

    def judged_gold(self) -> list[int]:
        """Return the true labels, without the few of any class that is almost absent from them."""
        return self.gold[self.is_judged].tolist()

    def judged_choices(self) -> list[int]:
        """Return the model's predicted labels, chosen from the classes that the true labels use.

        Examples of a class that is almost absent are left out, as in `judged_gold`.
        """
        return self.among_labelled().argmax(axis=1)[self.is_judged].tolist()

    def choices_with_share(self, label: int, share: float) -> list[int]:
        """Return the model's predictions if it had to give one class to a set share of examples.

        The class `label` goes to the examples where it leads the other classes by most, and the
        rest get the best of those others. The examples are those of `judged_gold`.
        """
        probabilities = self.among_labelled()[self.is_judged]
        others = probabilities.copy()
        others[:, label] = 0
        surest_first = np.argsort(others.max(axis=1) / probabilities[:, label], kind="stable")
        choices = others.argmax(axis=1)
        choices[surest_first[: round(share * len(choices))]] = label
        return choices.tolist()

    def share_of_lacking(self) -> float:
        """Return the share of all examples that the model puts in a class that the labels lack."""
        return float(np.isin(self.probabilities.argmax(axis=1), self.lacks).mean())


def what_is_lacking(answers: Answers) -> dict[str, Any] | None:
    """Report the classes that a file's true labels have hardly any of, or None if there are none.

    The report also has how often the model gives those classes, and its scores among the others.
    """
    if not answers.lacks:
        return None
    scores = label_scores(answers.judged_gold(), answers.judged_choices())
    return {
        "classes": [LABELS[label] for label in answers.lacks],
        "share": answers.share_of_lacking(),
        "accuracy": scores["accuracy"],
        "macro_f1": scores["macro_f1"],
    }
