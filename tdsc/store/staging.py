"""Scored posts wait in one file a chunk: one row a record, with its text and mentions inside."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.ids import is_row_number, is_unique
from tdsc.platforms import REPOST_MARK
from tdsc.records import Hashes, Post, record_hash, short_hash
from tdsc.store.index import id_hashes
from tdsc.store.layout import KEY, Store
from tdsc.store.purges import copy_of
from tdsc.store.sketch import word_sketch
from tdsc.store.tables import MENTIONS, RECORDS, UNKNOWN_AUTHOR

MENTION_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
DATED_RECORDS = RECORDS.append(pa.field("day", pa.string()))
STAGED = pa.schema(
    [
        *DATED_RECORDS,
        ("file", pa.string()),
        ("text", pa.string()),
        ("mentions", pa.list_(pa.struct(MENTION_FIELDS))),
    ]
)
"""`text` is null unless the store keeps it, and `mentions` for a post that has too many."""

_OWN_TYPES = {
    "day": pa.string(),
    "author": pa.string(),
    "text": pa.string(),
    "kept": pa.list_(pa.string()),
    "hashes": pa.struct(map(RECORDS.field, Hashes._fields)),
}
_READ = pa.schema(
    [(name, _OWN_TYPES.get(name) or RECORDS.field(name).type) for name in Post._fields]
).append(pa.field("file", pa.string()))
_MARK = re.compile(rf"{REPOST_MARK}\s*")
# A store's older rows have no platform. Bluesky's names cannot be taken for Twitter's.
_UNPREFIXED = (None, "twitter", "bluesky")

MentionRow = tuple[str, str, str, int, int, str, float, float, float]
"""The columns of `mentions` from `target` on."""


class Staged(NamedTuple):
    """A staged file's name and, by day, its count of records and the hashes of their unique ids."""

    name: str
    days: dict[str, int]
    ids: dict[str, list[int]]


def posts_table(posts: Sequence[Post], files: Sequence[str]) -> pa.Table:
    """Posts as they travel from a reader, each with the name of its file."""
    columns = list(zip(*posts, strict=True)) or [()] * len(Post._fields)
    return pa.table([*map(list, columns), files], schema=_READ)


def stage(store: Store, posts: pa.Table, mentions: Sequence[Sequence[MentionRow] | None]) -> Staged:
    """Only a file whose name reaches the merge counts, so a task that is retried does no harm."""
    key, rows = store.read(KEY), posts.drop_columns("created_at").to_pylist()
    hashes = [row["hashes"] or _hashes(row, key)._asdict() for row in rows]
    columns = {
        **{name: posts[name] for name in STAGED.names if name in posts.column_names},
        **{name: [own[name] for own in hashes] for name in Hashes._fields},
        "version_id": [[row["post_id"], *row["edit_ids"]][-1] for row in rows],
        "text_hash": [_text_hash(row["text"]) for row in rows],
        "text_length": pc.utf8_length(posts["text"]),
        "retweet_of": list(map(_retweet_of, rows)),
        "kept": [as_kept(row["kept"]) for row in rows],
        "words": [_words(row) for row in rows],
        "stored_id": pa.nulls(len(rows)),
        "text": posts["text"] if store.settings.keep_text else pa.nulls(len(rows)),
        "mentions": mentions,
    }
    return write_staged(store, pa.table(columns, STAGED))


def write_staged(store: Store, table: pa.Table) -> Staged:
    content, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(content, STAGED, options=options) as writer:
        writer.write_table(table)
    name = f"{uuid4().hex}.arrow"
    (store.staged / name).write(content.getvalue().to_pybytes())
    ids: dict[str, list[str]] = defaultdict(list)
    for row in table.select(["day", "post_id", "edit_ids"]).to_pylist():
        ids[row["day"]] += filter(is_unique, [row["post_id"], *row["edit_ids"]])
    counts = {x["values"]: x["counts"] for x in pc.value_counts(table["day"]).to_pylist()}
    return Staged(name, counts, {day: id_hashes(own).tolist() for day, own in ids.items()})


def read_staged(store: Store, names: Iterable[str], days: Collection[str]) -> pa.Table:
    wanted, parts = pa.array(list(days), pa.string()), [STAGED.empty_table()]
    for name in sorted(names):
        table = pa.ipc.open_file((store.staged / name).read()).read_all()
        parts.append(table.filter(pc.is_in(table["day"], wanted)))
    return pa.concat_tables(parts).combine_chunks()


def as_kept(values: Iterable[str | None]) -> str:
    return json.dumps([value or "" for value in values], ensure_ascii=False)


def _hashes(row: dict, key: bytes) -> Hashes:
    author, platform = row["author"], row["platform"]
    name = author if platform in _UNPREFIXED else f"{platform}\0{author}"
    author_key = short_hash(name, key) if author else UNKNOWN_AUTHOR
    return Hashes(author_key, len(author), record_hash(row["post_id"], author, row["text"]))


def _text_hash(text: str) -> str:
    """Spreadsheets and exports trim a text, and change its line breaks."""
    return short_hash(text.strip().replace("\r\n", "\n"))


def _words(row: dict) -> bytes | None:
    is_weak = row["id_is_rounded"] or is_row_number(row["post_id"])
    return word_sketch(row["text"]) if is_weak else None


def _retweet_of(row: dict) -> str | None:
    if row["retweet_of"] or not row["is_retweet"]:
        return row["retweet_of"]
    return copy_of(_text_hash(_MARK.sub("", row["text"])))
