"""Reads posts back from a store that kept their text, to score them again."""

import json
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, groupby
from typing import Any, NamedTuple, cast

from tdsc.readers.chunks import CHUNK_RECORDS, Chunk, read_chunks
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import start_of_day
from tdsc.readers.formats.column_lookup import first_value
from tdsc.readers.languages import language_of
from tdsc.readers.row_to_post import is_wanted_language
from tdsc.readers.skipped import Skipped
from tdsc.readers.source_file import Source
from tdsc.readers.text_repair import repair_text
from tdsc.records import Hashes, Post
from tdsc.store.missing_posts import MissingPostSearch
from tdsc.store.reader import Store

ESTIMATED_BYTES_PER_POST = 200
"""The size that a stored post counts as, to size the pools of workers and to show progress."""


class StoredPosts(NamedTuple):
    """The posts of some days that an old store has and a new one lacks, as an input to score.

    `search` knows the two stores, and `posts` is the number of such posts. Like a `Source`, this
    has a `name` and a `size` in bytes.
    """

    search: MissingPostSearch
    days: list[str]
    posts: int
    options: ReadOptions

    @property
    def name(self) -> str:
        return str(self.search.old.folder)

    @property
    def size(self) -> int:
        return self.posts * ESTIMATED_BYTES_PER_POST


def read_sources(sources: Iterable[Source | StoredPosts]) -> Iterator[Chunk]:
    """Yield the chunks of files and of stored posts alike.

    A source is taken from `sources` only when its turn comes, so a generator that supplies them
    knows which one is being read.
    """
    for kind, group in groupby(sources, type):
        if kind is StoredPosts:
            for source in cast(Iterator[StoredPosts], group):
                yield from _read_stored_chunks(source)
        else:
            yield from read_chunks(cast(Iterator[Source], group))


def _read_stored_chunks(source: StoredPosts) -> Iterator[Chunk]:
    """Yield, in chunks, the posts that an old store has and the new one lacks.

    Posts in an unwanted language are counted and skipped.
    """
    store = source.search.old
    chunk = Chunk()
    for page in source.search.missing_on(source.days):
        rows = chain.from_iterable(batch.to_pylist() for batch in page.to_batches(CHUNK_RECORDS))
        for row in rows:
            chunk.name = chunk.name or f"{store.folder} {row['day']} {row['stored_id']}"
            post = _post_from_record(row, store, source.options)
            chunk.counts.bytes_read += ESTIMATED_BYTES_PER_POST
            if is_wanted_language(post.language, source.options):
                chunk.add_post(post, str(store.folder))
            else:
                chunk.skip(Skipped("other_language", found=post.language or ""))
            if chunk.is_full:
                yield chunk
                chunk = Chunk()
    yield chunk


def _post_from_record(row: dict[str, Any], store: Store, options: ReadOptions) -> Post:
    """Rebuild a post from its row in the old store, under the new store's reading options.

    A store keeps only hashes of an author, so the post has those in place of a name. A post that
    was dated only by a day keeps that day in the new time zone.
    """
    if row["time_precision"] == "day":
        moment = start_of_day(date.fromisoformat(row["day"]), options.timezone)
        row |= {"created_at": moment.created_at, "utc_offset": moment.utc_offset}
    kept = dict(zip(store.settings.keep_columns, json.loads(row["kept"]), strict=True))
    row |= {
        "day": row["created_at"].astimezone(options.timezone).date().isoformat(),
        "author": "",
        "handle": "",
        "is_confirmed": row["is_trusted"],
        "text": repair_text(row["text"], is_cell=False),  # A store of older rules has markup in it.
        "unrepaired_text": None,
        "kept": [first_value(kept, (name,)) for name in options.keep_columns],
        "language": row["language"] or language_of({}, row["text"], options.languages),
        "hashes": Hashes(*[row[field] for field in Hashes._fields]),
    }
    return Post(*[row[field] for field in Post._fields])
