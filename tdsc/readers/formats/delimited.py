"""The reader of CSV as people save it: any usual separator, a title above the header, bad rows."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from tdsc.readers.formats.lines import from_line_on, line_fault, read_lines
from tdsc.readers.formats.rows import MAX_LINE_LENGTH, BadRow, FormatHints, Row

SEPARATORS = ",;\t|"
LINES_SEARCHED_FOR_HEADER = 30
MAX_HEADER_LENGTH = 100_000
MAX_SEPARATORS_PER_LINE = 1_000_000

NO_HEADER = (
    f"no header comes before this line, which is too long for one (over {MAX_HEADER_LENGTH:,} "
    "characters); start the file with a row of column names"
)
_CUT_SHORT = "the last line is cut short"
_TOO_WIDE = (
    f"over the limit of {MAX_SEPARATORS_PER_LINE:,} separators a line; write one record a line"
)
_DOUBLE_THE_QUOTES = 'write each " inside a text as ""'

_RETURN_INSIDE_A_LINE = re.compile(r"\r(?!\r{0,3}(?:\n|\Z))")
_HIDDEN_RETURN = "\udc0d"  # hides a carriage return from the csv module, which ends a row at any

_NumberedLine = tuple[int, str]


class _Header(NamedTuple):
    """A line that is, or may be, the header, split at one separator."""

    line: int
    separator: str
    columns: list[str]


class _TooWide(Exception):
    """A line has too many separators. This stops the csv module before it makes their cells."""


def read_delimited(stream: BinaryIO, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Find the header and the separator of a CSV or TSV file, and yield the rows that follow."""
    csv.field_size_limit(MAX_LINE_LENGTH)
    lines = read_lines(stream, hints.encoding)
    lines_read: list[_NumberedLine] = []
    header = _find_header(lines, lines_read, hints)
    if isinstance(header, BadRow):
        yield header
    elif header:
        from_header = lines_read[header.line - 1 :]
        _, header_text = from_header[0]
        has_spaces = f"{header.separator} " in header_text
        body = _lines_after_header(chain(from_header, lines))
        body = from_line_on(hints.start_line, body)
        yield from _RowParser(body, header, has_spaces, hints).rows()


def has_several_values(cells: Sequence[str]) -> bool:
    """Return whether more than one of the cells is not empty."""
    return sum(map(bool, cells)) > 1


def _find_header(
    lines: Iterator[_NumberedLine], lines_read: list[_NumberedLine], hints: FormatHints
) -> _Header | BadRow | None:
    """Search a CSV file's first lines for the header, and append each one read to `lines_read`.

    If `hints.is_header` accepts no line, the first with several values stands in, or else the first
    with any, so that the caller can say which columns it found. Of the separators, that which gives
    the most columns wins. Return None for an empty file, and a bad row for one whose start is
    unreadable.
    """
    candidates: list[_Header] = []
    for number, line in islice(lines, LINES_SEARCHED_FOR_HEADER):
        if len(line) > MAX_HEADER_LENGTH:
            return BadRow(number, line_fault(line) or NO_HEADER, spoils_file=True)
        lines_read.append((number, line))
        if not line.strip() or line_fault(line):
            continue
        splits = [_Header(number, separator, _split(line, separator)) for separator in SEPARATORS]
        accepted = [split for split in splits if hints.is_header(split.columns)]
        if accepted:
            return _with_most_columns(accepted)
        is_first_with_columns = not _any_has_columns(candidates) and _any_has_columns(splits)
        if is_first_with_columns or not candidates:
            candidates = splits
    fault = line_fault(lines_read[0][1]) if lines_read else None
    if fault:
        return BadRow(1, fault)
    return _with_most_columns(candidates) if candidates else None


def _any_has_columns(headers: list[_Header]) -> bool:
    """Return whether a line has several non-empty cells under any of the separators tried."""
    return any(has_several_values(header.columns) for header in headers)


def _with_most_columns(headers: list[_Header]) -> _Header:
    return max(headers, key=lambda header: len(header.columns))


def _split(line: str, separator: str) -> list[str]:
    """Return the cells of one line of CSV, with no spaces around them."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _lines_after_header(lines: Iterator[_NumberedLine]) -> Iterator[_NumberedLine]:
    """Yield the lines after the first, which is the header and shows how the file's lines end.

    If the header ends in a line feed, a bare carriage return is part of a text and ends no line.
    """
    number, header = next(lines)
    second = list(islice(lines, 1))
    if header.endswith("\n"):
        yield from _join_at_bare_returns(chain(second, lines), number)
    elif second and second[0][1] == "\r\n":  # Python on Windows writes two returns and a line feed
        yield from _join_at_bare_returns(lines, number)
    else:
        yield from chain(second, lines)


def _join_at_bare_returns(lines: Iterator[_NumberedLine], number: int) -> Iterator[_NumberedLine]:
    """Join each line that ends in a carriage return with no line feed to the next line.

    That return is part of a text, so it is replaced by a stand-in at which the csv module does not
    end the row. The joined lines are numbered anew, from the one after `number`.
    """
    parts: list[str] = []
    length = 0
    for _, line in lines:
        if length <= MAX_LINE_LENGTH:
            parts.append(line)
            length += len(line)
        if not line.endswith("\r"):
            number += 1
            yield number, _join_and_hide_returns(parts) if len(parts) > 1 else line
            parts = []
            length = 0
    if parts:
        yield number + 1, _join_and_hide_returns(parts)


def _join_and_hide_returns(parts: list[str]) -> str:
    """Join the parts of a line, with a stand-in character for each carriage return inside it.

    The csv module would end the row at a real one.
    """
    return _RETURN_INSIDE_A_LINE.sub(_HIDDEN_RETURN, "".join(parts))


class _RowParser:
    """The parser of the lines under a header, in which a broken row spoils only its first line.

    A stray quote swallows the lines after it. So a broken row gives all its lines but the first
    back, to be parsed again.
    """

    def __init__(
        self, lines: Iterator[_NumberedLine], header: _Header, has_spaces: bool, hints: FormatHints
    ) -> None:
        """Prepare to parse `lines`. `has_spaces` says that a space follows each separator."""
        self._lines = lines
        self._columns = header.columns
        self._separator = header.separator
        self._has_spaces = has_spaces
        self._hints = hints
        self._lines_of_row: list[_NumberedLine] = []
        self._given_back: deque[_NumberedLine] = deque()
        # Whether the rows so far stay as they are if the file grows: none has looked at its end.
        self._is_settled = hints.start_line is not None

    def rows(self) -> Iterator[Row | BadRow]:
        """Yield each row, or a bad row in its place. Empty rows and repeated headers give none."""
        reader = self._new_reader()
        while True:
            can_start = self._is_settled
            try:
                cells = next(reader, None)
            except csv.Error:
                cells = None
            except _TooWide:
                yield BadRow(self._lines_of_row[-1][0], _TOO_WIDE, spoils_file=True)
                return
            if not self._lines_of_row:
                return
            first_number, first_line = self._lines_of_row[0]
            last_number, last_line = self._lines_of_row[-1]
            fault = _fault_of_cells(cells, self._columns, last_line)
            if not fault and self._has_swallowed_rows():
                fault = (
                    f"a quote runs on to line {last_number}, over what look like other rows; "
                    f"put every field in quotes, and {_DOUBLE_THE_QUOTES}"
                )
                # Texts hardly hold tabs, but one with commas may have been quoted on purpose.
                if self._separator != "\t":
                    yield BadRow(first_number, fault, spoils_file=True)
                    return
            if fault:
                self._given_back.extendleft(reversed(self._lines_of_row[1:]))
                del self._lines_of_row[1:]
                cells = _split_loosely(first_line, self._separator, self._columns)
                reader = self._new_reader()
            row = self._finish_row(cells, None if cells else fault, can_start)
            if row:
                yield row

    def _new_reader(self) -> Iterator[list[str]]:
        """Return a fresh csv reader, which starts with any lines that a broken row swallowed."""
        return csv.reader(
            self._feed_lines(),
            delimiter=self._separator,
            skipinitialspace=self._has_spaces,
            strict=True,
        )

    def _feed_lines(self) -> Iterator[str]:
        """Yield lines to the csv reader, and note each as a line of the current row."""
        while True:
            numbered = self._given_back.popleft() if self._given_back else next(self._lines, None)
            if numbered is None:
                self._is_settled = False
                return
            self._lines_of_row.append(numbered)
            _, line = numbered
            if not line.endswith("\n"):
                self._is_settled = False
            is_long = len(line) > MAX_SEPARATORS_PER_LINE
            if is_long and line.count(self._separator) > MAX_SEPARATORS_PER_LINE:
                raise _TooWide
            yield line

    def _has_swallowed_rows(self) -> bool:
        """Return whether a stray quote seems to have merged several rows into the current one.

        It does if the row's first line and a later one each look like a row by themselves.
        """
        if len(self._lines_of_row) == 1:
            return False
        first, *later = (line for _, line in self._lines_of_row)
        return self._looks_like_row(first) and any(map(self._looks_like_row, later))

    def _looks_like_row(self, line: str) -> bool:
        """Return whether a line, split with no regard for quotes, is a plausible row by itself."""
        cells = line.rstrip("\r\n").split(self._separator)
        if len(cells) != len(self._columns):
            return False
        return self._hints.is_row(dict(zip(self._columns, cells, strict=True)))

    def _finish_row(
        self, cells: list[str] | None, fault: str | None, can_start: bool
    ) -> Row | BadRow | None:
        """Build a row from the cells just parsed, and clear its lines to make way for the next.

        Return a bad row if `fault` gives an error message or the lines are unreadable, and None if
        the row is empty or repeats the header.
        """
        number, _ = self._lines_of_row[0]
        source = "".join([line for _, line in self._lines_of_row])
        self._lines_of_row.clear()
        fault = line_fault(source) or fault
        if fault:
            return BadRow(number, fault)
        if cells and _HIDDEN_RETURN in source:
            cells = [cell.replace(_HIDDEN_RETURN, "\r") for cell in cells]
        if not cells or not "".join(cells).strip() or cells == self._columns:
            return None
        padded = cells + [""] * (len(self._columns) - len(cells))
        fields = dict(zip(self._columns, padded, strict=False))
        return Row(number, fields, is_open=not source.endswith(("\n", "\r")), can_start=can_start)


def _fault_of_cells(cells: list[str] | None, columns: list[str], last_line: str) -> str | None:
    """Return the message for a row whose cells do not fit the header's columns, or None.

    `cells` is None if the csv module refused the row's quoting.
    """
    if cells is None:
        return f"a quote is left open or stands inside a quoted field; {_DOUBLE_THE_QUOTES}"
    if "".join(cells[len(columns) :]).strip():
        return f"{len(cells)} fields under a header of {len(columns)}; put the text in quotes"
    if len(cells) < len(columns) and last_line.strip() and not last_line.endswith(("\n", "\r")):
        return _CUT_SHORT
    return None


def _split_loosely(line: str, separator: str, columns: list[str]) -> list[str] | None:
    """Split a line that failed to parse as CSV, by laxer rules of quoting.

    Return None unless that gives one cell for each column. Files typed by hand have a space before
    an opening quote, and tab-separated ones no quoting.
    """
    if separator == "\t":
        cells = line.rstrip("\r\n").split(separator)
    else:
        reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            return None
    return cells if len(cells) == len(columns) else None
