"""Writes the new files of the days that a merge changes, as drafts for the run's commit.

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
from tdsc.store.days_in_duckdb import attach_days, split_by_day
from tdsc.store.manifest import Digest
from tdsc.store.merging.day_group import DayGroup, attach_group
from tdsc.store.merging.decide_days import load_verdicts
from tdsc.store.merging.id_index import INDEX, distinct_hashes, index_of
from tdsc.store.paths import day_file
from tdsc.store.reader import Store
from tdsc.store.tables import MENTIONS, POSTS, SHARED_ID_MARK

DRAFTED_TABLES = ("target_sentiment", "mentions", "records", "posts")
"""The slowest first. `index` is written with `records`."""


class DraftTask(NamedTuple):
    """One task of writing new files for the days that a merge changes.

    It writes these `tables` for the group's days. The files of `verdicts` say what was decided
    about each record. The group's related days are those from which posts have moved to its own.
    """

    group: DayGroup
    tables: tuple[str, ...]
    verdicts: set[StoragePath]
    days_with_posts: list[str]


def draft_days(store: Store, task: DraftTask) -> dict[str, Digest]:
    """Write the new files of a task's days and tables to the run's folder, ready for the commit.

    Return the size and hash of each by its name. A day with no posts gets no `posts`, `mentions` or
    `target_sentiment`. A second call writes the same.
    """
    with open_database(is_small=not task.group.is_large) as database:
        _attach_winners(database, store, task)
        drafts: dict[str, Digest] = {}
        for table in task.tables:
            if table == "records":
                drafts |= _draft_records_and_index(database, store)
            else:
                drafts |= _draft_table(database, store, table, task.days_with_posts)
        return drafts


def qualified_ids(records: pa.Table) -> list[str]:
    """Return each record's id with the suffix that it gets where posts of a day share the id.

    Two posts with no author may agree in all else, and then a column `repeat` numbers them.
    """
    rows = records.select(["post_id", "platform", "record_hash", "created_at"]).to_pylist()
    repeats = records["repeat"].to_pylist() if "repeat" in records.column_names else [0] * len(rows)
    ids = []
    for row, repeat in zip(rows, repeats, strict=True):
        parts = [str(value) for value in row.values()]
        if repeat:
            parts.append(str(repeat))
        suffix = short_hash(str(parts))[:8]
        ids.append(row["post_id"] + SHARED_ID_MARK + suffix)
    return ids


def _attach_winners(database: Database, store: Store, task: DraftTask) -> None:
    """Make views of a task's days as they will be after the merge, to write their files from.

    `winners` has the record that stands for each post, and `losers` its duplicates. `posts` and
    `mentions` have the rows of those tables.
    """
    days = task.group.all_days
    needs_mentions = "mentions" in task.tables or "target_sentiment" in task.tables
    attach_group(database, store, task.group, days_of_mentions=days if needs_mentions else [])
    if "posts" in task.tables and store.settings.keep_text:
        attach_days(database, store, "posts", days, name="stored_posts")
    load_verdicts(database, task.verdicts)
    database.define("timed", read_sql("store/sql/timed.sql"))
    database.run(read_sql("store/sql/winners.sql"))
    _qualify_shared_ids(database)
    database.define("mentions", read_sql("store/sql/mentions.sql"))


def _qualify_shared_ids(database: Database) -> None:
    """Fill the table `qualified` with a suffixed id for each post that shares its id on its day."""
    for shared in database.batches("""
        select row, post_id, platform, record_hash, created_at, row_number() over (
            partition by post_id, platform, record_hash, created_at order by places nulls first
        ) - 1 as repeat
        from timed
        semi join (select day, post_id from timed group by all having count(*) > 1)
        using (day, post_id)
    """):
        database.insert("qualified", pa.table({"row": shared["row"], "id": qualified_ids(shared)}))


def _draft_table(
    database: Database, store: Store, table: str, days_with_posts: list[str]
) -> dict[str, Digest]:
    """Write each day's new file of `posts`, `mentions` or `target_sentiment`, for the commit.

    Return the size and hash of each by its name. A day that has posts gets a file even with no
    rows.
    """
    schema = store.schemas[table]
    parts = split_by_day(_rows_of_table(database, store, table))
    drafts = _write_drafts(database, store, table, schema, parts)
    without_rows = [day for day in days_with_posts if day_file(table, day) not in drafts]
    empty_parts = [(day, schema.empty_table()) for day in without_rows]
    return drafts | _write_drafts(database, store, table, schema, empty_parts)


def _rows_of_table(database: Database, store: Store, table: str) -> Iterable[pa.Table]:
    """Return the new rows of one of `TABLES` in batches, with a column `day` and sorted by it."""
    if table == "target_sentiment":
        return [target_sentiment(database, store.correction)]
    if table == "mentions":
        columns = _column_list(MENTIONS)
        order = 'day, created_at, post_id, start, "end"'
        return database.batches(f"select day, {columns} from mentions order by {order}")
    return database.batches(_posts_query(store))


def _posts_query(store: Store) -> str:
    """Return the query for the new rows of `posts`, with the columns and text that are kept."""
    columns = _column_list(POSTS)
    for index in range(len(store.settings.keep_columns)):
        columns += f", nullif(kept ->> {index}, '') as kept_{index}"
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
    return f"select day, {columns} from {source} order by day, created_at, post_id"


def _draft_records_and_index(database: Database, store: Store) -> dict[str, Digest]:
    """Write each day's new `records`, with posts and duplicates alike, and its index of ids.

    Return the size and hash of each file by its name, for the commit.
    """
    hashes: dict[str, list[np.ndarray]] = {}

    def records_noting_hashes() -> Iterator[tuple[str, pa.Table]]:
        """Yield each day's records in batches, and collect the hashes for its index meanwhile."""
        columns = f"day, {_column_list(RECORDS)}"
        both = f"select {columns} from winners union all select {columns} from losers"
        order = "day, created_at, stored_id, record_hash"
        for day, rows in split_by_day(database.batches(f"from ({both}) order by {order}")):
            hashes.setdefault(day, []).append(index_of(rows)["hash"].to_numpy())
            yield day, rows

    drafts = _write_drafts(database, store, "records", RECORDS, records_noting_hashes())
    indexes = (
        (day, pa.table([distinct_hashes(parts)], schema=INDEX)) for day, parts in hashes.items()
    )
    return drafts | _write_drafts(database, store, "index", INDEX, indexes)


def _write_drafts(
    database: Database,
    store: Store,
    table: str,
    schema: pa.Schema,
    parts: Iterable[tuple[str, pa.Table]],
) -> dict[str, Digest]:
    """Write a table's new file for each day among `parts`, to the run's folder for the commit.

    Return the size and hash of each by its name. A part is a day and some of its rows, with the
    columns in the order of `schema`. The parts of one day must follow one another.
    """
    local = database.new_folder() / "draft.parquet"
    drafts = {}
    for day, parts_of_day in groupby(parts, key=itemgetter(0)):
        with pq.ParquetWriter(local, schema, compression="zstd") as writer:
            for _, rows in parts_of_day:
                writer.write_table(rows.rename_columns(schema.names).cast(schema))
        name = day_file(table, day)
        drafts[name] = store.draft(name, local)
    return drafts


def _column_list(schema: pa.Schema) -> str:
    """Return a schema's column names for a `select`, quoted and separated by commas."""
    return ", ".join(f'"{name}"' for name in schema.names)
