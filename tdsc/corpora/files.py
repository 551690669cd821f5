"""Reading a labelled file whole. Unlike a post, a bad row stops the work and names its line."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from tdsc.errors import InputError
from tdsc.readers.formats import read_rows
from tdsc.readers.formats.lines import line_fault, read_lines
from tdsc.readers.formats.rows import BadRow, TableShape, find_columns, first_value

LINES_NAMED = 20

Item = TypeVar("Item")
Raw = TypeVar("Raw")


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """The lines that hold something, without the white space around them."""
    with path.open("rb") as file:
        lines = [(number, line.strip()) for number, line in read_lines(file) if line.strip()]
    for number, line in lines:
        if fault := line_fault(line):
            raise InputError(f"{path}, line {number}: {fault}.")
    return lines


def numbered_rows(path: Path, shape: TableShape) -> list[tuple[int, dict[str, Any]]]:
    rows = []
    with path.open("rb") as file:
        for row in read_rows(path.name, file, shape):
            if isinstance(row, BadRow):
                raise InputError(f"{path}, line {row.line}: {row.cause}.")
            rows.append((row.line, row.fields))
    return rows


def parse_each(
    path: Path, numbered: Iterable[tuple[int, Raw]], parse: Callable[[Raw], Iterable[Item]]
) -> list[Item]:
    items: list[Item] = []
    faults = []
    for number, raw in numbered:
        try:
            items.extend(parse(raw))
        except (ValueError, TypeError) as error:
            faults.append((number, error))
    if faults:
        (number, cause), *others = faults
        lines = ", ".join(str(line) for line, _ in others[:LINES_NAMED])
        more = (
            f" So too line{'s' * (len(others) > 1)} {lines}{'…' if others[LINES_NAMED:] else '.'}"
        )
        raise InputError(f"{path}, line {number}: {cause}. Mend or remove it.{more * bool(others)}")
    return items


def required(fields: dict[str, Any], *names: str) -> Any:
    value = first_value(fields, names)
    if value is None and find_columns(fields, names):
        raise ValueError(f"the {names[0]} is empty")
    if value is None:
        raise ValueError(f"no {names[0]} among its fields ({', '.join(fields)})")
    return value
