"""Reads the rows of a labelled file with their line numbers, and refuses the file if one is bad.

A bad record among posts is only counted and skipped. Here it stops the work, and its line is named.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from tdsc.errors import InputError
from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.column_lookup import find_columns, first_value
from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import BadRow, FormatHints

MAX_OTHER_LINES_NAMED = 20
"""How many more bad lines an error message lists after the first."""

Parsed = TypeVar("Parsed")
Raw = TypeVar("Raw")


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """Return each line that is not blank, stripped, with its number. Refuse an unreadable line."""
    with path.open("rb") as file:
        lines = [(number, line.strip()) for number, line in read_lines(file) if line.strip()]
    for number, line in lines:
        if fault := line_fault(line):
            raise InputError(f"{path}, line {number}: {fault}.")
    return lines


def numbered_rows(path: Path, shape: FormatHints) -> list[tuple[int, dict[str, Any]]]:
    """Return the line number and the fields of each row of a table. Refuse an unreadable row.

    `shape` helps the reader to recognise the table's header and rows.
    """
    rows = []
    with path.open("rb") as file:
        for row in read_rows(path.name, file, shape):
            if isinstance(row, BadRow):
                raise InputError(f"{path}, line {row.line}: {row.cause}.")
            rows.append((row.line, row.fields))
    return rows


def parse_each(
    path: Path, numbered: Iterable[tuple[int, Raw]], parse: Callable[[Raw], Iterable[Parsed]]
) -> list[Parsed]:
    """Parse each numbered row of a file, and return all that `parse` yields.

    If `parse` raises `ValueError` or `TypeError` for any row, raise one `InputError` that gives the
    first cause and lists the other bad lines.
    """
    items: list[Parsed] = []
    faults = []
    for number, raw in numbered:
        try:
            items.extend(parse(raw))
        except (ValueError, TypeError) as error:
            faults.append((number, error))
    if faults:
        (number, cause), *others = faults
        message = f"{path}, line {number}: {cause}. Correct or remove it."
        if others:
            message += " " + _other_bad_lines([line for line, _ in others])
        raise InputError(message)
    return items


def _other_bad_lines(numbers: list[int]) -> str:
    """Return a sentence that lists the numbers of further bad lines, cut short if they are many."""
    if len(numbers) == 1:
        return f"There is also a problem on line {numbers[0]}."
    listed = ", ".join(map(str, numbers[:MAX_OTHER_LINES_NAMED]))
    ending = "…" if len(numbers) > MAX_OTHER_LINES_NAMED else "."
    return f"There are also problems on lines {listed}{ending}"


def required(fields: dict[str, Any], *names: str) -> Any:
    """Return a row's first value under any of these column names. Raise `ValueError` if none."""
    value = first_value(fields, names)
    if value is None and find_columns(fields, names):
        raise ValueError(f"the {names[0]} is empty")
    if value is None:
        raise ValueError(f"no {names[0]} among its fields ({', '.join(fields)})")
    return value
