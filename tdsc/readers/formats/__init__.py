"""Rows of named fields from JSON, CSV, Parquet and Excel files, plain or compressed."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from io import BufferedReader
from pathlib import PurePath
from typing import Any
from zipfile import BadZipFile, ZipFile

import pyarrow as pa

from tdsc.readers.formats import events
from tdsc.readers.formats.delimited import read_delimited
from tdsc.readers.formats.encodings import WrongEncoding, checked
from tdsc.readers.formats.json_values import read_json
from tdsc.readers.formats.lines import NOT_UTF8, first_characters
from tdsc.readers.formats.parquet import read_parquet
from tdsc.readers.formats.rows import BadRow, Row, TableShape

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READERS = {
    ".jsonl": "JSON",
    ".ndjson": "JSON",
    ".json": "JSON",
    ".csv": "CSV",
    ".tsv": "CSV",
    ".parquet": "Parquet",
    ".xlsx": "Excel",
}
"""The name of the reader for each suffix."""

_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # zstd --long
DECOMPRESSORS: dict[str, Callable[[BufferedReader], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    **dict.fromkeys([".zst", ".zstd"], lambda file: zstd.open(file, options=_LONG_WINDOW)),
}
DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    pa.ArrowException,
    BadZipFile,
)

_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_KINDS_OF_TEXT = ("JSON", "CSV", "event stream")
_OLD_OR_LOCKED_WORKBOOK, _ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"


def format_of(name: str) -> str:
    """The suffix that says what a file holds, compressed or not."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix in DECOMPRESSORS else path).suffix


def decompressed(name: str, file: BufferedReader) -> BufferedReader:
    decompress = DECOMPRESSORS.get(PurePath(name.lower()).suffix)
    return decompress(file) if decompress else file


def read_rows(name: str, file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    """Read the open `file`. Damage ends it with one bad row.

    A checksum fails only after the wrong bytes were read, so damage spoils the whole file. An
    early end does not, if all was sound up to there: the file may still be being written.
    """
    file, line, was_sound = decompressed(name, file), 0, True
    try:
        kind = _kind_of(name, file, shape.encoding)
        if kind in _KINDS_OF_TEXT:
            file = checked(file, shape.encoding)
        for row in _READ[kind](file, shape):
            line, was_sound = row.line, was_sound and isinstance(row, Row)
            yield row
    except WrongEncoding as error:
        yield BadRow(1, str(error), spoils_file=True)
    except UnicodeError:  # UTF-16 with no byte order mark
        yield BadRow(line + 1, NOT_UTF8, spoils_file=True)
    except DAMAGE as error:
        if getattr(error, "errno", None):
            raise  # the disk or the network has failed, and the file may be sound
        if isinstance(error, EOFError) and was_sound:
            yield BadRow(line + 1, "the file is cut short here; let it grow, or fetch it again")
        else:
            # A library's message may go on to quote the file's bytes.
            cause = re.split(r"[:(.\n]| 0x", str(error))[0].strip()
            remedy = "check its suffix, or fetch it again"
            yield BadRow(line + 1, f"the file is damaged ({cause}); {remedy}", spoils_file=True)


def kind_of(name: str, file: BufferedReader, encoding: str | None) -> str | None:
    """Such as JSON or CSV. None for a file that cannot be read, of which `read_rows` tells."""
    try:
        return _kind_of(name, decompressed(name, file), encoding)
    except DAMAGE:
        return None


def _kind_of(name: str, file: BufferedReader, encoding: str | None) -> str:
    """By the suffix, or else by the first bytes."""
    kind, start = READERS.get(format_of(name)), file.peek(4)
    if start.startswith(_OLD_OR_LOCKED_WORKBOOK):
        return "old Excel"
    if start.startswith(_ZIP) and kind != "Excel":
        return "zip"
    head = first_characters(file, encoding)
    if events.OPENING.match(head):
        return "event stream"
    if _WEB_PAGE.match(head):
        return "HTML"
    return kind or ("JSON" if head.lstrip().startswith(("{", "[", "window.")) else "CSV")


def _read_workbook(file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    from tdsc.readers.formats.workbook import read_workbook  # its library is slow to import

    return read_workbook(file, shape)


def _refuse_old_workbook(file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    cause = "an old or locked workbook; save it as .xlsx, with no password"
    yield BadRow(1, cause, spoils_file=True)


def _refuse_web_page(file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    yield BadRow(1, "this is a web page; export the posts as JSON or CSV", spoils_file=True)


def _read_zip(file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    def read_member(name: str) -> Iterator[Row | BadRow]:
        try:
            member: Any = archive.open(name)
        except RuntimeError:
            cause = "a password, or an unusual compression; unzip it"
            yield BadRow(1, f"this zip has {cause}", spoils_file=True)
        else:
            yield from read_rows(name, BufferedReader(member), shape)

    with ZipFile(file) as archive:
        unknown = BadRow(1, "this zip is no archive of a known kind; unzip it", spoils_file=True)
        yield from shape.rows_in_zip(archive.namelist(), read_member) or [unknown]


_READ: dict[str, Callable[[BufferedReader, TableShape], Iterator[Row | BadRow]]] = {
    "JSON": read_json,
    "event stream": events.read_events,
    "CSV": read_delimited,
    "Parquet": read_parquet,
    "Excel": _read_workbook,
    "old Excel": _refuse_old_workbook,
    "HTML": _refuse_web_page,
    "zip": _read_zip,
}
