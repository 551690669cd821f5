"""The command that shows how files would be read, and the list of problems that `score` shares."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tdsc.cli.options import Column, Encoding, Inputs, Json, Order, chosen_columns
from tdsc.cli.summaries import LISTED
from tdsc.cli.terminal import note, print_json, say
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.readers.inspection import Inspection


def inspect(
    inputs: Inputs,
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Order = None,
    encoding: Encoding = None,
    as_json: Json = False,
) -> None:
    """Show how files of posts would be read, and all that is wrong with them. Writes nothing."""
    from tdsc.readers.columns import ReadOptions
    from tdsc.readers.input_files import expand_inputs
    from tdsc.readers.inspection import inspect_sources
    from tdsc.readers.refusals import refuse, unknown_columns
    from tdsc.readers.sources import Source

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    options = ReadOptions(columns, date_order=date_order, languages=("en",), encoding=encoding)
    files, passed_over = expand_inputs(inputs)
    note_passed_over(passed_over)
    inspections = inspect_sources(sources := [Source(file, options) for file in files])
    if as_json:
        print_json([found.model_dump() for found in inspections])
    else:
        for found in inspections:
            _print(found)
    refuse(unknown_columns(sources, options.column_flags))


def note_passed_over(files: Sequence[StoragePath]) -> None:
    if files:
        note(f"Files of unknown format are not read: {len(files):,}, the first being {files[0]}")


def note_problems(inspections: Sequence["Inspection"]) -> None:
    """Files with the same problems are told of once."""
    alike: dict[tuple[str, ...], list[Inspection]] = {}
    for found in (found for found in inspections if found.problems):
        alike.setdefault(tuple(found.problems), []).append(found)
    for found, *others in list(alike.values())[:LISTED]:
        more = f" and {len(others):,} more" if others else ""
        note(f"Problems in {found.file}{more}")
        for line in _problems(found):
            note(line)
    if len(alike) > LISTED:
        note("`tdsc inspect` lists the problems of the other files.")


def _print(found: "Inspection") -> None:
    say(found.file)
    lines = {
        "Format": found.format,
        "Platforms": _counts(found.platforms),
        "Columns": ", ".join(found.columns),
        **{field.capitalize(): column or "none" for field, column in found.taken.items()},
        "Records": _records(found),
        "Days": _days(found),
        "Languages": _counts(found.languages),
        "Posts": "0, as the file would be set aside" if found.is_set_aside else f"{found.posts:,}",
        "Dropped": _counts(found.skipped),
    }
    for name, value in lines.items():
        if value:
            say(f"  {name:<11}{value}")
    for line in _problems(found):
        say(line)
    say()


def _records(found: "Inspection") -> str:
    records = f"{found.records:,}" if found.is_whole else f"the first {found.records:,}"
    return f"{records}, and {found.notices:,} notices" if found.notices else records


def _days(found: "Inspection") -> str | None:
    first, last = found.first_day, found.last_day
    if not first:
        return None
    days = first if first == last else f"{first} to {last}"
    return days if found.is_whole else f"{days}, in those records"


def _problems(found: "Inspection") -> list[str]:
    flags = [f"  {'Try':<11}{' '.join(found.flags)}"] if found.flags else []
    return [*(f"  {'Problem':<11}{problem}" for problem in found.problems), *flags]


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
