"""The lines in which `inspect` and `score` tell what is wrong with input files before a run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tdsc.cli.formatting import MAX_PROBLEMS_PRINTED
from tdsc.cli.terminal import note
from tdsc.storage import StoragePath

if TYPE_CHECKING:
    from tdsc.readers.inspection import Inspection


def note_unknown_formats(files: Sequence[StoragePath]) -> None:
    """Say how many files are not read because their format is unknown, if there are any."""
    if files:
        note(f"Files of unknown format are not read: {len(files):,}, the first being {files[0]}")


def note_input_problems(inspections: Sequence["Inspection"]) -> None:
    """Print the files' problems on standard error, once for all files that have the same ones."""
    files_by_problems: dict[tuple[str, ...], list[Inspection]] = {}
    for inspection in inspections:
        if inspection.problems:
            files_by_problems.setdefault(tuple(inspection.problems), []).append(inspection)
    for first, *others in list(files_by_problems.values())[:MAX_PROBLEMS_PRINTED]:
        more = f" and {len(others):,} more" if others else ""
        note(f"Problems in {first.file}{more}")
        for line in problem_lines(first):
            note(line)
    if len(files_by_problems) > MAX_PROBLEMS_PRINTED:
        note("`tdsc inspect` lists the problems of the other files.")


def problem_lines(inspection: "Inspection") -> list[str]:
    """Return a line for each problem of a file, and one with the options that may solve them."""
    lines = [labelled_line("Problem", problem) for problem in inspection.problems]
    if inspection.flags:
        lines.append(labelled_line("Try", " ".join(inspection.flags)))
    return lines


def labelled_line(label: str, value: str) -> str:
    """Return an indented line such as "  Format     CSV", with the values of all lines aligned."""
    return f"  {label:<11}{value}"
