"""Rows of named fields from JSON Lines, CSV and Parquet files, plain or gzipped."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import pyarrow as pa

from tdsc.formats.delimited import read_delimited
from tdsc.formats.jsonl import read_jsonl
from tdsc.formats.parquet import read_parquet
from tdsc.formats.rows import BadRow, HeaderTest, Row

READERS = {
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".json": read_jsonl,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".parquet": read_parquet,
}


def format_of(path: Path) -> str:
    """The suffix that says what a file holds, gzipped or not."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_rows(path: Path, file: BinaryIO, is_header: HeaderTest) -> Iterator[Row | BadRow]:
    """Read the open `file`. Where it is damaged, the rest of it counts as one bad row."""
    if path.suffix.lower() == ".gz":
        file = cast(BinaryIO, gzip.GzipFile(fileobj=file))
    line = 0
    try:
        for row in READERS[format_of(path)](file, is_header):
            line = row.line
            yield row
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        cause = " ".join(str(error).split()).rstrip(".")
        yield BadRow(line + 1, f"the file is damaged from here on ({cause}); fetch it again")
