"""Verifies every file of a store, recomputes each day's table, and says how to mend a fault."""

from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.database import open_database
from tdsc.storage import StoragePath
from tdsc.store.commit import has_unfinished_commit
from tdsc.store.daily_sentiment import attach_posts_and_mentions, recomputed_sentiment
from tdsc.store.day_tasks import group_stored_days
from tdsc.store.migration.view import in_todays_format, needs_migration
from tdsc.store.paths import (
    AUDITS,
    AUTHOR_KEY,
    DRAWS,
    EMPTY_DAY,
    LEDGER,
    MANIFEST,
    PURGED,
    RUNS,
    WATCHLIST,
    day_file,
    top_folder,
)
from tdsc.store.reader import Damaged, Store
from tdsc.store.tables import TABLES
from tdsc.store.writer import locked_store

_RESTORE = "Restore it from a copy"
_RESCORE = "build a new store with `tdsc rescore`"
_MEND = "run `tdsc check STORE --mend`"
_REMEDIES = {
    "posts": f"{_RESTORE}, or {_RESCORE}",
    "mentions": f"{_RESTORE}, or {_RESCORE}",
    "target_sentiment": f"To compute it again, {_MEND}",
    "index": f"To compute it again, {_MEND}",
    "records": f"{_RESTORE}, or {_MEND} to make it from the day's posts",
    "models": f"{_RESTORE}, or remove that model's folder and score with the same model",
    WATCHLIST: f"{_RESTORE}, or remove it and score with the same --targets",
    LEDGER: f"{_RESTORE}, or {_MEND}, after which the next run reads its inputs again",
    RUNS: f"{_RESTORE}, or {_MEND} to start the history of runs anew",
    **dict.fromkeys([AUDITS, DRAWS], f"{_RESTORE}, or {_MEND}, which drops all audit labels"),
    AUTHOR_KEY: f"{_RESTORE}, or {_RESCORE}",
    MANIFEST: f"{_RESTORE}, or {_MEND} to list the files as they are now",
    PURGED: (
        f"{_RESTORE}. If you have none, score the inputs into a new store, "
        "and purge the same posts from that"
    ),
}

_TOLERANCE = 1e-6
"""How far a stored figure may lie from the one that is worked out again."""


class Fault(NamedTuple):
    """What is wrong with a `file`, which is named relative to the store, and what to do."""

    file: str
    cause: str
    remedy: str


class Checked(NamedTuple):
    """How many files and days a check has looked at, and the faults that it found."""

    files: int
    days: int
    faults: list[Fault]


def check_store(folder: StoragePath) -> Checked:
    """Check every file and day of a store, and return the faults.

    It writes nothing, except to finish a commit that was cut off.
    """
    if has_unfinished_commit(folder):
        with locked_store(folder):
            pass  # taking the lock finishes the commit
    try:
        store = Store.open(folder)
    except Damaged:
        return Checked(0, 0, [_with_remedy(MANIFEST, "missing or damaged")])
    return Checked(len(store.manifest.files), len(store.days()), faults_of(store))


def faults_of(store: Store) -> list[Fault]:
    """Return a fault for each of a store's files that is missing, damaged or inconsistent.

    A Parquet file that lies inside a table, but that the store did not write, is a fault too.
    """
    strays = [
        Fault(name, cause, "Move it out of the store")
        for name, cause in store.faults()
        if name not in store.manifest.files
    ]
    causes = {}
    for name in store.manifest.files:
        try:
            _verify_file(store, name)
        except Damaged:
            causes[name] = "damaged" if (store.folder / name).is_file() else "missing"
    whole_days = [
        day for day in store.days() if all(day_file(table, day) not in causes for table in TABLES)
    ]
    # Recomputing reads the model's metrics too. If those are damaged, `causes` has them already.
    with suppress(Damaged):
        for days in group_stored_days(store, whole_days):
            causes |= dict(_disagreements(in_todays_format(store), days))
    return [*(_with_remedy(name, cause) for name, cause in causes.items()), *strays]


def _with_remedy(name: str, cause: str) -> Fault:
    """Return the fault of a file, with the remedy for that kind of file."""
    # The files of the empty day can all be made again, as `target_sentiment` can.
    kind = "target_sentiment" if EMPTY_DAY in name else top_folder(name)
    return Fault(name, cause, _REMEDIES.get(kind, _RESTORE))


def _verify_file(store: Store, name: str) -> None:
    """Raise `Damaged` if a file differs from the manifest, or is Parquet that cannot be read.

    Only an older format's file has to be read for that, as it may have no hash, or one that was
    taken after the damage.
    """
    with TemporaryFile() as copy:
        store.copy(name, copy)
        if needs_migration(store) and not is_readable(name, copy):
            raise Damaged(store.folder / name)


def is_readable(name: str, file: BinaryIO) -> bool:
    """Return whether all rows of a Parquet file can be read. Any other kind of file passes."""
    try:
        if name.endswith(".parquet"):
            for _ in pq.ParquetFile(file, pre_buffer=False).iter_batches(use_threads=False):
                pass
    except (OSError, pa.ArrowException):
        return False
    return True


def _disagreements(store: Store, days: list[str]) -> Iterator[tuple[str, str]]:
    """Check that each day's posts, mentions and `target_sentiment` agree with one another.

    Yield the name of each file that does not, and what is wrong with it.
    """
    with open_database() as database:
        attach_posts_and_mentions(database, store, days)
        causes = dict(
            database.rows("""
                select day, 'it lacks some posts whose mentions are stored'
                from mentions anti join posts using (day, post_id)
                union select day, 'two of its posts have the same id'
                from posts group by day, post_id having count(*) > 1
            """)
        )
    yield from ((day_file("posts", day), cause) for day, cause in causes.items())
    for day, expected in recomputed_sentiment(store, [day for day in days if day not in causes]):
        if not _tables_agree(expected, store.read_day("target_sentiment", day)):
            cause = "its figures are not those that the day's posts and mentions give"
            yield day_file("target_sentiment", day), cause


def _tables_agree(one: pa.Table, other: pa.Table) -> bool:
    """Return whether two tables have the same columns and rows, with floats within `_TOLERANCE`."""
    if one.schema != other.schema or len(one) != len(other):
        return False
    return all(map(_columns_agree, one.columns, other.columns))


def _columns_agree(one: pa.ChunkedArray, other: pa.ChunkedArray) -> bool:
    """Return whether two columns of one type and length are equal, floats within `_TOLERANCE`."""
    if not pa.types.is_floating(one.type):
        return one.equals(other)
    return np.allclose(one.to_numpy(), other.to_numpy(), rtol=0, atol=_TOLERANCE, equal_nan=True)
