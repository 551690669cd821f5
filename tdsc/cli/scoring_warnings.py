"""What `score` and `rescore` warn of after a run: dropped records, missing authors, new rules."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tdsc.cli.formatting import MAX_PROBLEMS_PRINTED, first_few
from tdsc.cli.language_warnings import dropped_languages_warning
from tdsc.cli.purge_warnings import (
    OLD_VERSIONS_WARNING,
    possible_retweets_warning,
    rounded_ids_warning,
)
from tdsc.cli.terminal import note
from tdsc.records import MAX_MENTIONS

if TYPE_CHECKING:
    from tdsc.scoring.run_summary import Summary


def note_dropped_input(summary: "Summary", set_aside_folder: str) -> None:
    """Print the first few broken records and files left out, and where the rest are listed."""
    dropped_records = []
    files_set_aside = []
    for name, report in sorted(summary.counts.files.items()):
        if report.fault:
            first = report.problems[0] if report.problems else None
            example = ""
            if first and first.found and first.cause in report.fault:
                example = f" (found {first.found})"
            files_set_aside.append(f"Set aside {name}: {report.fault}{example}.")
        else:
            dropped_records += [f"Dropped {name}, {problem}." for problem in report.problems]
    for messages in (dropped_records, files_set_aside):
        for message in messages[:MAX_PROBLEMS_PRINTED]:
            note(message)
        if len(messages) > MAX_PROBLEMS_PRINTED:
            note(f"The rest are listed in {set_aside_folder}.")


def note_warnings(summary: "Summary") -> None:
    """Print all of a run's warnings on standard error, those about unusual input last."""
    for message in other_warnings(summary):
        note(f"Warning: {message}")
    for warning in summary.warnings:
        note(f"Warning: this input looks unusual: {warning}.")


def other_warnings(summary: "Summary") -> Iterator[str]:
    """Yield a run's warnings, except those that its input looks unusual.

    They concern its files, languages, changed rules and purges. In JSON they are its `notes`.
    """
    yield from _warnings_about_files(summary)
    if summary.languages_not_read:
        yield (
            f"the model does not read {', '.join(summary.languages_not_read)}, "
            "so such posts are dropped as other_language."
        )
    dropped = dropped_languages_warning(summary.counts, summary.languages, summary.model_languages)
    if dropped:
        yield dropped
    if summary.new_rules_on:
        yield (
            "this version of tdsc reads and matches posts by other rules than the one that filled "
            f"the store, so the figures may jump on {summary.new_rules_on} for that reason alone. "
            "Run `tdsc rescore` to read all days by the same rules."
        )
    if summary.doubts.rounded:
        yield rounded_ids_warning(summary.doubts.rounded)
    if summary.doubts.retweets:
        yield possible_retweets_warning(summary.doubts.retweets)
    if summary.old_versions_remain:
        yield OLD_VERSIONS_WARNING
    if summary.files_with_other_flags:
        yield (
            f"{first_few(summary.files_with_other_flags)}: already in the store, "
            "and not read again, "
            "though your column or date options differ from the first time. To use the new "
            "options, choose a new --output."
        )


def _warnings_about_files(summary: "Summary") -> Iterator[str]:
    """Yield the warnings about the files that were stored, such as that one has no authors."""
    from tdsc.readers.file_report import notes_on

    counts = summary.counts
    stored = {name: report for name, report in sorted(counts.files.items()) if not report.fault}
    yield from notes_on(stored)

    # Files that lack authors for the same reason get one warning, which names the last of them.
    file_by_reason = {report.no_author: name for name, report in stored.items() if report.no_author}
    for reason, file in list(file_by_reason.items())[:MAX_PROBLEMS_PRINTED]:
        yield (
            f"{file}: no post has an author, and a day with no known author gets no 95% interval; "
            f"{reason}."
        )

    # A text that is too long is listed with its line. A post with too many mentions is not.
    listed_as_too_long = sum(
        problem.reason == "too_long" for report in stored.values() for problem in report.problems
    )
    if counts.skipped["too_long"] > listed_as_too_long and not counts.set_aside:
        yield f"posts with over {MAX_MENTIONS:,} mentions are dropped as too_long. Split them."
