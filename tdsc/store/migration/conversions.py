"""Converts the posts, records and purges of formats 1 to 4 to today's columns."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.arrow_masks import is_among
from tdsc.identity.fingerprints import label_as_author
from tdsc.identity.identical_rows import with_places
from tdsc.identity.purge_list import Purges
from tdsc.identity.record_columns import RECORDS, UNKNOWN_AUTHOR, copy_hash
from tdsc.readers.platforms.registry import platform_named
from tdsc.readers.trusted_ids import is_trusted
from tdsc.store.paths import PURGED, day_file
from tdsc.store.reader import Damaged, Store
from tdsc.store.rebuilt_records import NOT_IN_POSTS
from tdsc.store.tables import kept_column

_COPY_PREFIX = "text-"
"""Format 4 had this and a `copy_hash` in `retweet_of`, where a retweet had no original's id."""


def migrated_purges(store: Store) -> Purges:
    """Return the purge list of a store of format 1 to 4, with today's columns."""
    has_list = PURGED in store.manifest.files or not store.predates_manifest
    rows = store.read_table(PURGED).to_pylist() if has_list else []
    # Format 4 banned every text under a purged row's number and time, by a row with no text.
    fingerprints = [_migrated_fingerprint(row) for row in rows if row.get("text_hash")]
    met = {row["post_id"] for row in fingerprints}
    bans = [
        # A listed id that left no fingerprint stays banned even as a label: nothing else finds it.
        row | {"is_trusted": bool(row.get("platform")) or row["post_id"] in met}
        for row in rows
        if not row.get("created_at")
    ]
    return Purges.of_rows([*bans, *fingerprints])


def copy_migrated_records(store: Store, day: str, copy: BinaryIO) -> None:
    """Write a day's records of format 4 to `copy`, with today's columns.

    They are converted a batch at a time, as a day may be large.
    """
    with TemporaryFile() as stored, pq.ParquetWriter(copy, RECORDS) as writer:
        store.copy(day_file("records", day), stored)
        file = pq.ParquetFile(stored, pre_buffer=False)

        def batches() -> Iterator[pa.Table]:
            return map(pa.table, file.iter_batches(use_threads=False))

        # A first pass finds the few texts whose records must be seen together.
        text_hashes = {text for batch in batches() for text in _anonymous_texts(batch)}
        texts = pa.array(text_hashes, pa.string())
        together = [RECORDS.empty_table()]
        for records in map(_with_todays_columns, batches()):
            needs_places = is_among(records["text_hash"], texts)
            together.append(records.filter(needs_places))
            writer.write_table(records.filter(~needs_places))
        writer.write_table(with_places(pa.concat_tables(together), partial(migrated_purges, store)))


def migrated_posts(store: Store, day: str) -> pa.Table:
    """Return a day's `posts` of format 1 to 4, with today's columns."""
    posts = store.read_day("posts", day)
    columns = dict(zip(posts.column_names, posts.columns, strict=True))
    if store.predates_manifest:
        columns |= _columns_new_in_format_4(posts, store.settings.keep_columns)
        known_copies = {}
    else:
        known_copies = _copy_hashes_by_id(store, day)
    ids, text_hashes = posts["post_id"].to_pylist(), posts["text_hash"].to_pylist()
    columns["copy_hash"] = [
        known_copies.get(post_id) or copy_hash(text_hash)
        for post_id, text_hash in zip(ids, text_hashes, strict=True)
    ]
    return pa.table(columns, store.schemas["posts"])


def _columns_new_in_format_4(posts: pa.Table, keep_columns: list[str]) -> dict[str, Any]:
    """Return the columns to add to `posts` of format 1 to 3, made from what those formats have.

    Platform and language come from the user's kept columns of those names, if there are any. A kept
    column whose name `posts` now uses itself gets the prefix `kept_`.
    """
    kept = {name.casefold(): posts[name].to_pylist() for name in keep_columns}
    no_values = [None] * len(posts)
    platforms = pa.array(map(platform_named, kept.get("platform", no_values)), pa.string())
    tags = pc.utf8_lower(pa.array(kept.get("language", no_values), pa.string()))
    columns = {
        **{kept_column(name): posts[name] for name in keep_columns},
        "platform": pc.if_else(pc.starts_with(posts["post_id"], "at://"), "bluesky", platforms),
        "language": pc.if_else(pc.match_substring_regex(tags, "^[a-z]{2}$"), tags, None),
    }
    # Format 1 saw no edits, and did not note the length of an author's name.
    if "edit_ids" not in posts.column_names:
        columns["edit_ids"] = [[]] * len(posts)
    if "author_length" not in posts.column_names:
        has_no_author = pc.equal(posts["author_key"], UNKNOWN_AUTHOR)
        columns["author_length"] = pc.if_else(has_no_author, 0, None)
    return columns


def _copy_hashes_by_id(store: Store, day: str) -> dict[str, str]:
    """Return, by post id, the hash that each of a day's posts shares with copies of its text.

    Format 4 has this `copy_hash` only in its records. Damaged records give none, so that `tdsc
    check --mend` can still make them from the posts.
    """
    try:
        records = _with_todays_columns(store.read_day("records", day))
    except Damaged:
        return {}
    return dict(
        zip(records["stored_id"].to_pylist(), records["copy_hash"].to_pylist(), strict=True)
    )


def _with_todays_columns(records: pa.Table) -> pa.Table:
    """Return records of format 4 with today's columns.

    A day that was mended has those already, whatever its store's format.
    """
    if "is_trusted" in records.column_names:
        return records
    names = ["post_id", "platform", "id_is_rounded", "lost_id", "retweet_of", "text_hash"]
    rows = records.select(names).to_pylist()
    size = len(records)
    columns = {
        **dict(zip(records.column_names, records.columns, strict=True)),
        "copy_hash": list(map(_copy_hash, rows)),
        "is_trusted": list(map(_is_trusted, rows)),
        "rounded_id": list(map(_rounded_id, rows)),
        "original_ids": list(map(_original_ids, rows)),
        **dict.fromkeys(NOT_IN_POSTS, pa.nulls(size)),
        "taken_from": ["records"] * size,
    }
    return pa.table(columns, RECORDS)


def _anonymous_texts(records: pa.Table) -> list[str]:
    """Return the text hashes of those format 4 records that have no author and no trusted id."""
    with_no_author = _with_todays_columns(records.filter(pc.field("author_key") == UNKNOWN_AUTHOR))
    return with_no_author.filter(~pc.field("is_trusted"))["text_hash"].to_pylist()


def _migrated_fingerprint(row: dict[str, Any]) -> dict[str, Any]:
    """Convert a format 4 purge list's row for a removed post to today's columns.

    That format did not number the rows with the same text and time. So a post with no author and no
    trusted id is told from such rows only by its untrusted id.
    """
    row |= {"is_trusted": _is_trusted(row), "rounded_id": _rounded_id(row)}
    if row["author_key"] == UNKNOWN_AUTHOR and not row["is_trusted"]:
        row["author_key"] = label_as_author(row["post_id"], row["time_precision"], UNKNOWN_AUTHOR)
    return row


def _is_trusted(row: dict[str, Any]) -> bool:
    """Return whether the id of a format 4 record or purged post counts as a real post id today."""
    return is_trusted(row["post_id"], row["platform"], row["id_is_rounded"])


def _rounded_id(row: dict[str, Any]) -> str | None:
    """Return a format 4 row's id as it was written, if it may have lost digits."""
    return row["post_id"] if row["id_is_rounded"] else row["lost_id"]


def _copy_hash(row: dict[str, Any]) -> str:
    """Return the hash that a format 4 record shares with copies and retweets of its text.

    Its text is taken to have no "RT @name:", unless `retweet_of` has the hash of what follows that.
    """
    original = row["retweet_of"] or ""
    if original.startswith(_COPY_PREFIX):
        return original.removeprefix(_COPY_PREFIX)
    return copy_hash(row["text_hash"])


def _original_ids(row: dict[str, Any]) -> list[str]:
    """Return a list with the trusted id of the post that a format 4 record retweets, if any."""
    original = row["retweet_of"]
    if not original or original.startswith(_COPY_PREFIX):
        return []
    return [original] if is_trusted(original, row["platform"], row["id_is_rounded"]) else []
