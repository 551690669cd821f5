"""The command `tdsc inspect`."""

from typing import TYPE_CHECKING

from tdsc.cli.formatting import format_counts
from tdsc.cli.input_problems import labelled_line, note_unknown_formats, problem_lines
from tdsc.cli.options import (
    AuthorColumnOption,
    DateOrderOption,
    DayOption,
    EncodingOption,
    IdColumnOption,
    InputsArgument,
    InputTimezoneOption,
    JsonOption,
    LanguagesOption,
    TextColumnOption,
    TimeColumnOption,
    chosen_columns,
    read_options_without_store,
)
from tdsc.cli.terminal import print_json, say

if TYPE_CHECKING:
    from tdsc.readers.inspection import Inspection

_NO_ZONE = "none is written, so UTC; if the times are local, give --input-timezone"


def inspect(
    inputs: InputsArgument,
    text_column: TextColumnOption = None,
    time_column: TimeColumnOption = None,
    id_column: IdColumnOption = None,
    author_column: AuthorColumnOption = None,
    date_order: DateOrderOption = None,
    input_timezone: InputTimezoneOption = None,
    day: DayOption = None,
    encoding: EncodingOption = None,
    languages: LanguagesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how files would be read, and what is wrong with them.

    It reads only the start of each file, suggests any missing options, and writes nothing. Days
    are in UTC, and posts that are in no --language count as dropped.

    Example: tdsc inspect export.csv
    """
    from tdsc.readers.checks_before_run import refuse, unknown_columns
    from tdsc.readers.input_files import expand_inputs
    from tdsc.readers.inspection import inspect_sources
    from tdsc.readers.source_file import Source

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    options = read_options_without_store(
        columns, date_order, encoding, input_timezone, day, languages
    )
    files, unknown_formats = expand_inputs(inputs)
    note_unknown_formats(unknown_formats)
    sources = [Source(file, options) for file in files]
    inspections = inspect_sources(sources)
    if as_json:
        print_json([inspection.model_dump() for inspection in inspections])
    else:
        for inspection in inspections:
            _print_inspection(inspection)
    refuse(unknown_columns(sources, options.column_flags))


def _print_inspection(inspection: "Inspection") -> None:
    """Print one file's format, columns, days, counts and problems."""
    say(inspection.file)
    posts = f"{inspection.posts:,}"
    if inspection.is_set_aside:
        posts = "0, as the whole file would be set aside"
    values = {
        "Format": inspection.format,
        "Tool": inspection.tool,
        "Platforms": format_counts(inspection.platforms.items()),
        "Columns": ", ".join(inspection.columns),
        **{field.capitalize(): column or "none" for field, column in inspection.taken.items()},
        "Records": _describe_records(inspection),
        "Days": _describe_days(inspection),
        "Zone": _NO_ZONE if inspection.has_times_without_zone else None,
        "Languages": format_counts(inspection.languages.items()),
        "Posts": posts,
        "Dropped": format_counts(inspection.skipped.items()),
    }
    for label, value in values.items():
        if value:
            say(labelled_line(label, value))
    for line in problem_lines(inspection):
        say(line)
    say()


def _describe_records(inspection: "Inspection") -> str:
    """Return how many records were read, as in "the first 5,000", with any that are not posts."""
    records = f"{inspection.records:,}"
    if not inspection.is_whole:
        records = f"the first {records}"
    if inspection.notices:
        records += f", and {inspection.notices:,} notices, which are not posts"
    return records


def _describe_days(inspection: "Inspection") -> str | None:
    """Return the range of days of the records that were read, or None if none has a day."""
    first, last = inspection.first_day, inspection.last_day
    if not first:
        return None
    days = first if first == last else f"{first} to {last}"
    return days if inspection.is_whole else f"{days}, in those records"
