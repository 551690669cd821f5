"""Reads one day of a store as rows like the staged ones, and drafts a day's files from such."""

import json
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.platforms import platform_named
from tdsc.records import short_hash
from tdsc.store.aggregate import target_sentiment
from tdsc.store.index import index_of
from tdsc.store.layout import Store, day_file
from tdsc.store.manifest import Digest
from tdsc.store.purges import copy_of
from tdsc.store.staging import DATED_RECORDS, MENTION_FIELDS, STAGED, as_kept
from tdsc.store.tables import MENTIONS, POSTS, RECORDS, UNKNOWN_AUTHOR, kept_column

SHARED_ID_MARK = "~"

_ORDER = [("created_at", "ascending"), ("stored_id", "ascending")]


def read_records(store: Store, day: str) -> pa.Table:
    """As `DATED_RECORDS`."""
    if day not in store.manifest.days:
        return DATED_RECORDS.empty_table()
    records = records_of_posts(store, day) if store.is_old else store.read_day("records", day)
    return records.append_column("day", pa.repeat(day, len(records)))


def with_texts(store: Store, day: str, records: pa.Table) -> pa.Table:
    """Adds `text` to some of a day's winning records."""
    posts = store.read_day("posts", day, ["post_id", *["text"] * store.settings.keep_text])
    places = pc.index_in(records["stored_id"], posts["post_id"])
    texts = posts["text"] if store.settings.keep_text else pa.nulls(len(posts), pa.string())
    return records.append_column("text", texts.take(places))


def as_staged(store: Store, day: str, records: pa.Table) -> pa.Table:
    """Some of a day's winning records, with their texts and mentions."""
    if not len(records):
        return STAGED.empty_table()
    mentions = store.read_day("mentions", day)
    owners = pc.index_in(mentions["post_id"], records["stored_id"])
    mentions = mentions.append_column("owner", owners).filter(owners.is_valid()).sort_by("owner")
    bounds = mentions["owner"].to_numpy().searchsorted(np.arange(len(records) + 1))
    columns = [mentions[field.name].combine_chunks() for field in MENTION_FIELDS]
    nested = pa.ListArray.from_arrays(
        bounds, pa.StructArray.from_arrays(columns, fields=MENTION_FIELDS)
    )
    rows = with_texts(store, day, records).append_column("mentions", nested)
    return rows.append_column("file", pa.nulls(len(rows))).select(STAGED.names).cast(STAGED)


def draft_day(store: Store, day: str, winners: pa.Table, losers: pa.Table) -> dict[str, Digest]:
    """`winners` are staged rows, and `losers` are records. A day with no rows gets no files."""
    winners = _with(winners, "stored_id", _distinct_ids(winners)).sort_by(_ORDER)
    losers = _with(losers, "stored_id", pa.nulls(len(losers), pa.string()))
    records = pa.concat_tables([rows.select(RECORDS.names) for rows in (winners, losers)])
    tables = {"records": records, "index": index_of(records)} if len(records) else {}
    if len(winners):
        posts, mentions = _posts(store, winners), _mentions(winners)
        daily = target_sentiment(posts, mentions, store.correction)
        tables |= {"posts": posts, "mentions": mentions, "target_sentiment": daily}
    return {(file := day_file(name, day)): store.draft(file, x) for name, x in tables.items()}


def qualified_ids(records: pa.Table) -> list[str]:
    """The id of each, as it is written where different posts share it."""
    rows = records.select(["post_id", "platform", "record_hash", "created_at"]).to_pylist()
    return [
        row["post_id"] + SHARED_ID_MARK + short_hash(str([*map(str, row.values())]))[:8]
        for row in rows
    ]


def records_of_posts(store: Store, day: str) -> pa.Table:
    """A day's records as far as `posts` shows them, which is all that an older format has."""
    posts = store.read_day("posts", day)
    size, own = len(posts), dict(zip(posts.column_names, posts.columns, strict=True))
    names = store.settings.keep_columns
    kept = {x.casefold(): own[x if store.is_old else kept_column(x)].to_pylist() for x in names}
    midnight = datetime.combine(date.fromisoformat(day), time(), ZoneInfo(store.settings.timezone))
    is_date = pc.equal(posts["created_at"], midnight.astimezone(UTC))
    offset = (midnight.replace(tzinfo=UTC) - midnight).total_seconds() // 60
    is_unknown = pc.equal(posts["author_key"], UNKNOWN_AUTHOR)
    if store.is_old:
        named = pa.array(map(platform_named, kept.get("platform", [None] * size)), pa.string())
        own["platform"] = pc.if_else(pc.starts_with(posts["post_id"], "at://"), "bluesky", named)
        tags = pc.utf8_lower(pa.array(kept.get("language", [None] * size), pa.string()))
        own["language"] = pc.if_else(pc.match_substring_regex(tags, "^[a-z]{2}$"), tags, None)
    texts = zip(posts["is_retweet"].to_pylist(), posts["text_hash"].to_pylist(), strict=True)
    columns = {
        "edit_ids": [[]] * size,  # format 1 saw no edits, and did not note an author's length
        "author_length": pc.if_else(is_unknown, 0, None),
        **own,
        "retweet_of": [copy_of(text) if is_retweet else None for is_retweet, text in texts],
        "id_is_rounded": [False] * size,
        **dict.fromkeys(["lost_id", "words"], pa.nulls(size)),
        "utc_offset": pc.if_else(is_date, int(offset), None),
        "time_precision": pc.if_else(is_date, "day", None),
        "kept": [as_kept(values[row] for values in kept.values()) for row in range(size)],
        "stored_id": posts["post_id"],
    }
    if not store.is_old:
        mark = f"{SHARED_ID_MARK}[0-9a-f]{{8}}$"
        columns["post_id"] = pc.replace_substring_regex(posts["post_id"], mark, "")
    return pa.table(columns, RECORDS)


def _distinct_ids(winners: pa.Table) -> pa.Array:
    """`posts` and `mentions` join on the id, so it is a post's own within its day."""
    ids = winners["post_id"].combine_chunks()
    counts = pc.value_counts(ids)
    is_shared = pc.is_in(ids, counts.field("values").filter(pc.greater(counts.field("counts"), 1)))
    qualified = pa.array(qualified_ids(winners.filter(is_shared)), pa.string())
    return pc.replace_with_mask(ids, is_shared, qualified)


def _posts(store: Store, winners: pa.Table) -> pa.Table:
    columns = {name: winners[name] for name in (*POSTS.names, "text")}
    columns["post_id"] = winners["stored_id"]
    kept = winners["kept"].combine_chunks().dictionary_encode()
    lists = list(map(json.loads, kept.dictionary.to_pylist()))
    for place, name in enumerate(store.settings.keep_columns):
        values = pa.array([own[place] or None for own in lists], pa.string())
        columns[kept_column(name)] = values.take(kept.indices)
    return pa.table(columns, store.schemas["posts"])


def _mentions(winners: pa.Table) -> pa.Table:
    nested = winners["mentions"].combine_chunks()
    owners = winners.select(["stored_id", "created_at"]).take(nested.value_parent_indices())
    return pa.Table.from_arrays([*owners.columns, *nested.flatten().flatten()], schema=MENTIONS)


def _with(table: pa.Table, name: str, column: pa.Array) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, column)
