"""The reader of a file in any format, which opens zips and hands the rest to a format's reader."""

from collections.abc import Callable, Iterator
from io import BufferedReader
from typing import Any
from zipfile import ZipFile

from tdsc.readers.formats.compression import decompressed
from tdsc.readers.formats.damage import DAMAGE_ERRORS, bad_row_for_damage
from tdsc.readers.formats.delimited import read_delimited
from tdsc.readers.formats.detection import detect_format
from tdsc.readers.formats.event_stream import read_events
from tdsc.readers.formats.json_records import read_json
from tdsc.readers.formats.lines import NOT_UTF8, encoding_of
from tdsc.readers.formats.parquet import read_parquet
from tdsc.readers.formats.rows import BadRow, FormatHints, Row
from tdsc.readers.formats.wrong_encoding import WrongEncoding, with_encoding_check

_TEXT_FORMATS = ("JSON", "CSV", "event stream")


def read_rows(name: str, file: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield the rows of the open `file`, whatever its format and compression.

    Damage or a wrong encoding ends the rows with one bad row. A failure of the disk or the network
    is raised.
    """
    stream = decompressed(name, file)
    is_compressed = stream is not file
    last_line = 0
    was_sound = True
    try:
        hints = hints._replace(encoding=encoding_of(stream, hints.encoding))
        file_format = detect_format(name, stream, hints.encoding)
        if file_format in _TEXT_FORMATS:
            stream = with_encoding_check(stream, hints.encoding)
        for row in _READER_OF_FORMAT[file_format](stream, hints):
            last_line = row.line
            if isinstance(row, BadRow):
                was_sound = False
            elif is_compressed and not was_sound:  # an early end is judged by all rows before it
                row = row._replace(can_start=False)
            yield row
    except WrongEncoding as error:
        yield BadRow(1, str(error), spoils_file=True)
    except UnicodeError:  # UTF-16 with no byte order mark
        yield BadRow(last_line + 1, NOT_UTF8, spoils_file=True)
    except DAMAGE_ERRORS as error:
        if getattr(error, "errno", None):
            raise  # the disk or the network has failed, and the file may be sound
        yield bad_row_for_damage(error, last_line + 1, was_sound)


def _read_workbook(file: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Read an Excel workbook. Its library is slow to import, so that happens only here."""
    from tdsc.readers.formats.workbook import read_workbook

    return read_workbook(file, hints)


def _refuse_old_workbook(file: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield one bad row, which rejects the whole file as an .xls or a locked workbook."""
    cause = "this is an old or locked workbook; save it as .xlsx, with no password"
    yield BadRow(1, cause, spoils_file=True)


def _refuse_web_page(file: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield one bad row, which rejects the whole file as a web page."""
    yield BadRow(1, "this is a web page; export the posts as JSON or CSV", spoils_file=True)


def _read_zip(file: BufferedReader, hints: FormatHints) -> Iterator[Row | BadRow]:
    """Yield the rows of a zip that is a platform's archive, or one bad row for any other zip."""

    def read_member(name: str) -> Iterator[Row | BadRow]:
        """Yield the rows of the file of this name in the zip."""
        try:
            member: Any = archive.open(name)
        except RuntimeError:
            cause = "this zip has a password, or an unusual compression; unzip it"
            yield BadRow(1, cause, spoils_file=True)
        else:
            yield from read_rows(name, BufferedReader(member), hints._replace(start_line=None))

    with ZipFile(file) as archive:
        rows = hints.rows_in_zip(archive.namelist(), read_member)
        if rows:
            yield from rows
        else:
            cause = "this zip is not an archive of a platform that tdsc knows; unzip it"
            yield BadRow(1, cause, spoils_file=True)


_READER_OF_FORMAT: dict[str, Callable[[BufferedReader, FormatHints], Iterator[Row | BadRow]]] = {
    "JSON": read_json,
    "event stream": read_events,
    "CSV": read_delimited,
    "Parquet": read_parquet,
    "Excel": _read_workbook,
    "old Excel": _refuse_old_workbook,
    "HTML": _refuse_web_page,
    "zip": _read_zip,
}
