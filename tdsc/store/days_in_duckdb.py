"""Loads a store's days into DuckDB, and splits a query's rows back into days."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.database import Database, parquet_files
from tdsc.identity.record_columns import RECORDS
from tdsc.store.paths import EMPTY_DAY, day_file
from tdsc.store.reader import Store
from tdsc.store.tables import MENTIONS

FILES_READ_AT_ONCE = 4

_POST_COLUMNS = ["post_id", "author_key", "copy_hash", "is_retweet", "created_at", "platform"]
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
    folder = database.new_folder()
    _copy_days(store, table, days, folder)
    columns = [f'"{column}"' for column in _COLUMNS_ATTACHED[table].names]
    if table == "posts" and not store.settings.keep_text:
        columns[-1] = "null::varchar as text"
    if table == "records":
        columns.append("file_row_number as position")
    database.define(name, f"select date as day, {', '.join(columns)} from {parquet_files(folder)}")
    return folder


def _copy_days(store: Store, table: str, days: Iterable[str], folder: Path) -> None:
    """Copy the files that a table has for these days to `folder`, each in a folder for its date.

    If it has none, write one file with no rows, from which DuckDB learns the columns.
    """

    def new_copy(day: str) -> Path:
        """Create the day's folder, and return the path for its file there."""
        (folder / f"date={day}").mkdir()
        return folder / f"date={day}" / "copy.parquet"

    def fetch(day: str) -> None:
        with new_copy(day).open("wb") as file:
            store.copy(day_file(table, day), file)

    stored = store.manifest.days
    with_file = [day for day in days if day in stored and (stored[day].posts or table == "records")]
    if not with_file:
        pq.write_table(_COLUMNS_ATTACHED[table].empty_table(), new_copy(EMPTY_DAY))
    with ThreadPoolExecutor(FILES_READ_AT_ONCE) as pool:
        list(pool.map(fetch, with_file))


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
