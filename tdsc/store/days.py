"""Reads a store's days into DuckDB, and groups days into the work of one task."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.database import Database, parquet_files
from tdsc.identity.record_columns import RECORDS
from tdsc.store.layout import EMPTY_DAY, Store, day_file
from tdsc.store.tables import MENTIONS

POSTS_IN_A_TASK = 100_000
POSTS_OF_A_LARGE_DAY = 500_000
DAYS_IN_A_TASK = 64
FILES_READ_AT_ONCE = 4

_POSTS = pa.schema(
    map(
        RECORDS.field,
        ["post_id", "author_key", "copy_hash", "is_retweet", "created_at", "platform"],
    )
)
_READ = {
    "records": RECORDS,
    "mentions": MENTIONS.remove(MENTIONS.get_field_index("created_at")),
    "posts": _POSTS.append(pa.field("text", pa.string())),
}


def attach_days(
    database: Database, store: Store, table: str, days: Iterable[str], name: str
) -> Path:
    """Define `name` over verified copies of some days, with a `day` column. Gives their folder.

    Records also have their `position` in the file. The posts' `text` is null unless it is kept.
    """
    folder, schema = database.new_folder(), _READ[table]
    stored = store.manifest.days
    days = [x for x in days if x in stored and (stored[x].posts or table == "records")]

    def fetch(day: str) -> None:
        (copy := folder / f"date={day}" / "copy.parquet").parent.mkdir()
        if not days:
            pq.write_table(schema.empty_table(), copy)
        else:
            with copy.open("wb") as file:
                store.copy(day_file(table, day), file)

    with ThreadPoolExecutor(FILES_READ_AT_ONCE) as pool:
        list(pool.map(fetch, days or [EMPTY_DAY]))
    columns = [f'"{column}"' for column in schema.names]
    if table == "posts" and not store.settings.keep_text:
        columns[-1] = "null::varchar as text"
    if table == "records":
        columns.append("file_row_number as position")
    database.define(name, f"select date as day, {', '.join(columns)} from {parquet_files(folder)}")
    return folder


def group_days(
    posts: Mapping[str, int], most_posts: int = POSTS_IN_A_TASK, most_days: int = DAYS_IN_A_TASK
) -> list[list[str]]:
    """Days that follow one another share a task, as their posts tend to share staged files."""
    groups: list[list[str]] = []
    size = 0
    for day in sorted(posts):
        size += posts[day]
        if groups and len(groups[-1]) < most_days and size <= most_posts:
            groups[-1].append(day)
        else:
            groups.append([day])
            size = posts[day]
    return groups


def group_stored_days(store: Store, days: Iterable[str]) -> list[list[str]]:
    return group_days({day: store.manifest.days[day].posts for day in days})


def by_day(batches: Iterable[pa.Table]) -> Iterator[tuple[str, pa.Table]]:
    """Cuts rows that are sorted by `day` where it changes, and drops that column."""
    for batch in batches:
        start, rows = 0, batch.drop_columns("day")
        for day, count in (x.values() for x in pc.value_counts(batch["day"]).to_pylist()):
            yield day, rows.slice(start, count)
            start += count
