"""Verifies every file of a store, recomputes each day's table, and names the remedies."""

from collections.abc import Iterator
from contextlib import suppress
from tempfile import TemporaryFile
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.database import open_database
from tdsc.storage import StoragePath
from tdsc.store.commit import RECORD
from tdsc.store.daily_sentiment import attach_posts_and_mentions, recomputed
from tdsc.store.days import group_stored_days
from tdsc.store.layout import (
    AUDITS,
    DRAWS,
    EMPTY_DAY,
    KEY,
    PURGED,
    WATCHLIST,
    Damaged,
    Store,
    day_file,
)
from tdsc.store.ledger import LEDGER
from tdsc.store.manifest import MANIFEST
from tdsc.store.migration.view import in_todays_format
from tdsc.store.run_log import RUNS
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
    KEY: f"{_RESTORE}, or {_RESCORE}",
    MANIFEST: f"{_RESTORE}, or {_MEND} to list the files as they are now",
    PURGED: f"{_RESTORE}. With none, score the inputs into a new store, and purge that again",
}
_TOLERANCE = 1e-6


class Fault(NamedTuple):
    """`file` is relative to the store."""

    file: str
    cause: str
    remedy: str


class Checked(NamedTuple):
    files: int
    days: int
    faults: list[Fault]


def check_store(folder: StoragePath) -> Checked:
    """It writes nothing, but to finish a commit that was cut off."""
    if (folder / RECORD).is_file():
        with locked_store(folder):
            pass
    try:
        store = Store.open(folder)
    except Damaged:
        return Checked(0, 0, [_fault(MANIFEST, "missing or damaged")])
    return Checked(len(store.manifest.files), len(store.days()), faults_of(store))


def faults_of(store: Store) -> list[Fault]:
    strays = [
        Fault(name, cause, "Move it out of the store")
        for name, cause in store.faults()
        if name not in store.manifest.files
    ]
    causes = {}
    for name in store.manifest.files:
        try:
            _verify(store, name)
        except Damaged:
            causes[name] = "damaged" if (store.folder / name).is_file() else "missing"
    whole = [x for x in store.days() if causes.keys().isdisjoint(day_file(y, x) for y in TABLES)]
    with suppress(Damaged):  # the model's rates, which are named already
        for days in group_stored_days(store, whole):
            causes |= dict(_disagreements(in_todays_format(store), days))
    return [*(_fault(name, cause) for name, cause in causes.items()), *strays]


def _fault(name: str, cause: str) -> Fault:
    kind = "target_sentiment" if EMPTY_DAY in name else name.partition("/")[0]
    return Fault(name, cause, _REMEDIES.get(kind, _RESTORE))


def _verify(store: Store, name: str) -> None:
    with TemporaryFile() as copy:
        store.copy(name, copy)
        if name.endswith(".parquet"):  # an older format has no hash for it
            try:
                for _ in pq.ParquetFile(copy, pre_buffer=False).iter_batches(use_threads=False):
                    pass
            except (OSError, pa.ArrowException):
                raise Damaged(store.folder / name) from None


def _disagreements(store: Store, days: list[str]) -> Iterator[tuple[str, str]]:
    with open_database() as database:
        attach_posts_and_mentions(database, store, days)
        causes = dict(
            database.rows("""
                select day, 'it lacks posts that have mentions'
                from mentions anti join posts using (day, post_id)
                union select day, 'it has an id twice'
                from posts group by day, post_id having count(*) > 1
            """)
        )
    yield from ((day_file("posts", day), cause) for day, cause in causes.items())
    for day, daily in recomputed(store, [day for day in days if day not in causes]):
        if not _are_alike(daily, store.read_day("target_sentiment", day)):
            yield day_file("target_sentiment", day), "it does not follow from posts and mentions"


def _are_alike(one: pa.Table, other: pa.Table) -> bool:
    if one.schema != other.schema or len(one) != len(other):
        return False
    return all(
        np.allclose(a.to_numpy(), b.to_numpy(), rtol=0, atol=_TOLERANCE, equal_nan=True)
        if pa.types.is_floating(a.type)
        else a.equals(b)
        for a, b in zip(one.columns, other.columns, strict=True)
    )
