"""A file's records, and a look at the first of them, so that a wrong flag costs no time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from io import BufferedReader
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple, get_args

from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import SAY_WHICH, AmbiguousDate, DateOrder, Moment, order_shown_by
from tdsc.readers.fields import (
    Skipped,
    author_as_given,
    id_as_given,
    moment_of,
    time_value,
    to_post,
)
from tdsc.readers.formats import DECOMPRESSORS, READERS, format_of
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.ids import are_rounded, exact_id
from tdsc.readers.unpacking import Notice, post_rows
from tdsc.records import Post
from tdsc.storage import File
from tdsc.text import without_surrogates

USUAL_COMPRESSION = 3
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
        is_packed = self.name.lower().endswith((*DECOMPRESSORS, ".parquet", ".xlsx"))
        return self.size * (USUAL_COMPRESSION if is_packed else 1)


class ParsedRow(NamedTuple):
    row: Row | BadRow
    result: Post | Skipped


def cannot_be_read(error: OSError) -> str:
    return f"it cannot be read ({error.strerror})"


def read_records(
    source: Source, file: BufferedReader, from_line: int = 0
) -> Iterator[ParsedRow | Notice]:
    """Raises AmbiguousDate if a date needs an order, and the file shows none or both."""
    rows = post_rows(source.file.path, file, source.options)
    first = list(islice(rows, ROWS_THAT_SHOW_ROUNDING))
    options = options_for(source, first)
    for row in dropwhile(lambda row: row.line < from_line, chain(first, rows)):
        if isinstance(row, Notice):
            yield row
            continue
        try:
            result = to_post(row, options)
        except AmbiguousDate as error:
            order = date_order_of(rows_of(source), source.options, row.line, error)
            options = replace(options, date_order=order)
            result = to_post(row, options)
        is_order_inferred = options.date_order != source.options.date_order
        if is_order_inferred and isinstance(result, Skipped) and _contradicts(row, options):
            raise _both_orders(row.line)
        yield ParsedRow(row, result)


def options_for(source: Source, rows: Sequence[Row | BadRow | Notice]) -> ReadOptions:
    """The options for a file that starts with these rows."""
    top = [row.fields for row in rows[:ROWS_THAT_SHOW_ROUNDING] if isinstance(row, Row)]
    options, is_table = source.options, READERS.get(format_of(source.name)) in ("CSV", "Excel")
    ids = [exact_id(id_as_given(fields, options)) or "" for fields in top]
    if is_table or not all(isinstance(options.value("id", fields), str) for fields in top):
        rounded_ids = are_rounded(ids)
    else:  # ids that are typed as text lose no digits, unless a spreadsheet had them before
        rounded_ids = len(ids) > 1 and are_rounded(ids, by_spreadsheet=True)
    return replace(
        options,
        is_table=is_table,
        rounded_ids=rounded_ids,
        rounded_authors=are_rounded((author_as_given(x, options) for x in top), True),
        cut_times=is_table and _are_cut_to_the_minute(top, options),
    )


def _are_cut_to_the_minute(rows: list[dict[str, Any]], options: ReadOptions) -> bool:
    """Return whether all these rows' times may be, though their seconds are written as 00."""
    orders = [replace(options, date_order=order) for order in get_args(DateOrder)]
    moments = (moment_of(fields, ordered) for fields in rows for ordered in orders)
    return all(moment.may_be_cut for moment in moments if isinstance(moment, Moment))


def date_order_of(
    rows: Iterable[Row | BadRow], options: ReadOptions, line: int, doubt: AmbiguousDate
) -> DateOrder:
    """One order for a whole file, in which `line` is the first to need one."""
    order = None
    for row in (row for row in rows if isinstance(row, Row)):
        if shown := order_shown_by(time_value(row.fields, options)):
            if order not in (None, shown):
                raise _both_orders(row.line)
            order = shown
        if order and row.line > line:
            break
    if not (order := order or doubt.usual):
        raise AmbiguousDate(f"line {line}: {doubt}") from None
    return order


def _contradicts(row: Row | BadRow, options: ReadOptions) -> bool:
    shown = isinstance(row, Row) and order_shown_by(time_value(row.fields, options))
    return bool(shown) and shown != options.date_order


def _both_orders(line: int) -> AmbiguousDate:
    return AmbiguousDate(
        f"line {line}: some dates have the day first, and some the month. {SAY_WHICH}"
    )


def rows_of(source: Source) -> Iterator[Row | BadRow]:
    with source.file.path.open() as file:
        rows = post_rows(source.file.path, file, source.options)
        yield from (row for row in rows if not isinstance(row, Notice))
