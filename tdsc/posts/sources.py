"""A file's records, and a look at the first of them, so that a wrong flag costs no time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BufferedReader
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from tdsc.errors import InputError
from tdsc.formats import DECOMPRESSORS
from tdsc.formats.rows import BadRow, Row, has_column
from tdsc.ids import are_rounded, exact_id
from tdsc.posts.columns import ReadOptions
from tdsc.posts.counts import Problem
from tdsc.posts.fields import Skipped, author_as_given, id_as_given, time_value, to_post
from tdsc.posts.times import AmbiguousDate, DateOrder, order_shown_by
from tdsc.posts.unpacking import Notice, post_rows
from tdsc.records import Post
from tdsc.storage import File
from tdsc.text import without_surrogates

USUAL_COMPRESSION = 3
ROWS_CHECKED = 200
ROWS_THAT_SHOW_ROUNDING = 20
ROWS_SEARCHED = 50_000

GONE_OR_CLOSED = (FileNotFoundError, PermissionError)
"""What one file can do to its reader without being a reason to stop the run."""


class Source(NamedTuple):
    """A file of posts, and how to read it."""

    file: File
    options: ReadOptions

    @property
    def name(self) -> str:
        return without_surrogates(str(self.file.path))

    @property
    def size(self) -> int:
        return self.file.size

    @property
    def unpacked_size(self) -> int:
        """A guess, for choosing an engine."""
        is_packed = self.name.lower().endswith((*DECOMPRESSORS, ".parquet"))
        return self.size * (USUAL_COMPRESSION if is_packed else 1)


class Record(NamedTuple):
    row: Row | BadRow
    result: Post | Skipped


def require_posts(sources: Sequence[Source]) -> None:
    """Refuse input in which every file that has records would be set aside."""
    first_fault = None
    for source in sources:
        with suppress(*GONE_OR_CLOSED):
            fault = _fault(source)
            if fault is None:
                return
            first_fault = first_fault or (fault and f"{source.name}, {fault}.")
    if first_fault:
        raise InputError(first_fault)


def require_columns(sources: Sequence[Source], flags: dict[str, str]) -> None:
    """Refuse a column that no file has. `flags` gives the flag that named each column."""
    missing, seen = dict(flags), dict[str, None]()
    for source in sources:
        if not missing:
            return
        with suppress(*GONE_OR_CLOSED):
            for row in islice(_rows(source), ROWS_CHECKED):
                if isinstance(row, Row):
                    seen |= dict.fromkeys(row.fields)
                    missing = {c: f for c, f in missing.items() if not has_column(row.fields, [c])}
    if seen and missing:
        column, flag = next(iter(missing.items()))
        raise InputError(
            f"The input has no column {column!r} among {', '.join(seen):.200}. Check {flag}."
        )


def read_records(
    source: Source, file: BufferedReader, from_line: int = 0
) -> Iterator[Record | Notice]:
    """Raises AmbiguousDate if a date needs an order that none in the file shows."""
    rows = post_rows(source.name, file, source.options)
    first = list(islice(rows, ROWS_THAT_SHOW_ROUNDING))
    top, options = [row.fields for row in first if isinstance(row, Row)], source.options
    options = replace(
        options,
        rounded_ids=are_rounded(exact_id(id_as_given(x, options)) or "" for x in top),
        rounded_authors=are_rounded((author_as_given(x, options) for x in top), True),
    )
    for row in dropwhile(lambda row: row.line < from_line, chain(first, rows)):
        if isinstance(row, Notice):
            yield row
            continue
        try:
            result = to_post(row, options)
        except AmbiguousDate as error:
            if not (order := _date_order(source)):
                raise AmbiguousDate(f"line {row.line}: {error}") from None
            options = replace(options, date_order=order)
            result = to_post(row, options)
        yield Record(row, result)


def _date_order(source: Source) -> DateOrder | None:
    times = (
        time_value(row.fields, source.options) for row in _rows(source) if isinstance(row, Row)
    )
    return next(filter(None, map(order_shown_by, times)), None)


def _rows(source: Source) -> Iterator[Row | BadRow]:
    with source.file.path.open() as file:
        rows = post_rows(source.name, file, source.options)
        yield from (row for row in rows if not isinstance(row, Notice))


def _fault(source: Source) -> str | None:
    """Why the first record is no post, if none of the first is one. Empty for an empty file."""
    fault = ""
    with source.file.path.open() as file:
        records = (record for record in read_records(source, file) if isinstance(record, Record))
        try:
            for row, result in islice(records, ROWS_SEARCHED):
                if not (isinstance(result, Skipped) and result.cause):
                    return None
                fault = fault or str(Problem(row.line, *result))
        except AmbiguousDate as error:
            return str(error)
    return fault
