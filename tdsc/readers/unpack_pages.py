"""The unpacking of API pages, stream events and archives into one row for each post."""

from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from typing import Any, NamedTuple

from tdsc.readers.columns import ReadOptions
from tdsc.readers.fields.time import has_a_time
from tdsc.readers.formats.any_format import read_rows
from tdsc.readers.formats.column_lookup import first_value
from tdsc.readers.formats.objects_as_text import as_object
from tdsc.readers.formats.rows import BadRow, FormatHints, Row
from tdsc.readers.ids import exact_id
from tdsc.readers.platforms.registry import (
    deletion_in,
    is_long_list,
    known_of,
    posts_in,
    rows_in_folder,
    rows_in_zip,
    why_no_posts,
)
from tdsc.readers.tool_records import with_known_values
from tdsc.readers.tools import Tool, recognise_tool
from tdsc.storage import StoragePath, storage_path
from tdsc.text import without_surrogates

_WHOLE_DATA_FRAME = 'this is a whole pandas table; save it with to_json(orient="records")'


class Notice(NamedTuple):
    """A record that is not meant to be a post: an error, a deletion, a like, an empty page."""

    line: int
    deleted: tuple[str, str] | None = None
    """The platform and the id of the post that it deletes."""
    advice: str | None = None
    """What the user can do to get posts in its place."""


def post_rows(
    path: StoragePath, file: BufferedReader, options: ReadOptions, start_line: int | None = None
) -> Iterator[Row | BadRow | Notice]:
    """Yield a row for each post in the open `file`, with API pages and stream events unpacked.

    A record that is not meant to be a post, such as an error or a deletion, gives a `Notice`. One
    that cannot be read gives a `BadRow`. `FormatHints` describes `start_line`.
    """
    hints = FormatHints(
        is_header=options.is_header,
        is_row=partial(has_a_time, options=options),
        encoding=options.encoding,
        is_long_list=is_long_list,
        rows_in_zip=rows_in_zip,
        start_line=start_line,
    )
    for row in file_rows(path, file, hints):
        if isinstance(row, BadRow):
            yield row
        elif _is_whole_data_frame(row.fields):
            yield BadRow(row.line, _WHOLE_DATA_FRAME, spoils_file=True)
        else:
            yield from _unpack(row, options)


def file_rows(
    path: StoragePath, file: BufferedReader, hints: FormatHints
) -> Iterator[Row | BadRow]:
    """Return the rows of the open `file`, in which an API page of many posts is still one row.

    If the file is part of an unzipped archive, those beside it that it needs are read too.
    """
    in_archive = hints._replace(start_line=None)  # its posts depend on the other files too

    def read_in_folder(name: str) -> Iterator[Row | BadRow]:
        """Yield the rows of the file of this name in the same folder, if there is one."""
        if name == path.name:
            yield from read_rows(name, file, in_archive)
            return
        neighbour = storage_path(str(path).removesuffix(path.name) + name)
        if neighbour.is_file():
            with neighbour.open() as opened:
                yield from read_rows(name, opened, in_archive)

    return rows_in_folder(path.name, read_in_folder) or read_rows(path.name, file, hints)


def _is_whole_data_frame(record: dict[str, Any]) -> bool:
    """Return whether a JSON object is a whole table that pandas saved, and not one post.

    pandas writes one with the keys columns, index and data, or as objects inside an object, with
    row numbers for the inner or the outer keys.
    """
    if record.keys() == {"columns", "index", "data"}:
        return True
    first = next(iter(record.values()), None)
    if len(record) < 2 or not (first and isinstance(first, dict)):
        return False
    is_numbered = all(map(str.isdigit, first)) or all(map(str.isdigit, record))
    return is_numbered and all(isinstance(value, dict) for value in record.values())


def _unpack(
    row: Row, options: ReadOptions, wrapper: Tool | None = None
) -> Iterator[Row | BadRow | Notice]:
    """Yield a row for each post in a record, which may be one post or an API page of many.

    A record with no post, such as an error or a deletion, gives a `Notice`. A post that says it is
    deleted gives both. `wrapper` is the tool whose page or envelope the record came in.
    """
    record = row.fields
    if not isinstance(record, dict):
        yield BadRow(row.line, "what should be a post here is not a whole JSON object")
        return
    tool = recognise_tool(record)
    wrapper = tool if tool and tool.posts else wrapper
    posts = _posts_inside(record, tool, options)
    if posts is None:
        fields = with_known_values(record, wrapper)
        yield Row(row.line, fields, row.is_open, row.sheet, row.can_start)
        deletion = deletion_in(fields) if known_of(fields).is_deleted else None
        if deletion:
            platform, post_id = deletion
            yield Notice(row.line, (platform, without_surrogates(str(post_id))))
    elif posts:
        for post in posts:
            yield from _unpack(Row(row.line, post, can_start=row.can_start), options, wrapper)
    else:
        yield _as_notice(row.line, record)


def _as_notice(line: int, record: dict[str, Any]) -> Notice | BadRow:
    """Return a `Notice` for a record that holds no post, with the id that it deletes, if any.

    Return a bad row if that id has lost digits.
    """
    deletion = deletion_in(record)
    if not deletion:
        return Notice(line, advice=why_no_posts(record))
    platform, given_id = deletion
    post_id = exact_id(given_id)
    if not post_id:
        return BadRow(line, "the id in this deletion notice has lost digits; fetch it again")
    return Notice(line, (platform, without_surrogates(post_id)))


def _posts_inside(
    record: dict[str, Any], tool: Tool | None, options: ReadOptions
) -> list[Any] | None:
    """Return the posts inside an API page or a stream event, or None for a record of one post.

    A record with no post, such as an error or a deletion, gives []. `tool` is the one that wrote
    the record, if it is known.

    A user's own table may well have a column called event, error or data. So such common keys are
    ignored in a record that has a text and a time of its own.
    """
    if tool and not tool.is_post(record):
        return []
    if tool and tool.posts:
        inside = as_object(first_value(record, (tool.posts,))) or []
        return inside if isinstance(inside, list) else [inside]
    posts = None if tool and tool.replaces_platform_rules else posts_in(record)
    if posts is None:
        return None
    texts = options.candidates("text", record).cells
    is_text_nested = bool(texts) and (
        "." in texts[0].column or isinstance(texts[0].value, dict | list)
    )
    has_plain_text = options.has("text", record) and not is_text_nested
    is_like_a_post = has_plain_text and options.has("time", record)
    return posts_in(record, has_text_and_time=True) if is_like_a_post else posts
