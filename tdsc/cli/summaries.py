"""Prints the summary of a run over posts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tdsc.cli.terminal import note, print_table, say
from tdsc.records import LABELS, MAX_MENTIONS

if TYPE_CHECKING:
    from tdsc.scoring.run import Summary
    from tdsc.scoring.sampling import Sample

LISTED = 20
NAMED = 3
DROPPED_BY_NEW_RULES = (
    " If no input has changed, they are among the dropped posts above, which an older tdsc scored, "
    "and the new store is whole."
)
OLD_VERSIONS = (
    "This bucket keeps old versions of its objects, and the purged posts remain in those. "
    "Delete the store's noncurrent versions, or give the bucket a lifecycle rule that does."
)


def as_json(summary: Summary) -> dict[str, Any]:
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
        "notes": list(_notes(summary)),
        "seconds": round(summary.seconds, 1),
        "posts_per_second": round(summary.posts_per_second, 1),
    }


def print_summary(summary: Summary) -> None:
    counts = summary.counts
    files = {"seen before": summary.files_seen, "set aside": len(counts.set_aside)}
    say(f"Files read     {summary.files_read:,}{_in_brackets(files)}")
    say(f"Posts read     {counts.posts_read:,}{_in_brackets({'notices besides': counts.notices})}")
    say(f"Posts scored   {summary.posts_scored:,}")
    reasons = _in_brackets(dict(counts.skipped.most_common()))
    say(f"Posts dropped  {counts.skipped.total():,}{reasons}")
    if summary.posts_reused:
        chunks = f"{summary.chunks_reused:,} chunks of a run that was cut off"
        say(f"Posts reused   {summary.posts_reused:,} (from {chunks})")
    if summary.posts_removed:
        say(f"Posts removed  {summary.posts_removed:,} (deleted, or retweets of those)")
    say(f"Mentions       {summary.mentions:,}")
    say(f"Days           {len(summary.days):,}")
    say(f"Model          {summary.model_name} ({summary.model_fingerprint})")
    say(f"Time           {summary.seconds:,.0f} s, {summary.posts_per_second:,.1f} posts/s")
    if summary.top_targets:
        say()
        say(f"Most talked about on {summary.days[-1]}")
        columns = ["target", "target_type", "posts", *LABELS]
        rows = (
            [*(row[column] for column in columns), f"{row['net_sentiment']:+z.2f}"]
            for row in summary.top_targets
        )
        print_table([*columns, "net_sentiment"], rows, words=2)


def print_sample(sample: Sample) -> None:
    skipped = sample.counts.skipped
    say(f"Posts read      {sample.counts.posts_read:,}")
    say(f"Posts left out  {skipped.total():,}{_in_brackets(dict(skipped.most_common()))}")
    say(f"Posts chosen    {len(sample.posts):,}")
    say(f"Rows to label   {sum(len(post.targets) for post in sample.posts):,}")


def note_problems(summary: Summary, reports: str) -> None:
    problems, files = [], []
    for name, report in sorted(summary.counts.files.items()):
        if report.fault:
            found = [x.found for x in report.problems[:1] if x.found and x.cause in report.fault]
            files.append(
                f"Set aside {name}: {report.fault}{''.join(f' (found {x})' for x in found)}."
            )
        else:
            problems += [f"Dropped {name}, {problem}." for problem in report.problems]
    for messages in (problems, files):
        for message in messages[:LISTED]:
            note(message)
        if len(messages) > LISTED:
            note(f"The rest are listed in {reports}.")
    for message in _notes(summary):
        note(f"Warning: {message}")
    for warning in summary.warnings:
        note(f"Warning: this input is unlike the usual: {warning}.")


def _notes(summary: Summary) -> Iterator[str]:
    from tdsc.readers.counts import notes_on

    used = {name: x for name, x in sorted(summary.counts.files.items()) if not x.fault}
    yield from notes_on(used)
    authorless = {report.no_author: name for name, report in used.items() if report.no_author}
    for why, file in list(authorless.items())[:LISTED]:
        yield (
            f"{file}: no post has an author, and a day with no known author has no interval; {why}."
        )
    listed = sum(x.reason == "too_long" for report in used.values() for x in report.problems)
    if summary.counts.skipped["too_long"] > listed and not summary.counts.set_aside:
        yield f"posts with over {MAX_MENTIONS:,} mentions are dropped as too_long. Split them."
    if summary.languages_not_read:
        yield (
            f"the model does not read {', '.join(summary.languages_not_read)}, "
            "so such posts are dropped as other_language."
        )
    if summary.new_rules_on:
        yield (
            f"this tdsc reads and matches posts by other rules than those of the store's earlier "
            f"runs, so a series may shift on {summary.new_rules_on}. `tdsc rescore` evens it out."
        )
    if summary.doubts.rounded:
        yield hidden_by_rounding(summary.doubts.rounded)
    if summary.doubts.retweets:
        yield unsure_retweets(summary.doubts.retweets)
    if summary.old_versions_remain:
        yield OLD_VERSIONS
    if summary.read_otherwise:
        yield (
            f"{some_of(summary.read_otherwise)}: in the store already, read with other column or "
            "date flags. To read them with these, choose a new --output."
        )


def hidden_by_rounding(posts: list[str]) -> str:
    return (
        f"{some_of(posts)}: left in the store. Their ids had lost digits, so tdsc cannot know "
        "whether they are among the purged posts. Score an export with whole ids, which removes "
        "those that are, or purge them by the ids written here."
    )


def unsure_retweets(posts: list[str]) -> str:
    return (
        f"{some_of(posts)}: left in the store. tdsc cannot know whether they are retweets of a "
        "purged post, as the store has neither their original's id nor its author's handle and "
        "whole text. Purge them by the ids written here. If the store was upgraded or mended, "
        "`tdsc rescore` reads them again and leaves out those that are."
    )


def some_of(names: list[str]) -> str:
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(names[:NAMED]) + more


def _in_brackets(counts: dict[str, int]) -> str:
    words = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    return f" ({words})" if words else ""
