"""Scored posts wait in one file a chunk: one row a record, with its text and mentions inside."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.database import Database, parquet_files
from tdsc.identity.purge_list import copy_hash, hidden_author
from tdsc.identity.record_columns import DATED_RECORDS, RECORDS, UNKNOWN_AUTHOR
from tdsc.readers.platforms import REPOST_MARK, is_trusted
from tdsc.records import Hashes, MentionRow, Post, record_hash, text_hash
from tdsc.storage import StoragePath
from tdsc.store.already_scored import CHUNK_SUFFIX, FILES_FETCHED_AT_ONCE, Claim
from tdsc.store.counted_mentions import author_key, counted, key_as_spelled
from tdsc.store.id_index import id_hashes
from tdsc.store.layout import Store
from tdsc.store.tables import MENTIONS, as_kept

MENTION_FIELDS = [field for field in MENTIONS if field.name not in ("post_id", "created_at")]
STAGED = pa.schema(
    [
        *DATED_RECORDS,
        ("file", pa.string()),
        ("text", pa.string()),
        ("is_scored", pa.bool_()),
        ("mentions", pa.list_(pa.struct(MENTION_FIELDS))),
    ]
)
"""`text` is null unless the store keeps it. `mentions` is null for a record that is not scored,
as another has its scores, and for one that has too many."""

_OWN_TYPES = {
    "day": pa.string(),
    "author": pa.string(),
    "handle": pa.string(),
    "is_confirmed": pa.bool_(),
    "text": pa.string(),
    "kept": pa.list_(pa.string()),
    "hashes": pa.struct(map(RECORDS.field, Hashes._fields)),
}
_READ = pa.schema(
    [(name, _OWN_TYPES.get(name) or RECORDS.field(name).type) for name in Post._fields]
).append(pa.field("file", pa.string()))
_MARK = re.compile(rf"{REPOST_MARK}\s*")
_LAST_NAME = re.compile(r"(\w[\w.-]*)\W*\Z")
_CUT = re.compile(r"(?:…|\.{3})\s*(?:https?://\S*)?\s*\Z")


class Staged(NamedTuple):
    """A staged file's name and, by day, its count of records and the hashes of their trusted ids.

    The model has `scored` some records. Some are `reused` from these `earlier_chunks`.
    """

    name: str
    days: dict[str, int]
    ids: dict[str, list[int]]
    scored: int
    reused: int
    earlier_chunks: list[int]


def posts_table(posts: Sequence[Post], files: Sequence[str]) -> pa.Table:
    """Posts as they travel from a reader, each with the name of its file."""
    columns = list(zip(*posts, strict=True)) or [()] * len(Post._fields)
    return pa.table([*map(list, columns), files], schema=_READ)


def records_of(store: Store, posts: pa.Table) -> pa.Table:
    """A `posts_table` with its authors and texts hashed: all columns of `STAGED` but the scores."""
    ids, edits, texts, platforms = _lists(posts, "post_id", "edit_ids", "text", "platform")
    hashes = list(_hashes(posts, ids, texts, platforms, store.author_key))
    text_hashes = list(map(text_hash, texts))
    unmarked = list(map(_hash_without_mark, texts, text_hashes))
    is_rounded = posts["rounded_id"].is_valid().to_pylist()
    columns = {
        **{name: posts[name] for name in STAGED.names if name in posts.column_names},
        **{name: [own[index] for own in hashes] for index, name in enumerate(Hashes._fields)},
        "version_id": [own[-1] if own else first for first, own in zip(ids, edits, strict=True)],
        "text_hash": text_hashes,
        "copy_hash": list(map(copy_hash, unmarked)),
        "text_length": pc.utf8_length(posts["text"]),
        "is_trusted": pc.or_(
            pa.array(map(is_trusted, ids, platforms, is_rounded), pa.bool_()), posts["is_confirmed"]
        ),
        **_originals(posts, texts, unmarked, store.author_key),
        "kept": list(map(_as_kept, map(tuple, posts["kept"].to_pylist()))),
        "taken_from": pa.nulls(len(posts)),
        "stored_id": pa.nulls(len(posts)),
        "text": posts["text"] if store.settings.keep_text else pa.nulls(len(posts)),
    }
    return pa.table(columns, pa.schema(list(STAGED)[:-2]))


def stage(
    store: Store, records: pa.Table, claim: Claim, mentions: Iterable[list[MentionRow] | None]
) -> Staged:
    """`mentions` are those of the claimed records.

    Only a file whose name reaches the merge counts, so a task that is retried does no harm.
    """
    scores = iter(mentions)
    nested = [next(scores) if is_new else None for is_new in claim.is_new]
    scored = sum(map(bool, nested) if store.settings.only_watchlist else claim.is_new)
    nested = list(counted(store, records, nested))
    content = pa.BufferOutputStream()
    table = pa.table([*records.columns, claim.is_new, nested], schema=STAGED)
    pq.write_table(
        table,
        content,
        compression="lz4",
        use_dictionary=False,
        write_statistics=["day"],
        write_page_checksum=True,
    )
    name = f"{uuid4().hex}{CHUNK_SUFFIX}"
    (store.staged / name).write(content.getvalue().to_pybytes())
    days = records["day"].to_pylist()
    ids: dict[str, list[str]] = defaultdict(list)
    trusted = records.select(["day", "post_id", "edit_ids"]).filter(records["is_trusted"])
    for day, first, edits in zip(*_lists(trusted, *trusted.column_names), strict=True):
        ids[day] += [first, *edits]
    hashes = {day: id_hashes(ids[day]).tolist() for day in set(days)}
    return Staged(name, Counter(days), hashes, scored, claim.reused, claim.earlier_chunks)


def attach_chunks(database: Database, chunks: Mapping[int, StoragePath], name: str) -> None:
    """Define `name` over some numbered staged files, with their rows of the days in `seen_days`."""
    folder = database.new_folder()

    def local(number: int) -> Path:
        (folder / f"chunk={number}").mkdir()
        return folder / f"chunk={number}" / "staged.parquet"

    with ThreadPoolExecutor(FILES_FETCHED_AT_ONCE) as pool:
        list(pool.map(lambda number: chunks[number].fetch(local(number)), chunks))
    if not chunks:
        pq.write_table(STAGED.empty_table(), local(0))
    rows = f"""
        select * exclude (chunk), (1::bigint << 56) + (chunk::bigint << 32) + file_row_number as row
        from {parquet_files(folder)} where day in (from seen_days)
    """
    database.define(name, rows)


_as_kept = lru_cache(maxsize=1_000)(as_kept)


def _lists(table: pa.Table, *names: str) -> list[list]:
    return [table[name].to_pylist() for name in names]


def _hashes(
    posts: pa.Table, ids: list[str], texts: list[str], platforms: list[str | None], key: bytes
) -> Iterator[Hashes]:
    """Yield what stands for each post's author. A post that comes from a store brings its own."""
    for post_id, text, platform, stored, author, handle in zip(
        ids, texts, platforms, *_lists(posts, "hashes", "author", "handle"), strict=True
    ):
        if stored:
            yield Hashes(**stored)
            continue
        if handle:
            alias = author_key(handle, platform, key)
        elif not unicodedata.is_normalized("NFC", author):
            alias = key_as_spelled(author, platform, key)
        else:
            alias = None
        yield Hashes(
            author_key(author, platform, key) if author else UNKNOWN_AUTHOR,
            alias,
            author.isdigit() if author else None,
            len(author),
            record_hash(post_id, author, text),
        )


def _originals(
    posts: pa.Table, texts: list[str], unmarked_hashes: list[str], key: bytes
) -> dict[str, list]:
    """Return the columns by which a purge of a post finds its retweets."""
    ids: list[list[str]] = [[]] * len(posts)
    keys: list[str | None] = [None] * len(posts)
    authors = keys.copy()
    rows = pc.indices_nonzero(posts["is_retweet"].combine_chunks())
    retweets = posts.select(["original_ids", "platform", "rounded_id"]).take(rows)
    for row, given, platform, rounded_id in zip(
        rows.to_pylist(), *_lists(retweets, *retweets.column_names), strict=True
    ):
        ids[row] = [own for own in given if is_trusted(own, platform, bool(rounded_id))]
        if ids[row] and not rounded_id:
            continue
        mark = _MARK.match(texts[row])
        if name := mark and _LAST_NAME.search(mark[0]):
            author = author_key(name[1].casefold(), platform, key)
            keys[row] = hidden_author(author, unmarked_hashes[row])
            authors[row] = author if _CUT.search(texts[row][-100:]) else None
    return {"original_ids": ids, "original_key": keys, "original_author": authors}


def _hash_without_mark(text: str, own_hash: str) -> str:
    """Return the hash of the text that follows "RT @name:", or `own_hash` if there is no mark."""
    mark = _MARK.match(text)
    return text_hash(text[mark.end() :]) if mark else own_hash
