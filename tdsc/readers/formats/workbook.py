"""The reader of Excel workbooks."""

import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BufferedReader
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from tdsc.readers.formats.delimited import LINES_SEARCHED_FOR_HEADER, has_several_values
from tdsc.readers.formats.rows import BadRow, FormatHints, Row

_NO_HEADER = (
    "this sheet has no known header and is not read; "
    "give it the same column names as the other sheets, or hide it"
)
_DOES_NOT_OPEN = "this workbook does not open; save it again as .xlsx"


def read_workbook(stream: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield the rows of every visible sheet. A row's number in its sheet stands for its line.

    A sheet with content and no header gives one bad row.
    """
    if not stream.peek(1):
        return
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would not save
    try:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        tables = [_rows_under_header(sheet, hints) for sheet in sheets]
        if not any(tables):
            # Taking the first row of several values for a header lets the caller say what it found.
            any_header = FormatHints(is_header=has_several_values)
            tables = [_rows_under_header(sheet, any_header) for sheet in sheets]
        for sheet, table in zip(sheets, tables, strict=True):
            if table:
                yield from table
            elif any(_cell_as_text(cell).strip() for cells in sheet.rows for cell in cells):
                yield BadRow(1, _NO_HEADER, sheet=sheet.title)
    except (KeyError, IndexError, ValueError, TypeError, SyntaxError):
        yield BadRow(1, _DOES_NOT_OPEN, spoils_file=True)


def _rows_under_header(sheet: Any, hints: FormatHints) -> Iterator[Row] | None:
    """Return the rows that follow the sheet's header, or None if no header is near its top.

    Empty rows and repeats of the header are left out.
    """
    sheet.reset_dimensions()  # some programs write a wrong size
    rows = ((number, list(map(_cell_as_text, cells))) for number, cells in enumerate(sheet.rows, 1))
    for _, cells in islice(rows, LINES_SEARCHED_FOR_HEADER):
        header = [cell.strip() for cell in cells]
        if hints.is_header(header):
            blanks = [""] * len(header)
            return (
                Row(number, dict(zip(header, cells + blanks, strict=False)), sheet=sheet.title)
                for number, cells in rows
                if "".join(cells).strip() and cells != header
            )
    return None


def _cell_as_text(cell: Any) -> str:
    """Return a cell's value as a CSV file would have it. A cell with an error is empty.

    Excel keeps 15 digits, so a longer number is written as 1.2e+18, to show that it is rounded.
    """
    match cell.value:
        case value if value is None or cell.data_type == "e":
            return ""
        case str(text):
            return str(unescape(text))
        case datetime() as day if (
            day.time() == time() and is_datetime(cell.number_format) == "date"
        ):
            return str(day.date())
        case int() | float() as number if number >= 1e15:
            return f"{number:.14e}"
    return str(cell.value)
