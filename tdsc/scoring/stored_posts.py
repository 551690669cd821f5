"""Reads posts back from a store that kept their text, to score them again."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, groupby
from typing import Any, NamedTuple, cast

from tdsc.readers.chunks import CHUNK_RECORDS, Chunk, read_chunks
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import start_of_day
from tdsc.readers.fields import is_wanted
from tdsc.readers.formats.rows import first_value
from tdsc.readers.languages import language_of
from tdsc.readers.sources import Source
from tdsc.readers.text_repair import as_read
from tdsc.records import Hashes, Post
from tdsc.store.layout import Store
from tdsc.store.missing_posts import Search

BYTES_OF_A_POST = 200


class StoredPosts(NamedTuple):
    """The `posts` of some days that the search's old store has and its new one lacks."""

    search: Search
    days: list[str]
    posts: int
    options: ReadOptions

    @property
    def name(self) -> str:
        return str(self.search.old.folder)

    @property
    def size(self) -> int:
        return self.posts * BYTES_OF_A_POST


def read_sources(sources: Iterable[Source | StoredPosts]) -> Iterator[Chunk]:
    """Takes each source only when its turn comes."""
    for kind, alike in groupby(sources, type):
        some = cast(Any, alike)
        yield from (
            chain.from_iterable(map(_chunks, some)) if kind is StoredPosts else read_chunks(some)
        )


def _chunks(source: StoredPosts) -> Iterator[Chunk]:
    search, days, _, options = source
    store, chunk = search.old, Chunk()
    for page in search.missing_on(days):
        for row in chain.from_iterable(x.to_pylist() for x in page.to_batches(CHUNK_RECORDS)):
            chunk.name = chunk.name or f"{store.folder} {row['day']} {row['stored_id']}"
            post = _post(row, store, options)
            chunk.counts.bytes_read += BYTES_OF_A_POST
            if is_wanted(post.language, options):
                chunk.add_post(post, str(store.folder))
            else:
                chunk.skip("other_language")
            if chunk.is_full:
                yield chunk
                chunk = Chunk()
    yield chunk


def _post(row: dict[str, Any], store: Store, options: ReadOptions) -> Post:
    if row["time_precision"] == "day":
        moment = start_of_day(date.fromisoformat(row["day"]), options.timezone)
        row |= {"created_at": moment.created_at, "utc_offset": moment.utc_offset}
    kept = dict(zip(store.settings.keep_columns, json.loads(row["kept"]), strict=True))
    row |= {
        "day": row["created_at"].astimezone(options.timezone).date().isoformat(),
        "author": "",
        "handle": "",
        "is_confirmed": row["is_trusted"],
        "text": as_read(row["text"], is_cell=False),  # older rules kept the markup
        "kept": [first_value(kept, (name,)) for name in options.keep_columns],
        "language": row["language"] or language_of({}, row["text"], options.languages),
        "hashes": Hashes(*map(row.__getitem__, Hashes._fields)),
    }
    return Post(*map(row.__getitem__, Post._fields))
