"""Streams a file as chunks of posts, so that memory does not grow with the file."""

from collections.abc import Iterator
from typing import NamedTuple

from tdsc.formats import read_rows
from tdsc.formats.rows import Row
from tdsc.posts.fields import Skipped, is_readable, mangled_id_column, to_post
from tdsc.posts.sources import Source
from tdsc.posts.tally import Tally
from tdsc.records import Post
from tdsc.text import without_surrogates

CHUNK_RECORDS = 1_000
CHUNK_CHARACTERS = 500_000


class Chunk(NamedTuple):
    """Posts, and the tally of the stretch of file that they came from."""

    posts: list[Post]
    tally: Tally


def read_chunks(source: Source) -> Iterator[Chunk]:
    path, size, reading = source
    name = without_surrogates(str(path))
    posts: list[Post] = []
    tally, characters, position = Tally(), 0, 0
    records = readable = 0
    with path.open("rb") as file:
        for row in read_rows(path, file, reading.is_header):
            result = to_post(row, reading)
            tally.posts_read += 1
            records += 1
            readable += is_readable(result)
            if isinstance(result, Skipped):
                tally.skip(result.reason, name, row.line, without_surrogates(result.cause))
            else:
                posts.append(result)
                characters += len(result.text)
                if isinstance(row, Row) and (column := mangled_id_column(row.fields, reading)):
                    tally.mangled_id_columns.add(column)
            if tally.posts_read == CHUNK_RECORDS or characters >= CHUNK_CHARACTERS:
                tally.bytes_read, position = file.tell() - position, file.tell()
                yield Chunk(posts, tally)
                posts, tally, characters = [], Tally(), 0
    tally.bytes_read = size - position
    if records and not readable:
        tally.unreadable_files.add(name)
    yield Chunk(posts, tally)
