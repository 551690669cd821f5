"""Counts how many nights' worth of posts a run has added, so that runs can be compared."""

from collections.abc import Mapping
from datetime import time
from zoneinfo import ZoneInfo

import pyarrow.compute as pc
import pyarrow.parquet as pq

from tdsc.store.commit import draft_path
from tdsc.store.history.run_log import main_days
from tdsc.store.merging.decide_days import DayOutcome
from tdsc.store.paths import day_file
from tdsc.store.reader import Store


def count_nights(store: Store, outcomes: Mapping[str, DayOutcome]) -> int:
    """Return the nights that a run's new posts amount to, after its merge and before its commit.

    A backfill of n whole days is n nights. A collector that does not stop at midnight spreads n
    nights over one day more. Its run completes a day that the store had begun, or starts at a later
    time of day than it ends.
    """
    days = [day for day in main_days(outcomes) if outcomes[day].posts]
    if len(days) < 2:
        return 1
    first, last = days[0], days[-1]
    if outcomes[first].kept or _times_of_day(store, first)[0] > _times_of_day(store, last)[1]:
        return len(days) - 1
    return len(days)


def _times_of_day(store: Store, day: str) -> tuple[time, time]:
    """Return the local times of the first and the last post of a day that the run has drafted."""
    with draft_path(store.folder, store.run, day_file("posts", day)).open() as file:
        posts = pq.ParquetFile(file, pre_buffer=False).read(["created_at"], use_threads=False)
    first, last = pc.min_max(posts["created_at"]).as_py().values()
    zone = ZoneInfo(store.settings.timezone)
    return first.astimezone(zone).time(), last.astimezone(zone).time()
