"""`check --mend`: rebuilds a store's derived files, and resets a damaged ledger, run log or audit.

It removes no post, and cannot bring one back.
"""

import pyarrow as pa

from tdsc.identity.record_columns import RECORDS
from tdsc.maintenance.check import faults_of
from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import Commit
from tdsc.store.daily_sentiment import recomputed
from tdsc.store.id_index import index_of
from tdsc.store.layout import (
    AUDITS,
    DRAWS,
    EMPTY_DAY,
    KEY,
    PURGED,
    Damaged,
    Store,
    as_parquet,
    day_file,
    manifest_as_found,
)
from tdsc.store.ledger import LEDGER
from tdsc.store.manifest import MANIFEST, Day, Digest
from tdsc.store.migration.view import in_todays_format
from tdsc.store.records_from_posts import records_from_posts
from tdsc.store.run_log import RUNS
from tdsc.store.settings import SETTINGS, require_settings
from tdsc.store.tables import AUDIT_LABELS, TABLES
from tdsc.store.writer import locked_store

_LOST = Digest(0, "lost")


def mend_store(folder: StoragePath) -> list[str]:
    """Gives the files that it has mended."""
    with locked_store(folder) as (run, commit):
        return _mend(folder, run, commit)


def _mend(folder: StoragePath, run: str, commit: Commit) -> list[str]:
    try:
        store, mended = Store.open(folder, run), []
    except Damaged:
        store, mended = _with_new_manifest(folder, run, commit), [MANIFEST]
    commit.manifest = store.manifest
    current = in_todays_format(store)
    for name, _, _ in faults_of(store):
        try:
            if name in (LEDGER, RUNS):
                commit.remove(name)
            elif name in (AUDITS, DRAWS):
                commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
                commit.remove(DRAWS)
            elif name in store.manifest.files and (table := _derived(current, name)) is not None:
                commit.write(name, as_parquet(table))
            else:
                continue
        except Damaged:
            continue
        mended.append(name)
    commit.finish()
    return mended


def _derived(store: Store, name: str) -> pa.Table | None:
    table = name.partition("/")[0]
    day = next((x for x in (*store.manifest.days, EMPTY_DAY) if name == day_file(table, x)), None)
    if day == EMPTY_DAY:
        return store.schemas[table].empty_table()
    if day and table == "target_sentiment":
        return dict(recomputed(store, [day]))[day]
    if day and table in ("records", "index"):
        try:
            records = store.read_day("records", day)
        except Damaged:
            has_posts = store.manifest.days[day].posts
            records = records_from_posts(store, day) if has_posts else RECORDS.empty_table()
        return records if table == "records" else index_of(records)
    return None


def _with_new_manifest(folder: StoragePath, run: str, commit: Commit) -> Store:
    """A file that every store has and this one lacks stays listed, and so stays missed."""
    found = Store(folder, require_settings(folder), manifest_as_found(folder), run)
    days = {
        *found.manifest.days,
        *(x.removesuffix(".parquet") for x in (folder / "records").names()),
    }
    expected = [day_file(table, day) for day in days for table in ("records", "index")]
    for name in [*found.manifest.files, *expected, SETTINGS, KEY, PURGED, AUDITS]:
        file = folder / name
        commit.manifest.files[name] = Digest.of(file.read()) if file.is_file() else _LOST
    for day in days:
        try:
            posts = found.read_day("records", day, ["stored_id"])["stored_id"].drop_null()
        except Damaged:
            posts = found.read_day("posts", day, ["post_id"])
        for table in TABLES if len(posts) else ():
            commit.manifest.files.setdefault(day_file(table, day), _LOST)
        commit.set_day(day, Day(len(posts), [RULES_VERSION]))
    commit.write(SETTINGS, found.settings.as_json())
    commit.finish()
    return Store(folder, found.settings, commit.manifest, run)
