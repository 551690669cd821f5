"""What each command prints when it is done."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tdsc.cli.terminal import note, print_table, say
from tdsc.records import LABELS, Mention

if TYPE_CHECKING:
    from tdsc.posts.tally import Tally
    from tdsc.scoring.run import Summary

MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "two_class_f1": "Two-class F1",
    "mean_absolute_error": "Mean absolute error",
    "pair_inversion_rate": "Pair inversion rate",
}


def summary_as_json(summary: Summary) -> dict[str, Any]:
    tally = summary.tally
    return {
        "posts_read": tally.posts_read,
        "posts_scored": summary.posts_scored,
        "mentions": summary.mentions,
        "skipped": dict(sorted(tally.skipped.items())),
        "days": len(summary.days),
        "seconds": round(summary.seconds, 1),
        "posts_per_second": round(summary.posts_per_second, 1),
    }


def print_summary(summary: Summary) -> None:
    tally = summary.tally
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in tally.skipped.most_common())
    say(f"Posts read     {tally.posts_read:,}")
    say(f"Posts scored   {summary.posts_scored:,}")
    say(f"Posts dropped  {tally.skipped.total():,}" + (f" ({reasons})" if reasons else ""))
    say(f"Mentions       {summary.mentions:,}")
    say(f"Days           {len(summary.days):,}")
    say(f"Time           {summary.seconds:,.0f} s, {summary.posts_per_second:,.1f} posts/s")
    if summary.top_targets:
        say()
        say(f"Most talked about on {summary.days[-1]}")
        columns = ["target", "target_type", "posts", *LABELS]
        rows = (
            [*(row[column] for column in columns), f"{row['net_sentiment']:+.2f}"]
            for row in summary.top_targets
        )
        print_table([*columns, "net_sentiment"], rows, words=2)


def note_problems(tally: Tally) -> None:
    for file, line, cause in tally.problems:
        note(f"Dropped {file}, line {line}: {cause}.")
    if unlisted := tally.skipped.total() - tally.skipped["duplicate"] - len(tally.problems):
        note(f"Dropped {unlisted:,} more; the summary counts them by reason.")
    for column in sorted(tally.mangled_id_columns):
        note(
            f"Warning: ids in the column {column} have lost digits, as in 6.29697E+17, so those "
            "posts got ids made from time, author and text. Save that column as text."
        )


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
