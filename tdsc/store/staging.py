"""Scored posts wait in one file a chunk: one row a post, with its mentions inside."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.records import Post
from tdsc.store.layout import KEY, Store
from tdsc.store.tables import MENTIONS, POSTS, UNKNOWN_AUTHOR

DAY = "__day"

_FILE = "__file"
_OWN_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
_MENTIONS = pa.field("__mentions", pa.list_(pa.struct(_OWN_FIELDS)))

_READ = pa.schema(
    {
        "post_id": pa.string(),
        "created_at": POSTS.field("created_at").type,
        "day": pa.string(),
        "author": pa.string(),
        "text": pa.string(),
        "is_retweet": pa.bool_(),
        "kept": pa.list_(pa.string()),
        "edit_ids": pa.list_(pa.string()),
        "file": pa.string(),
    }
)

MentionRow = tuple[str, str, str, int, int, str, float, float, float]
"""The columns of `mentions` from `target` on."""


class Staged(NamedTuple):
    """A staged file's name, and how many posts of each day it has."""

    name: str
    days: dict[str, int]


def posts_table(posts: Sequence[Post], files: Sequence[str]) -> pa.Table:
    """Posts as they travel from a reader, each with the name of its file."""
    columns = list(zip(*posts, strict=True)) or [()] * len(Post._fields)
    return pa.table([*map(list, columns), files], schema=_READ)


def stage(store: Store, posts: pa.Table, mentions: Sequence[Sequence[MentionRow]]) -> Staged:
    """Only a file whose name reaches the merge counts, so a task that is retried does no harm."""
    key = (store.folder / KEY).read()
    ids, authors, texts, edits = (
        posts[name].to_pylist() for name in ("post_id", "author", "text", "edit_ids")
    )
    keys = {author: _hash(author, key) if author else UNKNOWN_AUTHOR for author in set(authors)}
    columns = {
        **{
            name: posts[name]
            for name in ("post_id", "edit_ids", "created_at", "is_retweet", "text")
        },
        "version_id": [later[-1] if later else own for own, later in zip(ids, edits, strict=True)],
        "author_key": [keys[author] for author in authors],
        "author_length": pc.utf8_length(posts["author"]),
        "text_hash": list(map(_hash, texts)),
        "text_length": pc.utf8_length(posts["text"]),
        "record_hash": [_hash(json.dumps(row)) for row in zip(ids, authors, texts, strict=True)],
        **{
            name: pc.list_element(posts["kept"], place)
            for place, name in enumerate(store.settings.keep_columns)
        },
        DAY: posts["day"],
        _FILE: posts["file"],
        _MENTIONS.name: mentions,
    }
    table, content = pa.table(columns, _schema(store)), pa.BufferOutputStream()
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
