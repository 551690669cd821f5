"""What a run over posts prints when it is done."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tdsc.cli.terminal import note, print_table, say
from tdsc.records import LABELS

if TYPE_CHECKING:
    from tdsc.scoring.run import Summary
    from tdsc.scoring.sampling import Sample

LISTED = 20
NAMED = 3


def as_json(summary: Summary) -> dict[str, Any]:
    tally = summary.tally
    return {
        "posts_read": tally.posts_read,
        "posts_scored": summary.posts_scored,
        "mentions": summary.mentions,
        "skipped": dict(sorted(tally.skipped.items())),
        "notices": tally.notices,
        "files_read": summary.files_read,
        "files_seen_before": summary.files_seen,
        "files_set_aside": dict(sorted(tally.set_aside.items())),
        "days": len(summary.days),
        "warnings": summary.warnings,
        "seconds": round(summary.seconds, 1),
        "posts_per_second": round(summary.posts_per_second, 1),
    }


def print_summary(summary: Summary) -> None:
    tally = summary.tally
    files = {"seen before": summary.files_seen, "set aside": len(tally.set_aside)}
    say(f"Files read     {summary.files_read:,}{_in_brackets(files)}")
    say(f"Posts read     {tally.posts_read:,}{_in_brackets({'notices besides': tally.notices})}")
    say(f"Posts scored   {summary.posts_scored:,}")
    say(
        f"Posts dropped  {tally.skipped.total():,}{_in_brackets(dict(tally.skipped.most_common()))}"
    )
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


def print_sample(sample: Sample) -> None:
    skipped = sample.tally.skipped
    say(f"Posts read      {sample.tally.posts_read:,}")
    say(f"Posts left out  {skipped.total():,}{_in_brackets(dict(skipped.most_common()))}")
    say(f"Posts chosen    {len(sample.posts):,}")
    say(f"Rows to label   {sum(len(post.targets) for post in sample.posts):,}")


def note_problems(summary: Summary, reports: str) -> None:
    tally = summary.tally
    problems = [
        f"Dropped {file}, line {line}: {cause}."
        for file in sorted(tally.problems.keys() - tally.set_aside.keys())
        for line, _, cause in tally.problems[file]
    ]
    files = [f"Set aside {file}: {cause}." for file, cause in sorted(tally.set_aside.items())]
    for messages in (problems, files):
        for message in messages[:LISTED]:
            note(message)
        if len(messages) > LISTED:
            note(f"The rest are listed in {reports}.")
    for column, file in sorted(tally.mangled_id_columns.items()):
        note(
            f"Warning: ids in the column {column}, as in {file}, have lost digits. Those posts "
            "got ids made from time, author and text. Save that column as text."
        )
    if summary.shared_ids:
        note(
            f"Warning: {some_of(summary.shared_ids)}: each of these ids stands for posts that "
            "differ in time and text, of which one is kept. Are they row numbers, or rounded? "
            "Name another --id-column, or remove that one."
        )
    for warning in summary.warnings:
        note(f"Warning: this input is unlike the usual: {warning}.")
    if summary.read_otherwise:
        note(
            f"{some_of(summary.read_otherwise)}: in the store already, read with other column or "
            "date flags. To read them with these, choose a new --output."
        )


def some_of(names: list[str]) -> str:
    return ", ".join(names[:NAMED]) + (f" and {len(names) - NAMED:,} more" * (len(names) > NAMED))


def _in_brackets(counts: dict[str, int]) -> str:
    words = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    return f" ({words})" if words else ""
