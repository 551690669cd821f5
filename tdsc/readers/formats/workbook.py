"""Excel workbooks, a row at a time. A row's number in its sheet stands for its line."""

import warnings
from collections.abc import Iterator
from datetime import datetime, time
from io import BufferedReader
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.styles.numbers import is_datetime
from openpyxl.utils.escape import unescape

from tdsc.readers.formats.delimited import HEADER_WITHIN_LINES, is_wide
from tdsc.readers.formats.rows import BadRow, Row, TableShape

NO_HEADER = "this sheet has no known header and is not read; head it as the others, or hide it"


def read_workbook(stream: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    """Every visible sheet. One with content and no header is one bad row."""
    if not stream.peek(1):
        return
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would not save
    try:
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        tables = [_table(sheet, shape) for sheet in sheets]
        if not any(tables):  # the first wide row lets the caller say what it found
            tables = [_table(sheet, TableShape(is_wide)) for sheet in sheets]
        for sheet, table in zip(sheets, tables, strict=True):
            if table:
                yield from table
            elif any(_text(cell).strip() for cells in sheet.rows for cell in cells):
                yield BadRow(1, NO_HEADER, sheet=sheet.title)
    except (KeyError, IndexError, ValueError, TypeError, SyntaxError):
        yield BadRow(1, "not a workbook that opens; save it again as .xlsx", spoils_file=True)


def _table(sheet: Any, shape: TableShape) -> Iterator[Row] | None:
    sheet.reset_dimensions()  # some programs write a wrong size
    rows = ((number, list(map(_text, cells))) for number, cells in enumerate(sheet.rows, 1))
    for _, cells in islice(rows, HEADER_WITHIN_LINES):
        if shape.is_header(header := [cell.strip() for cell in cells]):
            blanks = [""] * len(header)
            return (
                Row(number, dict(zip(header, cells + blanks, strict=False)), sheet=sheet.title)
                for number, cells in rows
                if "".join(cells).strip() and cells != header
            )
    return None


def _text(cell: Any) -> str:
    """As CSV would have it. Excel keeps 15 digits, so a longer number must look rounded."""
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
