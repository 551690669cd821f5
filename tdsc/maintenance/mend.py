"""`check --mend`: rebuilds a store's derived files, and resets a damaged ledger, run log or audit.

It removes no post, and cannot bring one back.
"""

from contextlib import suppress
from io import BytesIO

import pyarrow as pa

from tdsc.identity.record_columns import RECORDS
from tdsc.maintenance.check import faults_of, is_readable
from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import Commit
from tdsc.store.daily_sentiment import recomputed_sentiment
from tdsc.store.manifest import Day, Digest
from tdsc.store.merging.id_index import index_of
from tdsc.store.migration.view import in_todays_format
from tdsc.store.paths import (
    AUDITS,
    AUTHOR_KEY,
    DRAWS,
    EMPTY_DAY,
    LEDGER,
    MANIFEST,
    PURGED,
    RUNS,
    SETTINGS,
    day_file,
    day_of_file,
    top_folder,
)
from tdsc.store.reader import Damaged, Store, manifest_as_found
from tdsc.store.rebuilt_records import records_from_posts
from tdsc.store.settings import require_settings
from tdsc.store.tables import AUDIT_LABELS, TABLES, as_parquet
from tdsc.store.writer import locked_store

_LOST = Digest(0, "lost")
"""A digest that no file has, so that a file which is listed with it counts as missing."""


def mend_store(folder: StoragePath) -> list[str]:
    """Mend each of a store's faulty files that can be made anew, and return their names."""
    with locked_store(folder) as (run, commit):
        mended = []
        try:
            store = Store.open(folder, run)
        except Damaged:
            store = _with_new_manifest(folder, run, commit)
            mended.append(MANIFEST)
        commit.manifest = store.manifest
        current = in_todays_format(store)
        for fault in faults_of(store):
            with suppress(Damaged):  # a file that it would be made from is damaged too
                if _mend_file(current, fault.file, commit):
                    mended.append(fault.file)
        commit.finish()
        return mended


def _mend_file(store: Store, name: str, commit: Commit) -> bool:
    """Have the commit reset or rebuild a faulty file, and return whether that is possible."""
    if name in (LEDGER, RUNS):
        commit.remove(name)
        return True
    if name in (AUDITS, DRAWS):
        commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
        commit.remove(DRAWS)
        return True
    rows = _rebuilt_rows(store, name) if name in store.manifest.files else None
    if rows is None:
        return False
    commit.write(name, as_parquet(rows))
    return True


def _rebuilt_rows(store: Store, name: str) -> pa.Table | None:
    """Return a file's rows as they follow from the store's other files, or None if they do not."""
    table = top_folder(name)
    day = day_of_file(name, [*store.manifest.days, EMPTY_DAY])
    if day == EMPTY_DAY:
        return store.schemas[table].empty_table()
    if day and table == "target_sentiment":
        return dict(recomputed_sentiment(store, [day]))[day]
    if day and table in ("records", "index"):
        try:
            records = store.read_day("records", day)
        except Damaged:
            has_posts = store.manifest.days[day].posts > 0
            records = records_from_posts(store, day) if has_posts else RECORDS.empty_table()
        return records if table == "records" else index_of(records)
    return None


def _with_new_manifest(folder: StoragePath, run: str, commit: Commit) -> Store:
    """Replace a lost manifest with one that lists the files as they are now, and return the store.

    A file that every store has and this one lacks is listed too, so that a check still reports it.
    So is one that cannot be read.
    """
    found = Store(folder, require_settings(folder), manifest_as_found(folder), run)
    days_with_records = {name.removesuffix(".parquet") for name in (folder / "records").names()}
    days = {*found.manifest.days, *days_with_records}
    expected = [day_file(table, day) for day in days for table in ("records", "index")]
    for name in [*found.manifest.files, *expected, SETTINGS, AUTHOR_KEY, PURGED, AUDITS]:
        commit.manifest.files[name] = _digest_as_found(folder, name)
    for day in days:
        posts = _count_posts(found, day)
        if posts:
            for table in TABLES:
                commit.manifest.files.setdefault(day_file(table, day), _LOST)
        commit.set_day(day, Day(posts, [RULES_VERSION]))
    commit.write(SETTINGS, found.settings.as_json())
    commit.finish()
    return Store(folder, found.settings, commit.manifest, run)


def _digest_as_found(folder: StoragePath, name: str) -> Digest:
    """Return a file's digest, or `_LOST` if it is missing or is Parquet that cannot be read."""
    if not (folder / name).is_file():
        return _LOST
    content = (folder / name).read()
    return Digest.of(content) if is_readable(name, BytesIO(content)) else _LOST


def _count_posts(store: Store, day: str) -> int:
    """Count a day's posts in its records or, if those are damaged, in its `posts` table."""
    try:
        return len(store.read_day("records", day, ["stored_id"])["stored_id"].drop_null())
    except Damaged:
        return len(store.read_day("posts", day, ["post_id"]))
