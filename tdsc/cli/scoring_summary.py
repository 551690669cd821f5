"""The summary that `score` and `rescore` end with, as lines or as JSON."""

from typing import TYPE_CHECKING, Any

from tdsc.cli.formatting import MAX_NAMES_IN_A_MESSAGE, counts_in_brackets, first_few, format_counts
from tdsc.cli.scoring_warnings import note_dropped_input, note_warnings, other_warnings
from tdsc.cli.terminal import print_json, print_table, say
from tdsc.errors import InputError
from tdsc.records import LABELS

if TYPE_CHECKING:
    from tdsc.scoring.preflight import Plan
    from tdsc.scoring.run_summary import Summary

MAX_WATCHED_TARGETS_PRINTED = 20


def show_summary(summary: "Summary", plan: "Plan", as_json: bool, **extra_json: object) -> None:
    """Print a run's problems and warnings on standard error, and then its summary."""
    from tdsc.store.paths import SET_ASIDE

    note_dropped_input(summary, str(plan.output / SET_ASIDE))
    note_warnings(summary)
    if as_json:
        print_json(summary_as_json(summary) | extra_json)
    else:
        _print_counts(summary)
        listed = plan.setup.watchlist.targets if plan.setup.watchlist else []
        _print_top_targets(summary, {target.name for target in listed})


def fail_if_files_were_set_aside(summary: "Summary") -> None:
    """Raise an InputError that names the files that the run had to leave out, if there are any."""
    files = list(summary.counts.set_aside)
    if files:
        raise InputError(
            f"{first_few(files)}: set aside whole, that is, left out of the store. The other "
            "files are stored. Mend or remove these, or let tdsc read them if it lacks "
            "permission, and run this again."
        )


def summary_as_json(summary: "Summary") -> dict[str, Any]:
    """Return the object that `tdsc score --json` prints."""
    counts = summary.counts
    return {
        "status": summary.status,
        "model_name": summary.model_name,
        "model_fingerprint": summary.model_fingerprint,
        "posts_read": counts.posts_read,
        "posts_scored": summary.posts_scored,
        "posts_removed": summary.posts_removed,
        "posts_given_to_model": summary.posts_given_to_model,
        "posts_reused": summary.posts_reused,
        "chunks_reused": summary.chunks_reused,
        "mentions": summary.mentions,
        "skipped": dict(sorted(counts.skipped.items())),
        "notices": counts.notices,
        "files_read": summary.files_read,
        "files_seen_before": summary.files_seen,
        "files_set_aside": counts.set_aside,
        "days": len(summary.days),
        "warnings": summary.warnings,
        "notes": list(other_warnings(summary)),
        "seconds": round(summary.seconds, 1),
        "posts_per_second": round(summary.posts_per_second, 1),
    }


def _print_counts(summary: "Summary") -> None:
    """Print how many files and posts the run read, scored and dropped, its model and its time."""
    counts = summary.counts
    other_files = [("seen before", summary.files_seen), ("set aside", len(counts.set_aside))]
    notices = [("more records were notices, not posts", counts.notices)]
    drop_reasons = counts.skipped.most_common()
    say(f"Files read     {summary.files_read:,}{counts_in_brackets(other_files)}")
    say(f"Posts read     {counts.posts_read:,}{counts_in_brackets(notices)}")
    say(f"Posts scored   {summary.posts_scored:,}")
    say(f"Posts dropped  {counts.skipped.total():,}{counts_in_brackets(drop_reasons)}")
    if summary.posts_reused:
        chunks = f"{summary.chunks_reused:,} chunks that an interrupted run had already scored"
        say(f"Posts reused   {summary.posts_reused:,} (from {chunks})")
    if summary.posts_removed:
        say(f"Posts removed  {summary.posts_removed:,} (deleted posts, and their retweets)")
    say(f"Mentions       {summary.mentions:,}")
    say(f"Days           {len(summary.days):,}")
    say(f"Model          {summary.model_name} ({summary.model_fingerprint})")
    say(f"Time           {summary.seconds:,.0f} s, {summary.posts_per_second:,.1f} posts/s")


def _print_top_targets(summary: "Summary", watched: set[str]) -> None:
    """Print the targets of the run's last day, if it has any.

    With a watchlist, its targets get the table and other names one line. Without, the table has
    the most talked about.
    """
    if not summary.top_targets:
        return
    day = summary.days[-1]
    say()
    if not watched:
        say(f"Most talked about on {day}")
        _print_targets(summary.top_targets)
        return
    listed = [row for row in summary.top_targets if row["target"] in watched]
    if listed:
        say(f"Your watchlist on {day}")
        _print_targets(listed[:MAX_WATCHED_TARGETS_PRINTED])
    else:
        say(f"No post of {day} names a target on your watchlist.")
    if rest := [row["target"] for row in listed[MAX_WATCHED_TARGETS_PRINTED:]]:
        say(f"With fewer posts: {first_few(rest)}")
    others = [row for row in summary.top_targets if row["target"] not in watched]
    if others:
        counts = ((f"on {row['target']}", row["posts"]) for row in others[:MAX_NAMES_IN_A_MESSAGE])
        say(f"Most posts that day on other names: {format_counts(counts)}")


def _print_targets(rows: list[dict[str, Any]]) -> None:
    """Print these rows of `target_sentiment` as a table."""
    columns = ["target", "target_type", "posts", *LABELS]
    cells = (
        [*(row[column] for column in columns), f"{row['net_sentiment']:+z.2f}"] for row in rows
    )
    print_table([*columns, "net_sentiment"], cells, text_columns=2)
