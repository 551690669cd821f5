"""Decides whether one model is better than another on a labelled file."""

from typing import Any, Literal

import numpy as np

from tdsc.evaluation.answers import (
    Answers,
)
from tdsc.evaluation.measures import SCARCE_CLASS_RATIO, class_shares
from tdsc.evaluation.significance import paired_test
from tdsc.records import LABELS

LARGE_GAP_IN_SHARES = 0.1
"""Two models differ much on a class if they give it to shares of the examples this far apart.

If the labels lack that class, the models then differ where no label can show which is right.
"""

Verdict = Literal[
    "better",
    "worse",
    "no_clear_difference",
    "class_shift",
    "untested",
    "one_class",
    "trained_on_this_file",
]


def against(one: Answers, other: Answers, was_trained_on: bool) -> dict[str, Any]:
    """Compare two models on one labelled file by paired tests, and say whether `one` is better.

    The result's "verdict" goes by macro-F1. It is "better", "worse" or "no_clear_difference", or
    else a reason why the file cannot settle that. `was_trained_on` is whether either model has
    learned from this file.
    """
    gold = one.judged_gold()
    tests = paired_test(gold, one.judged_choices(), other.judged_choices())
    lead = tests["macro_f1"]
    verdict: Verdict = "no_clear_difference"
    shifted_class = None
    if was_trained_on:
        verdict = "trained_on_this_file"
    elif len(set(gold)) == 1:
        verdict = "one_class"
    elif abs(one.share_of_lacking() - other.share_of_lacking()) >= LARGE_GAP_IN_SHARES:
        verdict = "untested"
    elif _is_significant(lead):
        is_ahead = lead["difference"] > 0
        leader, loser = (one, other) if is_ahead else (other, one)
        shifted_class = _class_that_explains_lead(leader, loser)
        verdict = "better" if is_ahead else "worse"
        if shifted_class is not None:
            verdict = "class_shift"
    return {
        **tests,
        "verdict": verdict,
        "share_of_lacking": other.share_of_lacking() if one.lacks else None,
        "class_shift": None if shifted_class is None else _shares_of(shifted_class, one, other),
    }


def _is_significant(lead: dict[str, float]) -> bool:
    """Return whether a paired test has p under 0.05, and an interval that leaves out 0."""
    return lead["p"] < 0.05 and lead["ci_low"] * lead["ci_high"] > 0


def _class_that_explains_lead(leader: Answers, loser: Answers) -> int | None:
    """Return the class, if any, that may explain a lead: the leader just predicts it less often.

    Labels with little of a class reward any model that gives it less. So the loser is made to give
    the class less often too, and the lead must stay significant. The loser comes all the way down
    to the leader's share if the labels have at most half of the loser's share. It comes down less
    far as they have more, so that a single label more or less cannot switch the check off.
    """
    gold, leader_choices = leader.judged_gold(), leader.judged_choices()
    gold_shares = class_shares(gold)
    leader_shares = class_shares(leader_choices)
    loser_shares = class_shares(loser.judged_choices())
    for label in np.argsort(leader_shares - loser_shares).tolist():
        if loser_shares[label] <= max(leader_shares[label], gold_shares[label]):
            continue
        ratio = gold_shares[label] / loser_shares[label]
        gap = loser_shares[label] - leader_shares[label]
        if ratio < SCARCE_CLASS_RATIO and gap >= LARGE_GAP_IN_SHARES:
            return label
        lowered_share = np.interp(ratio, [0.5, 1], [leader_shares[label], loser_shares[label]])
        lowered_choices = loser.choices_with_share(label, lowered_share)
        lead = paired_test(gold, leader_choices, lowered_choices)["macro_f1"]
        if not (_is_significant(lead) and lead["difference"] > 0):
            return label
    return None


def _shares_of(label: int, one: Answers, other: Answers) -> dict[str, Any]:
    """Return a class's name, and its share of the true labels and of two models' predictions."""
    return {
        "class": LABELS[label],
        "labelled": float(class_shares(one.judged_gold())[label]),
        "share": float(class_shares(one.judged_choices())[label]),
        "other": float(class_shares(other.judged_choices())[label]),
    }
