"""Makes a day's records from its `posts` table, where the records are lost or were never kept."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.identity.identical_rows import with_places
from tdsc.identity.record_columns import RECORDS
from tdsc.readers.rounded_ids import may_be_spreadsheet_rounded
from tdsc.readers.trusted_ids import is_trusted
from tdsc.store.reader import Store
from tdsc.store.tables import SHARED_ID_MARK, as_kept, kept_column

NOT_IN_POSTS = ("alias_key", "author_is_number", "places", "original_key", "original_author")
"""The columns of a record that `posts` cannot give, and that are null in a rebuilt one."""

_SHARED_ID_SUFFIX = f"{SHARED_ID_MARK}[0-9a-f]{{8}}$"


def records_from_posts(store: Store, day: str) -> pa.Table:
    """Rebuild a day's `records` from its `posts` table, where they are lost or were never kept.

    Each post gives one record. The duplicates that had lost to these cannot be recovered.
    """
    posts = store.read_day("posts", day)
    size = len(posts)
    kept = [posts[kept_column(name)].to_pylist() for name in store.settings.keep_columns]
    midnight = datetime.combine(date.fromisoformat(day), time(), ZoneInfo(store.settings.timezone))
    # A post at exactly midnight is taken to have had a date and no time of day.
    is_bare_date = pc.equal(posts["created_at"], midnight.astimezone(UTC))
    offset_minutes = (midnight.replace(tzinfo=UTC) - midnight).total_seconds() // 60
    ids = pc.replace_substring_regex(posts["post_id"], _SHARED_ID_SUFFIX, "").to_pylist()
    columns = {
        **dict(zip(posts.column_names, posts.columns, strict=True)),
        "post_id": ids,
        # Only its file could show whether an id that ends in zeros was rounded.
        "rounded_id": [post_id if may_be_spreadsheet_rounded(post_id) else None for post_id in ids],
        "is_trusted": list(map(is_trusted, ids, posts["platform"].to_pylist())),
        "original_ids": [[]] * size,
        **dict.fromkeys(NOT_IN_POSTS, pa.nulls(size)),
        "utc_offset": pc.if_else(is_bare_date, int(offset_minutes), None),
        "time_precision": pc.if_else(is_bare_date, "day", None),
        "kept": [as_kept(values[row] for values in kept) for row in range(size)],
        "taken_from": ["posts"] * size,
        "stored_id": posts["post_id"],
    }
    return with_places(pa.table(columns, RECORDS), store.read_purges)
