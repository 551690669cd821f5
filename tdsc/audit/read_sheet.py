"""Reads the rows and labels of an audit sheet, as a spreadsheet has saved it."""

from collections.abc import Iterator, Sequence
from io import BufferedReader, BytesIO

from tdsc.corpora.label_spellings import parse_label
from tdsc.errors import InputError
from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.column_lookup import find_columns, first_value
from tdsc.readers.formats.rows import BadRow, FormatHints, Row
from tdsc.records import LABELS
from tdsc.spreadsheet import unguarded
from tdsc.storage import StoragePath

NOTHING_STORED = "None of the sheet's labels were stored."


def read_sheet(sheet: StoragePath) -> Iterator[Row]:
    """Yield a filled-in audit sheet's rows. Refuse all but a CSV with just one `label` column."""
    if not sheet.is_file():
        raise InputError(f"{sheet}: no such file. Give --labels the sheet that you labelled.")
    # Keys and labels are ASCII, so a sheet whose texts a spreadsheet has recoded can be used.
    content = sheet.read().decode(errors="replace").encode()
    if b"\0" in content:
        raise InputError(f"{sheet}: this is a workbook, or UTF-16. Save it as CSV in UTF-8.")

    def is_header(cells: Sequence[str]) -> bool:
        if len(find_columns(cells, ["label"])) > 1:
            raise InputError(f"{sheet}: it has two columns called label. Rename the one to ignore.")
        return bool(find_columns(cells, ["key", "post_id"]))

    for row in read_rows(sheet.name, BufferedReader(BytesIO(content)), FormatHints(is_header)):
        if isinstance(row, BadRow):
            raise InputError(f"{sheet}, line {row.line}: {row.cause}. {NOTHING_STORED}")
        if not find_columns(row.fields, ["label"]):
            raise InputError(f"{sheet}: it has no column called label. Put that header back.")
        yield row


def label_of(row: Row, sheet: StoragePath) -> str | None:
    """Return the row's label as one of `LABELS`, or None if it is blank. Refuse any other value."""
    try:
        written = cell_of(row, "label")
        return LABELS[parse_label(written)] if written else None
    except ValueError as error:
        raise InputError(f"{sheet}, line {row.line}: {error}. {NOTHING_STORED}") from None


def cell_of(row: Row, column: str) -> str:
    """Return a cell's text, without outer spaces or the apostrophe that guards against formulas."""
    value = first_value(row.fields, [column])
    return "" if value is None else unguarded(str(value)).strip()
