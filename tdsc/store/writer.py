"""Opens a store for writing: locks it, mends it after a crash, and creates or upgrades it."""

import errno
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.storage import StoragePath
from tdsc.store.commit import RECORD, WORK, Commit
from tdsc.store.layout import (
    AUDITS,
    EMPTY_DAY,
    KEY,
    PURGED,
    WATCHLIST,
    Damaged,
    Store,
    as_parquet,
    day_file,
    model_copy,
)
from tdsc.store.migration.upgrade import upgrade
from tdsc.store.migration.view import needs_migration
from tdsc.store.settings import SETTINGS, Settings, read_settings, require_same, require_settings
from tdsc.store.tables import AUDIT_LABELS

KEY_BYTES = 32


class Writer(NamedTuple):
    store: Store
    commit: Commit


@contextmanager
def open_for_writing(folder: StoragePath) -> Iterator[Writer]:
    """Be the only writer of a store that exists."""
    with locked_store(folder) as (run, commit):
        writer = _opened(folder, run, commit)
        writer.store.require_whole()
        writer.store.read(SETTINGS)
        yield writer


@contextmanager
def open_or_create_store(
    folder: StoragePath,
    settings: Settings,
    models: Mapping[str, StoragePath],
    watchlist: Watchlist | None,
    key: bytes | None = None,
) -> Iterator[Writer]:
    """The first run fixes the settings and the author key, and copies the models and watchlist."""
    read_settings(folder)  # refuses a folder of other things before a lock is left in it
    with _locked(folder, keep_chunks=True) as (run, commit):
        if recorded := read_settings(folder):
            require_same(folder, recorded, settings)
            _require_key(folder)
            store = _opened(folder, run, commit).store
            store.read(SETTINGS)
            settings = store.settings.completed_by(settings)
        else:
            store = Store(folder, settings, commit.manifest, run)
            commit.write(KEY, key or secrets.token_bytes(KEY_BYTES), private=True)
            commit.write(PURGED, as_parquet(Purges().table))
            commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
            write_empty_day(Writer(store, commit))
        for name, model in models.items():
            if not model_copy(folder, name).names():
                _copy(model, f"models/{name}", commit)
        if watchlist and not (folder / WATCHLIST).is_file():
            commit.write(WATCHLIST, watchlist.as_yaml().encode())
        if not recorded or settings != store.settings:
            commit.write(SETTINGS, settings.as_json())
        commit.finish()
        store = replace(store, settings=settings)
        store.require_whole()
        store.read(KEY)
        yield Writer(store, commit)


@contextmanager
def open_for_a_note(folder: StoragePath) -> Iterator[Writer]:
    """Commit a small change after a failure, and leave the failed run's work for the next one."""
    require_settings(folder)  # before a lock is left in the folder
    with folder.locked() as check_lock:
        store = Store.open(folder, uuid4().hex)
        if store.predates_manifest or (folder / RECORD).is_file():
            raise InputError(f"{folder}: the next run must first upgrade it or finish a commit.")
        commit = Commit(folder, store.run, check_lock)
        commit.manifest = store.manifest
        yield Writer(store, commit)
        commit.finish()
        (folder / WORK / store.run).remove()


def write_empty_day(writer: Writer) -> None:
    for table, schema in writer.store.schemas.items():
        writer.commit.write(day_file(table, EMPTY_DAY), as_parquet(schema.empty_table()))


@contextmanager
def locked_store(folder: StoragePath) -> Iterator[tuple[str, Commit]]:
    """Lock a store that exists, and finish its last commit. Gives the run's name and commit."""
    if not (folder / RECORD).is_file():
        require_settings(folder)
    with _locked(folder) as run_and_commit:
        yield run_and_commit


@contextmanager
def _locked(folder: StoragePath, keep_chunks: bool = False) -> Iterator[tuple[str, Commit]]:
    """With `keep_chunks`, scored chunks stay until a run has succeeded, or the disk is full."""
    with folder.locked() as check_lock:
        run = uuid4().hex
        commit = Commit(folder, run, check_lock)
        commit.recover()
        commit.discard_work(keep_chunks)
        try:
            yield run, commit
        except BaseException as error:
            with suppress(OSError, InputError):  # the next run tidies up as well
                if not (folder / RECORD).is_file():
                    commit.discard_work(keep_chunks and getattr(error, "errno", 0) != errno.ENOSPC)
            raise
        commit.discard_work()  # it may hold purged posts, so a failure here is the run's


def _opened(folder: StoragePath, run: str, commit: Commit) -> Writer:
    store = Store.open(folder, run)
    if needs_migration(store):
        return Writer(upgrade(store, commit), commit)
    commit.manifest = store.manifest
    return Writer(store, commit)


def _require_key(folder: StoragePath) -> None:
    """Without it an author would count twice. An older format has no manifest to say so."""
    if not (folder / KEY).is_file() or len((folder / KEY).read()) != KEY_BYTES:
        raise Damaged(folder / KEY)


def _copy(model: StoragePath, name: str, commit: Commit) -> None:
    for file in model.files():
        commit.write(name + str(file.path).removeprefix(str(model)), file.path.read())
