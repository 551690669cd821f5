"""Loads a store's days into DuckDB, and splits a query's rows back into days."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.database import Database, listed_parquet_files, parquet_files, sql_list
from tdsc.identity.record_columns import RECORDS
from tdsc.store.paths import EMPTY_DAY, day_file
from tdsc.store.reader import FILES_READ_AT_ONCE, Store
from tdsc.store.tables import MENTIONS

MOST_DAYS_IN_FOLDERS = 8
"""A folder for each day lets a query skip days, which pays for a few large ones.

For many days, making and removing their folders can take longer than reading them.
"""

_POST_COLUMNS = [
    "post_id",
    "author_key",
    "copy_hash",
    "is_retweet",
    "created_at",
    "platform",
    "language",
]
_COLUMNS_ATTACHED = {
    "records": RECORDS,
    "mentions": MENTIONS.remove(MENTIONS.get_field_index("created_at")),
    "posts": pa.schema([*map(RECORDS.field, _POST_COLUMNS), ("text", pa.string())]),
}


def attach_days(
    database: Database, store: Store, table: str, days: Iterable[str], name: str
) -> Path:
    """Make some days of a store's table available to queries as `name`, with a `day` column.

    The days' files are verified and copied to a local folder, which is returned. Days that the
    store lacks are left out. Records also have their `position` in the file. The posts' `text` is
    null unless the store keeps it.
    """
    stored = store.manifest.days
    with_file = [day for day in days if day in stored and (stored[day].posts or table == "records")]
    in_order = sorted(with_file) or [EMPTY_DAY]
    folder = database.new_folder()
    if len(in_order) <= MOST_DAYS_IN_FOLDERS:
        copies = [folder / f"date={day}" / "copy.parquet" for day in in_order]
        day_column, source = "date", parquet_files(folder)
        for copy in copies:
            copy.parent.mkdir()
    else:
        copies = [folder / f"{day}.parquet" for day in in_order]
        day_column, source = (
            f"{sql_list(in_order)}[file_index::int + 1]",
            listed_parquet_files(copies),
        )
    if with_file:
        _copy_days(store, table, in_order, copies)
    else:  # DuckDB learns the columns from a file with no rows
        pq.write_table(_COLUMNS_ATTACHED[table].empty_table(), copies[0])
    columns = [f'"{column}"' for column in _COLUMNS_ATTACHED[table].names]
    if table == "posts" and not store.settings.keep_text:
        columns[-1] = "null::varchar as text"
    if table == "records":
        columns.append("file_row_number as position")
    database.define(name, f"select {day_column} as day, {', '.join(columns)} from {source}")
    return folder


def _copy_days(store: Store, table: str, days: list[str], copies: list[Path]) -> None:
    """Copy the file that a table has for each of these days to its path among `copies`."""

    def fetch(day: str, copy: Path) -> None:
        with copy.open("wb") as file:
            store.copy(day_file(table, day), file)

    with ThreadPoolExecutor(FILES_READ_AT_ONCE) as pool:
        list(pool.map(fetch, days, copies))


def split_by_day(batches: Iterable[pa.Table]) -> Iterator[tuple[str, pa.Table]]:
    """Split batches that are sorted by `day`, and yield each day with its rows without that column.

    A day that spans several batches is yielded once for each.
    """
    for batch in batches:
        rows = batch.drop_columns("day")
        start = 0
        for counted in pc.value_counts(batch["day"]).to_pylist():
            day, count = counted["values"], counted["counts"]
            yield day, rows.slice(start, count)
            start += count
