"""From a file to one row for each post record in it."""

from collections.abc import Iterator
from io import BufferedReader
from typing import Any, NamedTuple

from tdsc.formats import read_rows
from tdsc.formats.rows import BadRow, Row
from tdsc.posts.columns import Reading
from tdsc.posts.platforms import posts_in
from tdsc.posts.platforms.twitter import retweeted


class Notice(NamedTuple):
    """A record that is not meant to be a post: an error, a deletion, a like, an empty page."""

    line: int


def post_rows(name: str, file: BufferedReader, reading: Reading) -> Iterator[Row | BadRow | Notice]:
    for row in read_rows(name, file, reading.is_header):
        if isinstance(row, BadRow):
            yield row
        else:
            yield from _unpack(row.line, row.fields, reading)


def _unpack(line: int, record: Any, reading: Reading) -> Iterator[Row | BadRow | Notice]:
    if not isinstance(record, dict):
        yield BadRow(line, "a list of posts holds something that is not an object")
    elif (inside := posts_in(record)) is None or _is_post(record, reading):
        original = retweeted(record)
        yield Row(line, record if original is None else record | {"retweeted_status": original})
    elif inside:
        for post in inside:
            yield from _unpack(line, post, reading)
    else:
        yield Notice(line)


def _is_post(record: dict[str, Any], reading: Reading) -> bool:
    """A user's own table may well have a column called event, error or data."""
    return (
        reading.has("time", record)
        and reading.has("text", record)
        and not isinstance(reading.value("text", record), dict | list)
    )
