"""CSV for spreadsheets, written so that no text is run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_LIKE_A_FORMULA = re.compile(r"'*\s*[-=+@]")


def as_spreadsheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV file's bytes, in which no cell below the header can run as a formula.

    The file starts with a byte order mark, which Excel needs in order to read UTF-8.
    """
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(guarded, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """Remove the apostrophe that was put before a cell to keep it from running as a formula.

    This undoes `guarded` in a sheet that is read back. Some spreadsheets save that apostrophe, and
    some drop it.
    """
    return cell.removeprefix("'") if _LIKE_A_FORMULA.match(cell) else cell


def guarded(cell: Any) -> Any:
    """Put an apostrophe before a text that a spreadsheet would take for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _LIKE_A_FORMULA.match(cell) else cell
