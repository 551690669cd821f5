"""Copies a store's days for DuckDB a batch at a time, so that the copies do not fill the disk."""

import shutil
from collections.abc import Collection, Iterator

from tdsc.database import Database
from tdsc.store.day_tasks import group_days
from tdsc.store.days_in_duckdb import attach_days
from tdsc.store.reader import Store

POSTS_COPIED_AT_ONCE = 2_000_000


def attach_in_batches(
    database: Database, store: Store, days: Collection[str], *tables: str
) -> Iterator[bool]:
    """Let DuckDB query these days of a store's tables, one batch of days at a time.

    Each table is called `stored_TABLE` there. Yield once for each batch, with whether it is the
    first. A batch's temporary copies are deleted before the next is made.
    """
    posts_by_day = {day: store.manifest.days[day].posts for day in days}
    batches = group_days(posts_by_day, POSTS_COPIED_AT_ONCE, most_days=len(days))
    for number, batch in enumerate(batches):
        copies = [
            attach_days(database, store, table, batch, name=f"stored_{table}") for table in tables
        ]
        yield number == 0
        for folder in copies:
            shutil.rmtree(folder)
