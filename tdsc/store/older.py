"""Makes today's records and purges from those of an older format, or from a day's `posts`."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.ids import has_15_digits
from tdsc.platforms import is_trusted, platform_named
from tdsc.store.layout import PURGED, Store, day_file
from tdsc.store.places import with_places
from tdsc.store.purges import Purges, copy_hash, is_among, label_as_author
from tdsc.store.tables import RECORDS, SHARED_ID_MARK, UNKNOWN_AUTHOR, as_kept, kept_column

_COPY_PREFIX = "text-"
"""Format 4 had this and a `copy_hash` in `retweet_of`, where a retweet had no original's id."""

_NOT_NOTED = ("alias_key", "author_is_number", "places", "original_key", "original_author")


def read_purges(store: Store) -> Purges:
    """Return the purge list of a store of any format."""
    if not store.is_old:
        return Purges(store.read_table(PURGED))
    has_list = PURGED in store.manifest.files or not store.predates_manifest
    rows = store.read_table(PURGED).to_pylist() if has_list else []
    # Format 4 banned every text under a purged row's number and time, by a row with no text.
    fingerprints = [_fingerprint(row) for row in rows if row.get("text_hash")]
    met = {row["post_id"] for row in fingerprints}
    bans = [
        # A listed id that left no fingerprint stays banned even as a label: nothing else finds it.
        row | {"is_trusted": bool(row.get("platform")) or row["post_id"] in met}
        for row in rows
        if not row.get("created_at")
    ]
    return Purges.of_rows([*bans, *fingerprints])


def copy_records_of_format_4(store: Store, day: str, copy: Path) -> None:
    """Copy a day's records with today's columns, a batch at a time, as a day may be large."""
    with TemporaryFile() as stored, pq.ParquetWriter(copy, RECORDS) as writer:
        store.copy(day_file("records", day), stored)
        file = pq.ParquetFile(stored, pre_buffer=False)

        def batches() -> Iterator[pa.Table]:
            return map(pa.table, file.iter_batches(use_threads=False))

        # A first pass finds the few texts whose records must be seen together.
        texts = pa.array({x for batch in batches() for x in _anonymous_texts(batch)}, pa.string())
        together = [RECORDS.empty_table()]
        for records in map(with_todays_columns, batches()):
            needs_places = is_among(records["text_hash"], texts)
            together.append(records.filter(needs_places))
            writer.write_table(records.filter(~needs_places))
        writer.write_table(with_places(pa.concat_tables(together), partial(read_purges, store)))


def records_of_posts(store: Store, day: str) -> pa.Table:
    """Return a day's records as far as `posts` shows them. Formats 1 to 3 have no more."""
    posts = store.read_day("posts", day)
    size, own = len(posts), dict(zip(posts.column_names, posts.columns, strict=True))
    kept = {
        name.casefold(): own[name if store.predates_manifest else kept_column(name)].to_pylist()
        for name in store.settings.keep_columns
    }
    midnight = datetime.combine(date.fromisoformat(day), time(), ZoneInfo(store.settings.timezone))
    is_date = pc.equal(posts["created_at"], midnight.astimezone(UTC))
    offset = (midnight.replace(tzinfo=UTC) - midnight).total_seconds() // 60
    is_unknown = pc.equal(posts["author_key"], UNKNOWN_AUTHOR)
    if store.predates_manifest:
        named = pa.array(map(platform_named, kept.get("platform", [None] * size)), pa.string())
        own["platform"] = pc.if_else(pc.starts_with(posts["post_id"], "at://"), "bluesky", named)
        tags = pc.utf8_lower(pa.array(kept.get("language", [None] * size), pa.string()))
        own["language"] = pc.if_else(pc.match_substring_regex(tags, "^[a-z]{2}$"), tags, None)
    else:
        mark = f"{SHARED_ID_MARK}[0-9a-f]{{8}}$"
        own["post_id"] = pc.replace_substring_regex(posts["post_id"], mark, "")
    if store.is_old:
        own["copy_hash"] = list(map(copy_hash, posts["text_hash"].to_pylist()))
    ids = own["post_id"].to_pylist()
    columns = {
        "edit_ids": [[]] * size,  # format 1 saw no edits, and did not note an author's length
        "author_length": pc.if_else(is_unknown, 0, None),
        **own,
        # Only its file could show whether an id that ends in zeros was rounded.
        "rounded_id": [post_id if has_15_digits(post_id) else None for post_id in ids],
        "is_trusted": list(map(is_trusted, ids, own["platform"].to_pylist())),
        "original_ids": [[]] * size,
        **dict.fromkeys(_NOT_NOTED, pa.nulls(size)),
        "utc_offset": pc.if_else(is_date, int(offset), None),
        "time_precision": pc.if_else(is_date, "day", None),
        "kept": [as_kept(values[row] for values in kept.values()) for row in range(size)],
        "taken_from": ["posts"] * size,
        "stored_id": posts["post_id"],
    }
    return with_places(pa.table(columns, RECORDS), partial(read_purges, store))


def with_todays_columns(records: pa.Table) -> pa.Table:
    """Convert records of format 4. A day that was mended has today's columns in any format."""
    if "is_trusted" in records.column_names:
        return records
    names = ["post_id", "platform", "id_is_rounded", "lost_id", "retweet_of", "text_hash"]
    rows, size = records.select(names).to_pylist(), len(records)
    columns = {
        **dict(zip(records.column_names, records.columns, strict=True)),
        "copy_hash": list(map(_copy_hash, rows)),
        "is_trusted": list(map(_is_trusted, rows)),
        "rounded_id": list(map(_rounded_id, rows)),
        "original_ids": list(map(_original_ids, rows)),
        **dict.fromkeys(_NOT_NOTED, pa.nulls(size)),
        "taken_from": ["records"] * size,
    }
    return pa.table(columns, RECORDS)


def _anonymous_texts(records: pa.Table) -> list[str]:
    with_no_author = with_todays_columns(records.filter(pc.field("author_key") == UNKNOWN_AUTHOR))
    return with_no_author.filter(~pc.field("is_trusted"))["text_hash"].to_pylist()


def _fingerprint(row: dict[str, Any]) -> dict[str, Any]:
    """Convert one of format 4. With no author and no `places`, only its label tells it apart."""
    row |= {"is_trusted": _is_trusted(row), "rounded_id": _rounded_id(row)}
    if row["author_key"] == UNKNOWN_AUTHOR and not row["is_trusted"]:
        row["author_key"] = label_as_author(row["post_id"], row["time_precision"], UNKNOWN_AUTHOR)
    return row


def _is_trusted(row: dict[str, Any]) -> bool:
    return is_trusted(row["post_id"], row["platform"], row["id_is_rounded"])


def _rounded_id(row: dict[str, Any]) -> str | None:
    return row["post_id"] if row["id_is_rounded"] else row["lost_id"]


def _copy_hash(row: dict[str, Any]) -> str:
    """Take a text to have no "RT @name:", unless `retweet_of` has the hash of what follows it."""
    original = row["retweet_of"] or ""
    if original.startswith(_COPY_PREFIX):
        return original.removeprefix(_COPY_PREFIX)
    return copy_hash(row["text_hash"])


def _original_ids(row: dict[str, Any]) -> list[str]:
    original = row["retweet_of"] or _COPY_PREFIX
    if original.startswith(_COPY_PREFIX):
        return []
    return [original] if is_trusted(original, row["platform"], row["id_is_rounded"]) else []
