"""Scored posts wait in one file a chunk: one row a post, with its mentions inside."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import Post
from tdsc.store.layout import KEY, Store
from tdsc.store.tables import MENTIONS, UNKNOWN_AUTHOR

DAY = "__day"

_FILE = "__file"
_OWN_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
_MENTIONS = pa.field("__mentions", pa.list_(pa.struct(_OWN_FIELDS)))

Scored = tuple[Post, list[dict[str, Any]], str]
"""A post, the columns of each of its mentions, and the name of the file that it came from."""


class Staged(NamedTuple):
    """A staged file's name, and how many posts of each day it has."""

    name: str
    days: dict[str, int]


def stage(store: Store, scored: Iterable[Scored]) -> Staged:
    """Only a file whose name reaches the merge counts, so a task that is retried does no harm."""
    key = (store.folder / KEY).read()
    rows = [
        {
            "post_id": post.post_id,
            "version_id": post.edit_ids[-1] if post.edit_ids else post.post_id,
            "edit_ids": post.edit_ids,
            "created_at": post.created_at,
            "author_key": _hash(post.author, key) if post.author else UNKNOWN_AUTHOR,
            "author_length": len(post.author),
            "text_hash": _hash(post.text),
            "text_length": len(post.text),
            "record_hash": _hash(json.dumps([post.post_id, post.author, post.text])),
            "is_retweet": post.is_retweet,
            "text": post.text,
            **dict(zip(store.settings.keep_columns, post.kept, strict=True)),
            DAY: post.day,
            _FILE: file,
            _MENTIONS.name: mentions,
        }
        for post, mentions, file in scored
    ]
    table, content = pa.Table.from_pylist(rows, _schema(store)), pa.BufferOutputStream()
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(content, table.schema, options=options) as writer:
        writer.write_table(table)
    name = f"{uuid4().hex}.arrow"
    (store.staged / name).write(content.getvalue().to_pybytes())
    return Staged(name, Counter(table[DAY].to_pylist()))


def read_staged(
    store: Store, names: Iterable[str], days: Collection[str], set_aside: Collection[str]
) -> pa.Table:
    """The posts of some days, but for those from input files that were set aside."""
    wanted, unwanted = (pa.array(list(values), pa.string()) for values in (days, set_aside))
    parts = [_schema(store).empty_table()]
    for name in names:
        table = pa.ipc.open_file((store.staged / name).read()).read_all()
        keep = pc.and_not(pc.is_in(table[DAY], wanted), pc.is_in(table[_FILE], unwanted))
        parts.append(table.filter(keep))
    return pa.concat_tables(parts).combine_chunks()


def mentions_in(staged: pa.Table) -> pa.Table:
    nested = staged[_MENTIONS.name].combine_chunks()
    owners = staged.select(["post_id", "created_at"]).take(nested.value_parent_indices())
    return pa.Table.from_arrays([*owners.columns, *nested.flatten().flatten()], schema=MENTIONS)


def _schema(store: Store) -> pa.Schema:
    return pa.schema([*store.schemas["posts"], (DAY, pa.string()), (_FILE, pa.string()), _MENTIONS])


def _hash(text: str, key: bytes = b"") -> str:
    return hashlib.blake2b(text.encode(), key=key, digest_size=12).hexdigest()
