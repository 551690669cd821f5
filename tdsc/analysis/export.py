"""A table as CSV or JSON. DuckDB writes them, as a year of all targets has many rows."""

import codecs

import pyarrow as pa

from tdsc.database import open_database
from tdsc.spreadsheet import guarded


def as_csv(rows: pa.Table) -> bytes:
    """For a spreadsheet, in which no text becomes a formula."""
    columns = [_guarded(x) if pa.types.is_string(x.type) else x for x in rows.columns]
    table = pa.table(columns, names=list(map(guarded, rows.column_names)))
    return codecs.BOM_UTF8 + _written(table, "format csv")


def as_json(rows: pa.Table) -> str:
    """A list, with one row a line."""
    return _written(rows, "format json, array true").decode().rstrip()


def _guarded(column: pa.ChunkedArray) -> pa.Array:
    coded = column.combine_chunks().dictionary_encode()
    values = pa.array(map(guarded, coded.dictionary.to_pylist()), pa.string())
    return values.take(coded.indices)


def _written(rows: pa.Table, options: str) -> bytes:
    with open_database() as database:
        database.create("rows", rows)
        database.export("from rows", file := database.new_folder() / "rows", options)
        return file.read_bytes()
