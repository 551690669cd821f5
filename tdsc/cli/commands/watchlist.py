"""The command `tdsc watchlist`."""

import sys
from collections.abc import Sequence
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
    LanguagesOption,
    TextColumnOption,
    TimeColumnOption,
    chosen_columns,
    read_options_without_store,
)
from tdsc.cli.output_files import new_watchlist_at
from tdsc.cli.terminal import note, print_table, say
from tdsc.errors import InputError
from tdsc.records import MULTILINGUAL_LANGUAGES
from tdsc.storage import storage_path

if TYPE_CHECKING:
    from tdsc.mentions.drafting.draft_or_check import Review
    from tdsc.readers.read_counts import ReadCounts
    from tdsc.readers.source_file import Source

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
    languages: LanguagesOption = None,
    text_column: TextColumnOption = None,
    time_column: TimeColumnOption = None,
    id_column: IdColumnOption = None,
    author_column: AuthorColumnOption = None,
    date_order: DateOrderOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Draft a watchlist from the names in posts, or check yours.

    The draft has the 30 most named people and 15 organisations, with their aliases. Read it
    through, and add topics yourself. Posts in French, German, Italian, Portuguese and Spanish are
    read too if they are a tenth of all, unless you give --language.

    Example: tdsc watchlist export.csv --output watchlist.yaml
    """
    file = None if output is None else new_watchlist_at(output)

    from tdsc.cli.commands.watchlist_review import review_posts
    from tdsc.mentions.drafting.as_yaml import as_yaml
    from tdsc.mentions.recogniser_choice import recogniser_for
    from tdsc.readers.input_files import sources_in
    from tdsc.scoring.run_settings import read_watchlist

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)

    def sources_for(kept: Sequence[str]) -> "list[Source]":
        any_day = date.today()  # a draft needs no times
        options = read_options_without_store(columns, date_order, encoding, None, any_day, kept)
        return sources_in(inputs, options)

    to_check = read_watchlist(storage_path(targets)) if targets else None
    review, counts, kept = review_posts(sources_for, languages, to_check)
    _note_what_was_read(review, counts, kept)
    if to_check:
        _print_posts_by_alias(review)
        _print_findings(review)
    elif not review.entries:
        raise InputError("No name is in two posts or more, so there is no draft. Give more posts.")
    if file:
        # Checked again, as the file may have been made while the posts were read.
        new_watchlist_at(str(file)).write(as_yaml(review).encode())
        model = "" if recogniser_for(kept) == "default" else ", with --model multilingual"
        say(f"Wrote {output}. Read it through, and give it to `tdsc score` as --targets{model}.")
    elif not to_check:
        sys.stdout.buffer.write(as_yaml(review).encode())


def _note_what_was_read(review: "Review", counts: "ReadCounts", languages: Sequence[str]) -> None:
    """Say what was read and dropped, and which files are broken. Fail if no post is left."""
    from tdsc.cli.language_warnings import note_other_languages
    from tdsc.readers.languages import language_names

    faults = [f"{name}: {cause}." for name, cause in counts.set_aside.items()]
    reasons = format_counts(counts.skipped.most_common())
    dropped = f" (dropped: {reasons})" if reasons else ""
    note_other_languages(counts, languages)
    if not review.counted:
        cause = f"No post could be used{dropped}. Give posts in {language_names(languages)}."
        raise InputError(faults[0] if faults else cause)
    for fault in faults:
        note(f"Warning: `tdsc score` would set aside {fault}")
    if unread := set(languages).difference(MULTILINGUAL_LANGUAGES):
        note(f"Warning: tdsc was not made for {language_names(unread)}, and will miss names in it.")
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
