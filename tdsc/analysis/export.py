"""Formats a table as CSV or JSON. DuckDB does the work, as a year of all targets has many rows."""

import codecs

import pyarrow as pa

from tdsc.database import open_database
from tdsc.spreadsheet import guarded


def as_csv(rows: pa.Table) -> bytes:
    """Return the table as CSV for a spreadsheet, in which no text will be taken for a formula."""
    columns = [
        _guard_formulas(column) if pa.types.is_string(column.type) else column
        for column in rows.columns
    ]
    table = pa.table(columns, names=list(map(guarded, rows.column_names)))
    return codecs.BOM_UTF8 + _export(table, "format csv")


def as_json(rows: pa.Table) -> str:
    """Return the table as a JSON list, with one row on each line."""
    return _export(rows, "format json, array true").decode().rstrip()


def _guard_formulas(column: pa.ChunkedArray) -> pa.Array:
    """Put an apostrophe before each text that a spreadsheet would take for a formula."""
    coded = column.combine_chunks().dictionary_encode()
    distinct = pa.array(map(guarded, coded.dictionary.to_pylist()), pa.string())
    return distinct.take(coded.indices)


def _export(rows: pa.Table, options: str) -> bytes:
    """Return the file that DuckDB's COPY makes of these rows with these options."""
    with open_database() as database:
        database.create("rows", rows)
        file = database.new_folder() / "rows"
        database.export("from rows", file, options)
        return file.read_bytes()
