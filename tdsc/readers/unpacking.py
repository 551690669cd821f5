"""From a file to one row for each post record in it."""

from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from typing import Any, NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.fields import has_a_time
from tdsc.readers.formats import read_rows
from tdsc.readers.formats.rows import BadRow, Row, TableShape
from tdsc.readers.ids import exact_id
from tdsc.readers.platforms import (
    completed,
    deletion_in,
    is_long_list,
    known_of,
    posts_in,
    rows_in_folder,
    rows_in_zip,
    why_no_posts,
)
from tdsc.storage import StoragePath, storage_path
from tdsc.text import without_surrogates

DATA_FRAME = 'this is a whole pandas table; save it with to_json(orient="records")'


class Notice(NamedTuple):
    """A record that is not meant to be a post: an error, a deletion, a like, an empty page."""

    line: int
    deleted: tuple[str, str] | None = None
    """The platform and the id of the post that it deletes."""
    advice: str | None = None
    """How to get posts in its place."""


def post_rows(
    path: StoragePath, file: BufferedReader, options: ReadOptions
) -> Iterator[Row | BadRow | Notice]:
    is_row = partial(has_a_time, options)
    shape = TableShape(options.is_header, is_row, options.encoding, is_long_list, rows_in_zip)
    for row in file_rows(path, file, shape):
        if isinstance(row, BadRow):
            yield row
        elif _is_data_frame(row.fields):
            yield BadRow(row.line, DATA_FRAME, spoils_file=True)
        else:
            yield from _unpack(row, options)


def file_rows(path: StoragePath, file: BufferedReader, shape: TableShape) -> Iterator[Row | BadRow]:
    """The rows of the open `file`. That of an unzipped archive may need others beside it."""

    def read(name: str) -> Iterator[Row | BadRow]:
        if name == path.name:
            yield from read_rows(name, file, shape)
        elif (other := storage_path(str(path).removesuffix(path.name) + name)).is_file():
            with other.open() as opened:
                yield from read_rows(name, opened, shape)

    return rows_in_folder(path.name, read) or read_rows(path.name, file, shape)


def _is_data_frame(record: dict[str, Any]) -> bool:
    """As pandas saves one split, or as objects of objects with its row numbers for keys."""
    if record.keys() == {"columns", "index", "data"}:
        return True
    first = next(iter(record.values()), None)
    if len(record) < 2 or not (first and isinstance(first, dict)):
        return False
    is_numbered = all(map(str.isdigit, first)) or all(map(str.isdigit, record))
    return is_numbered and all(isinstance(x, dict) for x in record.values())


def _unpack(row: Row, options: ReadOptions) -> Iterator[Row | BadRow | Notice]:
    line, record = row.line, row.fields
    if not isinstance(record, dict):
        yield BadRow(line, "what should be a post here is not a whole JSON object")
    elif (inside := _posts_in(record, options)) is None:
        yield Row(line, fields := completed(record), row.is_open, row.sheet)
        if known_of(fields).is_deleted and (deleted := deletion_in(fields)):
            yield Notice(line, (deleted[0], without_surrogates(str(deleted[1]))))
    elif inside:
        for post in inside:
            yield from _unpack(Row(line, post), options)
    elif not (deletion := deletion_in(record)):
        yield Notice(line, advice=why_no_posts(record))
    elif post_id := exact_id(deletion[1]):
        yield Notice(line, (deletion[0], without_surrogates(post_id)))
    else:
        yield BadRow(line, "the id in this deletion notice has lost digits; fetch it again")


def _posts_in(record: dict[str, Any], options: ReadOptions) -> list[Any] | None:
    """A user's own table may well have a column called event, error or data."""
    if (inside := posts_in(record)) is None:
        return None
    has_text = options.has("text", record) and "." not in (options.column("text", record) or "")
    has_text &= not isinstance(options.value("text", record), dict | list)
    is_like_a_post = has_text and options.has("time", record)
    return posts_in(record, has_text_and_time=True) if is_like_a_post else inside
