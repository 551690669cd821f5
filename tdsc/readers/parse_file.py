"""The reading of one file from start to end, with each row parsed into a post."""

from collections.abc import Iterator
from dataclasses import replace
from io import BufferedReader
from itertools import chain, dropwhile, islice
from typing import Any, NamedTuple

from tdsc.readers.ambiguous_dates import AmbiguousDate, order_of_file, refuse_other_order
from tdsc.readers.fields.time_cells import date_in_numbers
from tdsc.readers.file_traits import FIRST_ROWS_CHECKED, options_for_file
from tdsc.readers.formats.rows import BadRow, Row
from tdsc.readers.row_to_post import to_post
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import Source
from tdsc.readers.unpack_pages import Notice, post_rows
from tdsc.records import Post


class ParsedRow(NamedTuple):
    """A row, with the post that it gave or the reason why it gave none."""

    row: Row | BadRow
    result: Post | Skipped


class FileParser:
    """The parser of one file's rows, which learns from the file how to read them.

    `options` are the source's, with what the file has shown so far. `ambiguous_line` is that of the
    first date for which the order of day and month was looked up.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._knows_first_rows = False
        self.options = source.options
        self.ambiguous_line: int | None = None

    def catch_up(self, ambiguous_line: int | None = None) -> None:
        """Learn what a reading from the file's start would know by the time that it is further on.

        That is what the first rows show, and the order of dates if an `ambiguous_line` lay on the
        way. Raise `AmbiguousDate` if the file now shows none or both.
        """
        path = self._source.file.path
        with path.open() as file:
            self._look_at_first_rows(post_rows(path, file, self.options))
        if ambiguous_line is not None:
            self._look_up_date_order(ambiguous_line, AmbiguousDate())

    def records(
        self, file: BufferedReader, start_line: int = 0, first_parsed: int = 0
    ) -> Iterator[ParsedRow | Notice]:
        """Parse the source's open `file`, and yield the outcome of each record.

        That is the row with its post or the reason why it is skipped, or a `Notice` for a record
        that is not meant to be a post. The lines before `start_line`, which must be a bookmark's,
        are passed over. Rows before the line `first_parsed` are read, but not parsed.

        Raise `AmbiguousDate` if a date needs an order of day and month, and the file shows none or
        both.
        """
        rows = post_rows(self._source.file.path, file, self._source.options, start_line)
        if not start_line:
            rows = chain(self._look_at_first_rows(rows), rows)
        elif not self._knows_first_rows:
            self.catch_up()
        for row in dropwhile(lambda row: row.line < first_parsed, rows):
            yield row if isinstance(row, Notice) else ParsedRow(row, self._parse(row))

    def _look_at_first_rows(
        self, rows: Iterator[Row | BadRow | Notice]
    ) -> list[Row | BadRow | Notice]:
        """Take the first of the file's `rows`, add what they show to `options`, and return them."""
        first_rows = list(islice(rows, FIRST_ROWS_CHECKED))
        self.options = options_for_file(self._source, first_rows, unparsed_rows(self._source))
        self._knows_first_rows = True
        return first_rows

    def _parse(self, row: Row | BadRow) -> Post | Skipped:
        """Return a row's post or why it has none, with the order of dates looked up if need be."""
        try:
            result = to_post(row, self.options)
        except AmbiguousDate as error:
            self._look_up_date_order(row.line, error)
            result = to_post(row, self.options)
        if self.ambiguous_line is not None and isinstance(result, Skipped):
            refuse_other_order(row, self._date_in_numbers, self.options.date_order)
        return result

    def _look_up_date_order(self, line: int, error: AmbiguousDate) -> None:
        """Search the file for the order of day and month, as the date on this line needs one."""
        order = order_of_file(unparsed_rows(self._source), self._date_in_numbers, line, error)
        self.options = replace(self.options, date_order=order)
        self.ambiguous_line = line

    def _date_in_numbers(self, fields: dict[str, Any]) -> object:
        return date_in_numbers(fields, self.options)


def read_records(source: Source, file: BufferedReader) -> Iterator[ParsedRow | Notice]:
    """Parse the source's open `file` from its start, and yield the outcome of each record."""
    return FileParser(source).records(file)


def unparsed_rows(source: Source) -> Iterator[Row | BadRow]:
    """Open the source anew and yield the row of each post, unparsed. Notices are left out."""
    with source.file.path.open() as file:
        rows = post_rows(source.file.path, file, source.options)
        yield from (row for row in rows if not isinstance(row, Notice))
