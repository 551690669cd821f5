"""Prints the results of `train`, `evaluate` and `predict`."""

from typing import Any

from tdsc.cli.terminal import print_table, say
from tdsc.records import LABELS, Mention

MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "two_class_f1": "Two-class F1",
    "mean_absolute_error": "Mean absolute error",
    "pair_inversion_rate": "Pair inversion rate",
    "calibration_error": "Calibration error",
}


def print_mentions(mentions: list[Mention]) -> None:
    rows = (
        [m.text, m.label, m.start, m.end]
        + [f"{p:.2f}" for p in (m.p_negative, m.p_neutral, m.p_positive)]
        for m in mentions
    )
    print_table(["mention", "label", "start", "end", *(f"p_{x}" for x in LABELS)], rows, words=2)


def print_evaluation(scores: dict[str, Any]) -> None:
    say(f"{'Examples':<21}{scores['examples']:,}")
    for key, name in MEASURES.items():
        say(f"{name:<21}{scores[key]:.3f}{_beside(scores, key)}")
    say()
    rows = (
        [label, *counts, f"{scores['f1'][label]:.3f}"]
        for label, counts in zip(LABELS, scores["confusion"], strict=True)
    )
    print_table(["labelled", *(f"as {label}" for label in LABELS), "F1"], rows, words=1)


def _beside(scores: dict[str, Any], key: str) -> str:
    words, alone = "", scores["members"].get(key)
    if alone and (deviation := alone["standard_deviation"]) is not None:
        count = scores["members"]["count"]
        words += f"   each of {count} members alone: {alone['mean']:.3f} ± {deviation:.3f}"
    if test := scores.get("against", {}).get(key):
        words += f"   against the other: {test['difference']:+.3f}, p = {test['p']:.2g}"
    return words


def print_metrics(metrics: dict[str, Any]) -> None:
    if not (metrics["dev"] or metrics["test"]):
        return
    rows = (
        [file, split, row["examples"], f"{row['accuracy']:.3f}", f"{row['macro_f1']:.3f}"]
        for split in ("dev", "test")
        for file, row in metrics[split].items()
    )
    print_table(["file", "split", "examples", "accuracy", "macro-F1"], rows, words=2)
