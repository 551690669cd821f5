"""Looks at the top of each file before a run, so that a wrong flag costs no time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tdsc.errors import InputError
from tdsc.formats import read_rows
from tdsc.formats.rows import BadRow, Row, find_columns
from tdsc.posts.fields import Reading, is_readable, no_column, time_value, to_post
from tdsc.posts.times import AmbiguousDate, DateOrder, order_shown_by, parse_time
from tdsc.records import Post

ROWS_CHECKED = 200
ROWS_SEARCHED = 50_000


class Source(NamedTuple):
    """A file of posts, and how to read it."""

    path: Path
    size: int
    reading: Reading


def check_sources(paths: Sequence[Path], reading: Reading) -> list[Source]:
    """Refuse ambiguous dates, a named column that no file has, and input with no post in it."""
    sources, faults = [], []
    columns: dict[str, None] = {}
    for path in paths:
        top = list(islice(_rows(path, reading), ROWS_CHECKED))
        order = reading.date_order or _date_order(path, reading)
        source = Source(path, path.stat().st_size, replace(reading, date_order=order))
        if top:
            faults.append(_fault(source, top[0]))
        columns |= {name: None for row in top if isinstance(row, Row) for name in row.fields}
        sources.append(source)
    if faults and all(faults):
        raise InputError(faults[0])
    if columns:
        _check_named_columns(columns, reading)
    return sources


def _rows(path: Path, reading: Reading) -> Iterator[Row | BadRow]:
    with path.open("rb") as file:
        yield from read_rows(path, file, reading.is_header)


def _fault(source: Source, first_row: Row | BadRow) -> str | None:
    """Why the first record is no post, if none of the file's first records is one."""
    first = to_post(first_row, source.reading)
    rows = islice(_rows(source.path, source.reading), ROWS_SEARCHED)
    if isinstance(first, Post) or any(is_readable(to_post(row, source.reading)) for row in rows):
        return None
    return f"{source.path}, line {first_row.line}: {first.cause}."


def _date_order(path: Path, reading: Reading) -> DateOrder | None:
    """Read past the top only while a date is ambiguous and no other has settled it."""
    doubt = None
    for count, row in enumerate(_rows(path, reading)):
        if count >= ROWS_CHECKED and not doubt:
            break
        if isinstance(row, Row):
            value = time_value(row.fields, reading)
            try:
                parse_time(value, None)
            except AmbiguousDate as error:
                doubt = doubt or f"{path}, line {row.line}: {error}."
            except ValueError:
                continue
            if order := order_shown_by(value):
                return order
    if doubt:
        raise InputError(doubt)
    return None


def _check_named_columns(columns: dict[str, None], reading: Reading) -> None:
    for field, name in reading.columns.items():
        if not find_columns(columns, [name]):
            raise InputError(f"The input has {no_column(field, columns, reading)}.")
    for name in reading.keep_columns:
        if not find_columns(columns, [name]):
            raise InputError(
                f"The input has no column {name!r} among {', '.join(columns):.200}. "
                "Check --keep-column."
            )
