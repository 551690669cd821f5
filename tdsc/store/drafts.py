"""The second step of a merge: writes the files of the days that change, for the commit.

A table has one file a day, so the work of a large day is split by table.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.database import Database, open_database, read_sql
from tdsc.identity.record_columns import RECORDS
from tdsc.records import short_hash
from tdsc.storage import StoragePath
from tdsc.store.daily_sentiment import target_sentiment
from tdsc.store.days import attach_days, by_day
from tdsc.store.id_index import INDEX, distinct, index_of
from tdsc.store.layout import Store, day_file
from tdsc.store.manifest import Digest
from tdsc.store.merge import DayGroup, attach_batch, load_verdicts
from tdsc.store.tables import MENTIONS, POSTS, SHARED_ID_MARK

DRAFTED_TABLES = ("target_sentiment", "mentions", "records", "posts")
"""The slowest first. `index` is written with `records`."""


class Drafting(NamedTuple):
    """One task. The batch's related days are those from which posts have moved to its own."""

    batch: DayGroup
    tables: tuple[str, ...]
    verdicts: set[StoragePath]
    days_with_posts: list[str]


def draft_days(store: Store, task: Drafting) -> dict[str, Digest]:
    """A day with no posts has none of the three tables. A second call drafts the same."""
    with open_database(is_small=not task.batch.is_large) as database:
        _attach_winners(database, store, task)
        drafts: dict[str, Digest] = {}
        for table in task.tables:
            if table == "records":
                drafts |= _draft_records(database, store)
                continue
            parts = by_day(_rows_of(database, store, table))
            drafts |= _draft(database, store, table, store.schemas[table], parts)
            empty = store.schemas[table].empty_table()
            lacking = [day for day in task.days_with_posts if day_file(table, day) not in drafts]
            drafts |= _draft(database, store, table, empty.schema, ((x, empty) for x in lacking))
        return drafts


def qualified_ids(records: pa.Table) -> list[str]:
    """Return the id of each record as it is written where different posts of a day share it.

    Two posts with no author may agree in all else, and then a column `repeat` numbers them.
    """
    rows = records.select(["post_id", "platform", "record_hash", "created_at"]).to_pylist()
    repeats = records["repeat"].to_pylist() if "repeat" in records.column_names else [0] * len(rows)
    ids = []
    for row, repeat in zip(rows, repeats, strict=True):
        parts = [*row.values(), repeat] if repeat else row.values()
        ids.append(row["post_id"] + SHARED_ID_MARK + short_hash(str([*map(str, parts)]))[:8])
    return ids


def _attach_winners(database: Database, store: Store, task: Drafting) -> None:
    days = [*task.batch.days, *task.batch.related_days]
    has_mentions = not {"mentions", "target_sentiment"}.isdisjoint(task.tables)
    attach_batch(database, store, task.batch, days_of_mentions=days * has_mentions)
    if "posts" in task.tables and store.settings.keep_text:
        attach_days(database, store, "posts", days, name="stored_posts")
    load_verdicts(database, task.verdicts)
    database.define("timed", read_sql("store/sql/timed.sql"))
    database.run(read_sql("store/sql/winners.sql"))
    for shared in database.batches("""
        select row, post_id, platform, record_hash, created_at, row_number() over (
            partition by post_id, platform, record_hash, created_at order by places nulls first
        ) - 1 as repeat
        from timed
        semi join (select day, post_id from timed group by all having count(*) > 1)
        using (day, post_id)
    """):
        database.insert("qualified", pa.table({"row": shared["row"], "id": qualified_ids(shared)}))
    database.define("mentions", read_sql("store/sql/mentions.sql"))


def _rows_of(database: Database, store: Store, table: str) -> Iterable[pa.Table]:
    """The table's columns in their order, and `day`."""
    if table == "target_sentiment":
        return [target_sentiment(database, store.correction)]
    if table == "mentions":
        order = 'day, created_at, post_id, start, "end"'
        return database.batches(f"select day, {_listed(MENTIONS)} from mentions order by {order}")
    kept = range(len(store.settings.keep_columns))
    columns = "".join(f", nullif(kept ->> {index}, '') as kept_{index}" for index in kept)
    source = "posts"
    if store.settings.keep_text:
        columns += ", coalesce(new_text, stored_text)"
        source = """
            posts left join (select row, text as new_text from staged) using (row)
            left join (
                select day as first_day, post_id as earlier_id, text as stored_text
                from stored_posts
            ) using (first_day, earlier_id)
        """
    return database.batches(
        f"select day, {_listed(POSTS)}{columns} from {source} order by day, created_at, post_id"
    )


def _draft_records(database: Database, store: Store) -> dict[str, Digest]:
    hashes: dict[str, list[np.ndarray]] = {}

    def records() -> Iterator[tuple[str, pa.Table]]:
        columns = f"day, {_listed(RECORDS)}"
        both = f"select {columns} from winners union all select {columns} from losers"
        order = "day, created_at, stored_id, record_hash"
        for day, rows in by_day(database.batches(f"from ({both}) order by {order}")):
            hashes.setdefault(day, []).append(index_of(rows)["hash"].to_numpy())
            yield day, rows

    drafts = _draft(database, store, "records", RECORDS, records())
    indexes = ((day, pa.table([distinct(own)], schema=INDEX)) for day, own in hashes.items())
    return drafts | _draft(database, store, "index", INDEX, indexes)


def _draft(
    database: Database,
    store: Store,
    table: str,
    schema: pa.Schema,
    parts: Iterable[tuple[str, pa.Table]],
) -> dict[str, Digest]:
    local, drafts = database.new_folder() / "draft.parquet", {}
    for day, own in groupby(parts, key=itemgetter(0)):
        with pq.ParquetWriter(local, schema, compression="zstd") as writer:
            for _, rows in own:
                writer.write_table(rows.rename_columns(schema.names).cast(schema))
        drafts[day_file(table, day)] = store.draft(day_file(table, day), local)
    return drafts


def _listed(schema: pa.Schema) -> str:
    return ", ".join(f'"{name}"' for name in schema.names)
