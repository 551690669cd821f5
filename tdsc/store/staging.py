"""Scored posts wait in a folder for each day, one row a post with its mentions inside."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

import pyarrow as pa

from tdsc.records import Post
from tdsc.store.layout import Store
from tdsc.store.tables import MENTIONS

UNKNOWN_AUTHOR = "unknown"

_OWN_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
_MENTIONS = pa.field("__mentions", pa.list_(pa.struct(_OWN_FIELDS)))


def stage(store: Store, scored: Iterable[tuple[Post, list[dict[str, Any]]]]) -> None:
    """A mention is a dict of its columns. Staging a post twice does no harm."""
    key = store.key()
    days = defaultdict(list)
    for post, mentions in scored:
        author_key = _hash(post.author, key) if post.author else UNKNOWN_AUTHOR
        days[post.day].append(
            {
                "post_id": post.post_id,
                "version_id": post.post_id,
                "created_at": post.created_at,
                "author_key": author_key,
                "text_hash": _hash(post.text),
                "text_length": len(post.text),
                "record_hash": _hash(json.dumps([post.post_id, post.author, post.text])),
                "is_retweet": post.is_retweet,
                "text": post.text,
                **dict(zip(store.settings.keep_columns, post.kept, strict=True)),
                _MENTIONS.name: mentions,
            }
        )
    schema = store.schemas["posts"].append(_MENTIONS)
    for day, rows in days.items():
        draft = store.staged / day / uuid4().hex
        draft.parent.mkdir(parents=True, exist_ok=True)
        with pa.ipc.new_file(str(draft), schema) as file:
            file.write_table(pa.Table.from_pylist(rows, schema))
        draft.replace(draft.with_suffix(".arrow"))


def staged_days(store: Store) -> list[str]:
    return sorted(folder.name for folder in store.staged.glob("*"))


def read_staged(store: Store, day: str) -> pa.Table:
    files = (store.staged / day).glob("*.arrow")
    return pa.concat_tables(pa.ipc.open_file(file.read_bytes()).read_all() for file in files)


def unnest(staged: pa.Table) -> tuple[pa.Table, pa.Table]:
    """Rows for `posts` and for `mentions`."""
    nested = staged[_MENTIONS.name].combine_chunks()
    owners = staged.select(["post_id", "created_at"]).take(nested.value_parent_indices())
    mentions = pa.Table.from_arrays([*owners.columns, *nested.flatten().flatten()], schema=MENTIONS)
    return staged.drop_columns(_MENTIONS.name), mentions


def _hash(text: str, key: bytes = b"") -> str:
    return hashlib.blake2b(text.encode(), key=key, digest_size=12).hexdigest()
