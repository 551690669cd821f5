"""The command `tdsc watchlist`."""

import sys
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tdsc.cli.formatting import format_counts
from tdsc.cli.options import (
    AuthorColumnOption,
    DateOrderOption,
    EncodingOption,
    IdColumnOption,
    InputsArgument,
    TextColumnOption,
    TimeColumnOption,
    chosen_columns,
    read_options_without_store,
)
from tdsc.cli.output_files import new_watchlist_at
from tdsc.cli.progress import ShowProgress, progress_bar
from tdsc.cli.terminal import note, print_table, say
from tdsc.errors import InputError
from tdsc.storage import storage_path

if TYPE_CHECKING:
    from tdsc.config.watchlist import Watchlist
    from tdsc.mentions.drafting.draft_or_check import Review
    from tdsc.readers.read_counts import ReadCounts
    from tdsc.readers.source_file import Source
    from tdsc.records import Post

MAX_NAMES_IN_A_LINE = 8


def watchlist(
    inputs: InputsArgument,
    targets: Annotated[
        str | None,
        Option(metavar="WATCHLIST", help="Check this watchlist for unused and missing aliases."),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            metavar="FILE.yaml",
            help="A new file for the draft, or for a corrected copy of --targets. "
            "Default: only print.",
        ),
    ] = None,
    text_column: TextColumnOption = None,
    time_column: TimeColumnOption = None,
    id_column: IdColumnOption = None,
    author_column: AuthorColumnOption = None,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Draft a watchlist from the names in posts, or check yours.

    The draft has the 30 most named people and 15 organisations in the English posts, with their
    aliases. Read it through, and add topics yourself.

    Example: tdsc watchlist export.csv --output watchlist.yaml
    """
    file = None if output is None else new_watchlist_at(output)

    from tdsc.mentions.drafting.as_yaml import as_yaml
    from tdsc.readers.input_files import sources_in
    from tdsc.readers.read_counts import ReadCounts
    from tdsc.scoring.run_settings import read_watchlist

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    any_day = date.today()  # a draft needs no times
    sources = sources_in(
        inputs, read_options_without_store(columns, date_order, encoding, day=any_day)
    )
    to_check = read_watchlist(storage_path(targets)) if targets else None
    counts = ReadCounts()
    review = _draft_or_check(sources, to_check, counts)
    _note_what_was_read(counts, review)
    if to_check:
        _print_posts_by_alias(review)
        _print_findings(review)
    elif not review.entries:
        raise InputError("No name is in two posts or more, so there is no draft. Give more posts.")
    if file:
        # Checked again, as the file may have been made while the posts were read.
        new_watchlist_at(str(file)).write(as_yaml(review).encode())
        say(f"Wrote {output}. Read it through, and give it to `tdsc score` as --targets.")
    elif not to_check:
        sys.stdout.buffer.write(as_yaml(review).encode())


def _draft_or_check(
    sources: "list[Source]", to_check: "Watchlist | None", counts: "ReadCounts"
) -> "Review":
    """Read the posts, and return a check of the watchlist, or a draft if none is given.

    What was read and dropped is added to `counts`.
    """
    from tdsc.mentions.drafting.draft_or_check import check_watchlist, draft_watchlist
    from tdsc.mentions.recognisers import load_recogniser
    from tdsc.scoring.chunk_worker import loading_models

    with progress_bar("Reading posts") as show_progress:
        with loading_models():
            recogniser = load_recogniser("default")

        def show_name_finding(share_done: float) -> None:
            show_progress(share_done, "Finding names")

        chunks = _read_posts(sources, counts, show_progress)
        if to_check:
            return check_watchlist(to_check, chunks, recogniser, show_name_finding)
        return draft_watchlist(chunks, recogniser, show_name_finding)


def _read_posts(
    sources: "list[Source]", counts: "ReadCounts", show_progress: ShowProgress
) -> "Iterator[list[Post]]":
    """Yield the files' posts chunk by chunk, adding to `counts` and moving the progress bar."""
    from tdsc.readers.chunks import read_chunks

    total_bytes = max(sum(source.file.size for source in sources), 1)
    for chunk in read_chunks(sources):
        counts.add(chunk.counts)
        show_progress(counts.bytes_read / total_bytes, f"{counts.posts_read:,} posts read")
        yield chunk.posts


def _note_what_was_read(counts: "ReadCounts", review: "Review") -> None:
    """Say what was read and dropped, and which files are broken. Fail if no post is left."""
    faults = [f"{name}: {cause}." for name, cause in counts.set_aside.items()]
    reasons = format_counts(counts.skipped.most_common())
    dropped = f" (dropped: {reasons})" if reasons else ""
    if not review.counted:
        cause = f"No post could be used{dropped}. Give English posts."
        raise InputError(faults[0] if faults else cause)
    for fault in faults:
        note(f"Warning: `tdsc score` would set aside {fault}")
    note(f"Posts read: {counts.posts_read:,}{dropped}")
    if not review.is_whole:
        note(f"Names were looked for in a random sample of {review.sampled:,} of them.")


def _print_posts_by_alias(review: "Review") -> None:
    """Print a table of how many posts each target, and each of its names, matches."""
    rows = []
    for entry in review.entries:
        target = entry.target
        rows.append([target.name, "", f"{entry.posts:,}"])
        if target.aliases:
            names = sorted([target.name, *target.aliases], key=lambda name: -entry.by_alias[name])
            rows += [["", name, f"{entry.by_alias[name]:,}"] for name in names]
    print_table(["target", "alias", "posts"], rows, text_columns=2)


def _print_findings(review: "Review") -> None:
    """Print what a check of a watchlist found, target by target.

    That is aliases that match no post, aliases that seem to be missing, and names that count for a
    target but seem to mean another. Frequent names that are not on the list come last.
    """
    from tdsc.mentions.drafting.as_yaml import listed

    unused, missing, namesakes = [], [], []
    for entry in review.entries:
        unused_aliases = [alias for alias in entry.target.aliases if not entry.by_alias[alias]]
        unused.append(", ".join(unused_aliases) if entry.posts else "all its names")
        missing.append(listed(entry.advice.missing, MAX_NAMES_IN_A_LINE))
        namesakes.append(listed(entry.advice.namesakes, MAX_NAMES_IN_A_LINE))
    findings = {
        "Aliases that match no post": unused,
        "Names that seem to mean a target, to add under `aliases`": missing,
        "Names that count for a target but seem to mean another, to add under `exclude`": namesakes,
    }
    for heading, names_by_target in findings.items():
        say()
        say(heading if any(names_by_target) else f"{heading}: none")
        for entry, names in zip(review.entries, names_by_target, strict=True):
            if names:
                say(f"  {entry.target.name}: {names}")
    if review.unlisted:
        say()
        say(f"Often named, but not on the list: {listed(review.unlisted, MAX_NAMES_IN_A_LINE)}")
