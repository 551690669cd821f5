"""Turns a day's records into the rows of its files, and those rows into Parquet."""

import json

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
    """Return rows as the content of a Parquet file, which `join_parquet` can join to others."""
    content = pa.BufferOutputStream()
    pq.write_table(
        rows,
        content,
        row_group_size=ROWS_IN_A_ROW_GROUP,
        compression="zstd",
        use_dictionary=[name for name in rows.column_names if name not in _SELDOM_REPEATED],
        write_page_index=False,
    )
    return content.getvalue().to_pybytes()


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
