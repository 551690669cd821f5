"""Judges a bundle on a labelled file: by target, and against another bundle.

Labels that lack a class can show only how well a model chooses among the others. So the missing
class is taken out of each answer first, or a model would gain by never giving it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from tdsc.bundle.ensemble import Ensemble
from tdsc.evaluation.measures import (
    SCARCE,
    class_shares,
    label_scores,
    lacking_classes,
    paired_test,
)
from tdsc.evaluation.sentiment import EvalSet
from tdsc.records import LABELS, Example
from tdsc.spreadsheet import as_spreadsheet
from tdsc.text import without_surrogates

LEAST_FOR_AN_INTERVAL = 5
SHIFT_IN_A_SHARE = 0.1
"""Models whose shares of the missing class are this far apart differ where no label shows it."""

Verdict = Literal[
    "better",
    "worse",
    "no_clear_difference",
    "class_shift",
    "untested",
    "one_class",
    "trained_on_this_file",
]


class Answers(NamedTuple):
    """A bundle's `probabilities` for each example, [N, 3], and its usual `scores`."""

    gold: np.ndarray
    probabilities: np.ndarray
    scores: dict[str, Any]

    @classmethod
    def of(cls, ensemble: Ensemble, examples: Sequence[Example]) -> Self:
        eval_set = EvalSet.of(examples, ensemble.featuriser)
        by_member = ensemble.member_probabilities(eval_set.windows)
        means = eval_set.means(by_member.mean(axis=0))
        return cls(np.array(eval_set.gold), means, eval_set.report(by_member))

    @property
    def lacks(self) -> list[int]:
        return lacking_classes(self.gold.tolist())

    @property
    def is_judged(self) -> np.ndarray:
        """All examples but the strays of a class that is lacking."""
        return ~np.isin(self.gold, self.lacks)

    def among_labelled(self) -> np.ndarray:
        offered = self.probabilities.clip(min=1e-30) * ~np.isin(range(len(LABELS)), self.lacks)
        return offered / offered.sum(axis=1, keepdims=True)

    def judged(self) -> tuple[list[int], list[int]]:
        """The labels, and the model's choices among the labelled classes."""
        choices = self.among_labelled().argmax(axis=1)
        return self.gold[self.is_judged].tolist(), choices[self.is_judged].tolist()

    def choices_with(self, label: int, share: float) -> list[int]:
        """The judged choices, if it said `label` for only the `share` where that leads by most."""
        probabilities = self.among_labelled()[self.is_judged]
        others = probabilities * (np.arange(len(LABELS)) != label)
        surest = np.argsort(others.max(axis=1) / probabilities[:, label], kind="stable")
        choices = others.argmax(axis=1)
        choices[surest[: round(share * len(choices))]] = label
        return choices.tolist()

    def share_of_lacking(self) -> float:
        return float(np.isin(self.probabilities.argmax(axis=1), self.lacks).mean())


def what_is_lacking(answers: Answers) -> dict[str, Any] | None:
    if not answers.lacks:
        return None
    scores = label_scores(*answers.judged())
    return {
        "classes": [LABELS[label] for label in answers.lacks],
        "share": answers.share_of_lacking(),
        "accuracy": scores["accuracy"],
        "macro_f1": scores["macro_f1"],
    }


def by_target(answers: Answers, targets: Sequence[str]) -> list[dict[str, Any]]:
    """The targets with the most examples come first."""
    rows_of, probabilities = defaultdict(list), answers.among_labelled()
    for row in np.flatnonzero(answers.is_judged).tolist():
        rows_of[targets[row]].append(row)
    return [
        {"target": target, **_target_scores(answers.gold[rows], probabilities[rows])}
        for target, rows in sorted(rows_of.items(), key=lambda item: (-len(item[1]), item[0]))
    ]


def _target_scores(gold: np.ndarray, probabilities: np.ndarray) -> dict[str, Any]:
    scores = label_scores(gold.tolist(), probabilities.argmax(axis=1).tolist())
    labelled, net = gold - 1, probabilities.argmax(axis=1) - 1
    errors, count = net - labelled, len(gold)
    low = high = None
    if count >= LEAST_FOR_AN_INTERVAL:
        margin = stdtrit(count - 1, 0.975) * errors.std(ddof=1) / count**0.5
        low, high = float(errors.mean() - margin), float(errors.mean() + margin)
    return {
        **{key: scores[key] for key in ("examples", "accuracy", "macro_f1")},
        "net_sentiment_labelled": float(labelled.mean()),
        "net_sentiment": float(net.mean()),
        "net_error": float(errors.mean()),
        "net_error_ci_low": low,
        "net_error_ci_high": high,
    }


def against(one: Answers, other: Answers, was_trained_on: bool) -> dict[str, Any]:
    """Macro-F1 decides. `was_trained_on` is whether either bundle has seen this file."""
    gold, choices = one.judged()
    tests = paired_test(gold, choices, other.judged()[1])
    lead, shares = tests["macro_f1"], (one.share_of_lacking(), other.share_of_lacking())
    verdict: Verdict = "no_clear_difference"
    rarer = None
    if was_trained_on:
        verdict = "trained_on_this_file"
    elif len(set(gold)) == 1:
        verdict = "one_class"
    elif abs(shares[0] - shares[1]) >= SHIFT_IN_A_SHARE:
        verdict = "untested"
    elif _is_clear(lead):
        is_ahead = lead["difference"] > 0
        rarer = _class_behind_lead(one, other) if is_ahead else _class_behind_lead(other, one)
        verdict = "class_shift" if rarer is not None else "better" if is_ahead else "worse"
    return {
        **tests,
        "verdict": verdict,
        "share_of_lacking": shares[1] if one.lacks else None,
        "class_shift": None if rarer is None else _shift(rarer, one, other),
    }


def _is_clear(lead: dict[str, float]) -> bool:
    return lead["p"] < 0.05 and lead["ci_low"] * lead["ci_high"] > 0


def _class_behind_lead(leader: Answers, loser: Answers) -> int | None:
    """A class that the leader says less often, if its lead may be owed to that alone.

    The loser is made to say the class less often too, and the lead must stay clear. It comes all
    the way down to the leader's share where the labels have half of its own or less, and less far
    as they have more, so that no one label more or less switches the check off.
    """
    gold, choices = leader.judged()
    labelled, ahead, behind = map(class_shares, (gold, choices, loser.judged()[1]))
    for label in np.argsort(ahead - behind).tolist():
        if behind[label] <= max(ahead[label], labelled[label]):
            continue
        ratio = labelled[label] / behind[label]
        if ratio < SCARCE and behind[label] - ahead[label] >= SHIFT_IN_A_SHARE:
            return label
        share = np.interp(ratio, [0.5, 1], [ahead[label], behind[label]])
        lead = paired_test(gold, choices, loser.choices_with(label, share))["macro_f1"]
        if not (_is_clear(lead) and lead["difference"] > 0):
            return label
    return None


def _shift(label: int, one: Answers, other: Answers) -> dict[str, Any]:
    labels = {"labelled": one.judged()[0], "share": one.judged()[1], "other": other.judged()[1]}
    return {"class": LABELS[label]} | {
        key: float(class_shares(own)[label]) for key, own in labels.items()
    }


def predictions_sheet(
    examples: Sequence[Example], targets: Sequence[str], own: Answers, other: Answers | None
) -> bytes:
    """One row an example, in the file's order."""
    columns = ["predicted", *(f"p_{label}" for label in LABELS)]
    header = ["text", "target", "mention", "label", *columns]
    header += [f"other_{column}" for column in columns] if other else []
    rows = []
    for row, (text, spans, label, _) in enumerate(examples):
        cells: list[object] = [
            without_surrogates(x) for x in (text, targets[row], text[slice(*spans[0])])
        ]
        cells.append(LABELS[label])
        for answers in filter(None, (own, other)):
            shares = answers.probabilities[row]
            cells += [LABELS[shares.argmax()], *(round(float(x), 4) for x in shares)]
        rows.append(cells)
    return as_spreadsheet(header, rows)
