"""Turns a day's records into the rows of its files, and those rows into Parquet."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.identity.record_columns import RECORDS
from tdsc.identity.verdicts import with_columns
from tdsc.store.merging.parts import order_by
from tdsc.store.reader import Store
from tdsc.store.tables import MENTIONS, POSTS

ROWS_IN_A_ROW_GROUP = 100_000

_SELDOM_REPEATED = {"post_id", "version_id", "stored_id", "text_hash", "record_hash", "text"}
"""Columns for which a dictionary would only cost time."""


def rows_by_table(store: Store, records: pa.Table) -> dict[str, pa.Table]:
    """Return the rows of `records`, `posts` and `mentions` for some records, in the same order.

    Each winner among them has its `mentions` and any kept `text`.
    """
    is_post = records["stored_id"].is_valid()
    winners = records if pc.all(is_post).as_py() else records.filter(is_post)
    posts = with_columns(winners, post_id=winners["stored_id"])
    columns = [*posts.select(POSTS.names).columns, *_kept_columns(store, posts["kept"])]
    if store.settings.keep_text:
        columns.append(posts["text"])
    mentions = mentions_of(winners, "created_at")
    return {
        "records": records.select(RECORDS.names),
        "posts": pa.table(columns, schema=store.schemas["posts"]),
        "mentions": mentions.select(MENTIONS.names).take(
            order_by(mentions, "post", "start", "end", "target")
        ),
    }


def mentions_of(winners: pa.Table, column: str) -> pa.Table:
    """Return a row for each mention of these posts, with its `post`'s index, id and a `column`."""
    lists = winners["mentions"].combine_chunks()
    indices = lists.value_parent_indices()
    posts = winners.select(["stored_id", column]).take(indices)
    items = lists.flatten()
    names = ["post", "post_id", column, *items.type.names]
    return pa.table([indices, *posts.columns, *items.flatten()], names=names)


def as_piece(rows: pa.Table) -> bytes:
    """Return rows as the content of a Parquet file: a day's whole file, or one piece of it."""
    content = pa.BufferOutputStream()
    _write_parquet([rows], rows.schema, content)
    return content.getvalue().to_pybytes()


def join_pieces(pieces: Iterable[bytes], target: BinaryIO, order: Any = None) -> None:
    """Write the rows of one or more pieces to `target`, as one Parquet file.

    One piece is in memory at a time, unless the rows are to be sorted by the columns in `order`.
    """
    tables: Iterator[pa.Table] = (
        pq.ParquetFile(pa.BufferReader(piece)).read(use_threads=False) for piece in pieces
    )
    if order:
        tables = iter([pa.concat_tables(tables).sort_by(order)])
    first = next(tables)
    _write_parquet(chain([first], tables), first.schema, target)


def _write_parquet(tables: Iterable[pa.Table], schema: pa.Schema, target: Any) -> None:
    repeated = [name for name in schema.names if name not in _SELDOM_REPEATED]
    with pq.ParquetWriter(target, schema, compression="zstd", use_dictionary=repeated) as writer:
        for rows in tables:
            writer.write_table(rows, ROWS_IN_A_ROW_GROUP)


def _kept_columns(store: Store, kept: pa.ChunkedArray) -> list[pa.Array]:
    """Return each input column that the store keeps, from the records' lists of those values."""
    names = store.settings.keep_columns
    if not names:
        return []
    encoded = kept.combine_chunks().dictionary_encode()
    lists = list(map(json.loads, encoded.dictionary.to_pylist()))
    return [
        pa.array([values[index] or None for values in lists], pa.string()).take(encoded.indices)
        for index in range(len(names))
    ]
