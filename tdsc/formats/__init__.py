"""Rows of named fields from JSON, CSV and Parquet files, plain or compressed."""

import bz2
import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from tdsc.formats.delimited import read_delimited
from tdsc.formats.json_values import read_json
from tdsc.formats.parquet import read_parquet
from tdsc.formats.rows import BadRow, HeaderTest, Row

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READERS = {
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".parquet": read_parquet,
}
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # zstd --long
DECOMPRESSORS: dict[str, Callable[[BufferedReader], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    **dict.fromkeys([".zst", ".zstd"], lambda file: zstd.open(file, options=_LONG_WINDOW)),
}
DAMAGE = (OSError, EOFError, zlib.error, zstd.ZstdError, pa.ArrowException)


def format_of(name: str) -> str:
    """The suffix that says what a file holds, compressed or not."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in DECOMPRESSORS else path).suffix


def decompressed(name: str, file: BufferedReader) -> BufferedReader:
    decompress = DECOMPRESSORS.get(PurePath(name.lower()).suffix)
    return decompress(file) if decompress else file


def read_rows(name: str, file: BufferedReader, is_header: HeaderTest) -> Iterator[Row | BadRow]:
    """Read the open `file`. Where it is damaged, the rest of it counts as one bad row."""
    file, line = decompressed(name, file), 0
    try:
        for row in (READERS.get(format_of(name)) or _reader_by_content(file))(file, is_header):
            line = row.line
            yield row
    except DAMAGE as error:
        if getattr(error, "errno", None):
            raise  # the disk or the network has failed, and the file may be sound
        cause = " ".join(str(error).split()).rstrip(".")
        yield BadRow(
            line + 1,
            f"the file is damaged from here on ({cause}); check its suffix, or fetch it again",
        )


def _reader_by_content(file: BufferedReader) -> Callable[..., Iterator[Row | BadRow]]:
    head = file.peek(100).lstrip(b"\xef\xbb\xbf \t\r\n")
    return read_json if head.startswith((b"{", b"[", b"window.")) else read_delimited
