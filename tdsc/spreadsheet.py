"""CSV for a spreadsheet, in which no text becomes a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_LIKE_A_FORMULA = re.compile(r"'*\s*[-=+@]")


def as_spreadsheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Excel needs the byte order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(guarded, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """Some spreadsheets save the guarding apostrophe, and some drop it."""
    return cell.removeprefix("'") if _LIKE_A_FORMULA.match(cell) else cell


def guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _LIKE_A_FORMULA.match(cell) else cell
