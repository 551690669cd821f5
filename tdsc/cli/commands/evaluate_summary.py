"""What `tdsc evaluate` prints: the measures, each target's error, and the verdict on two models."""

from typing import Any

from tdsc.analysis.sentences import signed
from tdsc.cli.formatting import MAX_TARGETS_PRINTED, format_interval
from tdsc.cli.terminal import print_table, say
from tdsc.records import LABELS

MEASURE_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "two_class_f1": "Two-class F1",
    "mean_absolute_error": "Mean absolute error",
    "pair_inversion_rate": "Pair inversion rate",
    "calibration_error": "Calibration error",
}
VERDICT_SENTENCES = {
    "better": "It is better than the other model. Before you switch, see how your figures would "
    "move: run `tdsc rescore`, then `tdsc compare --with`.",
    "worse": "It is worse than the other model. Keep the other.",
    "no_clear_difference": "There is no clear difference. Keep the other model, or label more "
    "posts to test on.",
    "class_shift": "No verdict: one model may lead only because it less often gives an answer "
    "that is rare in these labels. Compare them on a random draw of your posts, with negative, "
    "neutral and positive labels.",
    "one_class": "No verdict: labels that are all the same, or nearly, cannot compare two models. "
    "Add posts with the other labels.",
    "untested": "No verdict: the two models differ most in an answer that these labels lack. "
    "Compare them on posts with negative, neutral and positive labels.",
    "trained_on_this_file": "No verdict: one of the two has learned from these posts, which "
    "gives it an unfair lead. Draw other posts to test on, with `tdsc sample --exclude`.",
}
NAME_COLUMN_WIDTH = 21


def print_evaluation(scores: dict[str, Any]) -> None:
    """Print the object of `tdsc evaluate --json` as lines and tables."""
    _print_measures(scores)
    say()
    _print_confusion_matrix(scores)
    lacking = scores["lacking"]
    if lacking:
        say()
        _print_lacking_classes(lacking)
    say()
    _print_targets(scores["targets"])
    if "against" in scores:
        say()
        _print_verdict(scores["against"], lacking)


def _print_measures(scores: dict[str, Any]) -> None:
    """Print the model's name, the number of examples, and a line for each overall measure."""
    examples = f"{scores['examples']:,}"
    if scores["left_out_as_learned"]:
        examples += f"   without {scores['left_out_as_learned']:,} that were trained on"
    values = {
        "Model": f"{scores['model_name']} ({scores['model_fingerprint']})",
        "Examples": examples,
    }
    for key, name in MEASURE_NAMES.items():
        values[name] = f"{scores[key]:.3f}{_spread_over_members(scores['members'], key)}"
    for name, value in values.items():
        say(f"{name:<{NAME_COLUMN_WIDTH}}{value}")


def _spread_over_members(members: dict[str, Any], measure: str) -> str:
    """Return the mean and deviation of a measure over an ensemble's members, or "" if unknown."""
    spread = members.get(measure)
    if not spread or spread["standard_deviation"] is None:
        return ""
    return (
        f"   each of {members['count']} members alone: "
        f"{spread['mean']:.3f} ± {spread['standard_deviation']:.3f}"
    )


def _print_confusion_matrix(scores: dict[str, Any]) -> None:
    """Print, for each true label, how often the model gave each answer, and that label's F1."""
    rows = (
        [label, *counts, f"{scores['f1'][label]:.3f}"]
        for label, counts in zip(LABELS, scores["confusion"], strict=True)
    )
    header = ["labelled", *(f"read as {label}" for label in LABELS), "F1"]
    print_table(header, rows, text_columns=1)


def _print_lacking_classes(lacking: dict[str, Any]) -> None:
    """Say which classes the test data hardly has, and how the model does if barred from those."""
    classes = " or ".join(lacking["classes"])
    say(
        f"Hardly any of these examples are labelled {classes}, or none. The model gives that "
        f"answer for {lacking['share']:.0%} of them, which counts as a mistake above."
    )
    say(
        "In all that follows, it must choose among the labels that do occur. Its accuracy is "
        f"then {lacking['accuracy']:.3f}, and its macro-F1 {lacking['macro_f1']:.3f}."
    )


def _print_targets(targets: list[dict[str, Any]]) -> None:
    """Print the accuracy and the error in net sentiment of the targets with the most examples."""
    header = ["target", "examples", "accuracy", "macro-F1", "labels' net", "model's net", "error"]
    rows = (
        [
            row["target"],
            f"{row['examples']:,}",
            f"{row['accuracy']:.3f}",
            f"{row['macro_f1']:.3f}",
            signed(row["net_sentiment_labelled"]),
            signed(row["net_sentiment"]),
            signed(row["net_error"]),
            format_interval(row, "net_error_"),
        ]
        for row in targets[:MAX_TARGETS_PRINTED]
    )
    print_table([*header, "95% interval"], rows, text_columns=1)
    if len(targets) > MAX_TARGETS_PRINTED:
        say(f"Showing {MAX_TARGETS_PRINTED} of {len(targets):,} targets. --json has all.")


def _print_verdict(against: dict[str, Any], lacking: dict[str, Any] | None) -> None:
    """Print the model's lead in macro-F1 over the one given as --against, and which is better.

    Where the test data's mix of classes leaves that in doubt, say why.
    """
    if against["verdict"] == "one_class":
        say(VERDICT_SENTENCES["one_class"])
        return
    lead = against["macro_f1"]
    say(
        f"Macro-F1 against {against['model_name']} ({against['model_fingerprint']}): "
        f"{lead['difference']:+.3f}, 95% interval {lead['ci_low']:+.3f} to {lead['ci_high']:+.3f}, "
        f"p = {lead['p']:.2g}"
    )
    say(VERDICT_SENTENCES[against["verdict"]])
    shift = against["class_shift"]
    if shift:
        say(
            f"This model answers {shift['class']} for {shift['share']:.0%} of these examples and "
            f"the other for {shift['other']:.0%}, while {shift['labelled']:.0%} are labelled so."
        )
    if lacking:
        classes = " or ".join(lacking["classes"])
        say(
            f"This model answers {classes} for {lacking['share']:.0%} of these examples and the "
            f"other for {against['share_of_lacking']:.0%}. These labels cannot show which is right."
        )
