"""Opens a store for writing: locks it, mends it after a crash, and creates or upgrades it."""

import errno
import logging
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.records import RULES_VERSION
from tdsc.storage import StoragePath
from tdsc.store.commit import Commit, has_unfinished_commit
from tdsc.store.fixed_settings import starts_anew
from tdsc.store.history.run_log import Run, read_runs, write_runs
from tdsc.store.migration.upgrade import upgrade
from tdsc.store.migration.view import needs_migration
from tdsc.store.paths import (
    AUDITS,
    AUTHOR_KEY,
    EMPTY_DAY,
    LEDGER,
    PURGED,
    SET_ASIDE,
    SETTINGS,
    WATCHLIST,
    WORK,
    day_file,
    stored_model_folder,
)
from tdsc.store.reader import Damaged, Store
from tdsc.store.settings import (
    Settings,
    differing_settings,
    read_settings,
    require_same,
    require_settings,
)
from tdsc.store.tables import AUDIT_LABELS, as_parquet

AUTHOR_KEY_BYTES = 32


class Writer(NamedTuple):
    """A store that this process has locked, and the commit that gathers its changes to it."""

    store: Store
    commit: Commit


@contextmanager
def open_for_writing(folder: StoragePath) -> Iterator[Writer]:
    """Lock a store that exists and yield its writer. Upgrade an old one; refuse a damaged one."""
    with locked_store(folder) as (run, commit):
        store = _open_and_upgrade(folder, run, commit)
        store.require_whole()
        store.read(SETTINGS)  # which verifies them
        yield Writer(store, commit)


@contextmanager
def open_or_create_store(
    folder: StoragePath,
    settings: Settings,
    models: Mapping[str, StoragePath],
    watchlist: Watchlist | None,
    key: bytes | None = None,
) -> Iterator[Writer]:
    """Lock a store for a run that scores, create it if there is none, and yield its writer.

    The first run fixes the author key, which is random unless `key` is given. Once the store has
    held a post, a run with other settings is refused. Until then, they replace the store's. The
    models and the watchlist are copied into a store that lacks them.
    """
    read_settings(folder)  # refuses a folder of other things before a lock is left in it
    with _locked(folder, keep_chunks=True) as (run, commit):
        recorded = read_settings(folder)
        if recorded and starts_anew(Store.open(folder, run), settings):
            store = _open_and_upgrade(folder, run, commit)
            _replace_settings(Writer(replace(store, settings=settings), commit), models, watchlist)
            _warn_of_new_settings(recorded, settings)
            recorded = settings
        if recorded:
            require_same(folder, recorded, settings)
            _require_author_key(folder)
            store = _open_and_upgrade(folder, run, commit)
            store.read(SETTINGS)  # which verifies them
            settings = store.settings.completed_by(settings)
        else:
            store = Store(folder, settings, commit.manifest, run)
            _write_new_store(Writer(store, commit), key)
        for name, model in models.items():
            if not stored_model_folder(folder, name).names():
                _copy_model(model, f"models/{name}", commit)
        if watchlist and not (folder / WATCHLIST).is_file():
            commit.write(WATCHLIST, watchlist.as_yaml().encode())
        if not recorded or settings != store.settings:
            commit.write(SETTINGS, settings.as_json())
        commit.finish()
        store = replace(store, settings=settings)
        store.require_whole()
        store.read(AUTHOR_KEY)  # which verifies it
        yield Writer(store, commit)


def record_failure(folder: StoragePath, error: str) -> None:
    """Add a run that ended with this error to a store's log, in a commit of its own.

    The failed run's work is left for the next one.
    """
    require_settings(folder)  # before a lock is left in the folder
    with folder.locked() as check_lock:
        store = Store.open(folder, uuid4().hex)
        if store.predates_manifest or has_unfinished_commit(folder):
            raise InputError(
                f"{folder}: this store has an older format, or a run was cut off while it saved "
                "its results. Run `tdsc score` on it again, which puts that right."
            )
        commit = Commit(folder, store.run, check_lock)
        commit.manifest = store.manifest
        failure = Run(status="failed", error=error, rules=RULES_VERSION)
        write_runs(commit, [*read_runs(store), failure])
        commit.finish()
        (folder / WORK / store.run).remove()


def write_empty_day(writer: Writer) -> None:
    """Add a placeholder day with no rows to each table, so that an empty store has columns."""
    for table, schema in writer.store.schemas.items():
        writer.commit.write(day_file(table, EMPTY_DAY), as_parquet(schema.empty_table()))


@contextmanager
def locked_store(folder: StoragePath) -> Iterator[tuple[str, Commit]]:
    """Lock a store that exists, finish any interrupted commit, and yield a new run's id and commit.

    The store is not opened, so it may be damaged.
    """
    if not has_unfinished_commit(folder):
        require_settings(folder)
    with _locked(folder) as run_and_commit:
        yield run_and_commit


@contextmanager
def _locked(folder: StoragePath, keep_chunks: bool = False) -> Iterator[tuple[str, Commit]]:
    """Lock a folder, tidy up after earlier runs, and yield a new run's name and commit.

    The run's uncommitted files are removed at the end. With `keep_chunks`, scored chunks stay until
    a run has succeeded, or the disk is full.
    """
    with folder.locked() as check_lock:
        run = uuid4().hex
        commit = Commit(folder, run, check_lock)
        commit.recover()
        commit.discard_work(keep_chunks)
        try:
            yield run, commit
        except BaseException as error:
            is_disk_full = getattr(error, "errno", 0) == errno.ENOSPC
            with suppress(OSError, InputError):  # the next run tidies up as well
                if not has_unfinished_commit(folder):
                    commit.discard_work(keep_chunks and not is_disk_full)
            raise
        commit.discard_work()  # it may hold purged posts, so a failure here is the run's


def _open_and_upgrade(folder: StoragePath, run: str, commit: Commit) -> Store:
    """Open a locked store, upgrade it if its format is older, and give `commit` its manifest."""
    store = Store.open(folder, run)
    if needs_migration(store):
        return upgrade(store, commit)
    commit.manifest = store.manifest
    return store


def _write_new_store(writer: Writer, key: bytes | None) -> None:
    """Add a new store's first files to the commit: an author key, and empty lists and tables."""
    writer.commit.write(AUTHOR_KEY, key or secrets.token_bytes(AUTHOR_KEY_BYTES), private=True)
    writer.commit.write(PURGED, as_parquet(Purges().table))
    writer.commit.write(AUDITS, as_parquet(AUDIT_LABELS.empty_table()))
    write_empty_day(writer)


def _replace_settings(
    writer: Writer, models: Mapping[str, StoragePath], watchlist: Watchlist | None
) -> None:
    """Give a store that never held a post the writer's settings, and drop what the old ones made.

    Its author key, its purges and its log of runs stay.
    """
    store, commit = writer
    commit.discard_work()  # first, so that no crash leaves the old scores to be reused
    stale = {name for name in store.manifest.files if name.startswith("models/")}
    stale |= {LEDGER, SET_ASIDE, WATCHLIST}
    for name, model in models.items():
        stale -= _copy_model(model, f"models/{name}", commit)
    if watchlist:
        commit.write(WATCHLIST, watchlist.as_yaml().encode())
        stale.remove(WATCHLIST)
    for name in sorted(stale):
        commit.remove(name)
    write_empty_day(writer)
    commit.write(SETTINGS, store.settings.as_json())
    commit.finish()


def _warn_of_new_settings(earlier: Settings, settings: Settings) -> None:
    """Name the settings that have changed, as the user may have left out an option by mistake."""
    keys = differing_settings(earlier, settings)
    logging.getLogger(__name__).warning(
        "This store has no posts yet, so it takes this run's settings. These have changed: %s.",
        ", ".join(dict.fromkeys(key.removesuffix("_fingerprint") for key in keys)),
    )


def _require_author_key(folder: StoragePath) -> None:
    """Raise `Damaged` if the author key is missing or has the wrong length.

    Without it an author would count twice, and an older format has no manifest to show the loss.
    """
    file = folder / AUTHOR_KEY
    if not file.is_file() or len(file.read()) != AUTHOR_KEY_BYTES:
        raise Damaged(file)


def _copy_model(model: StoragePath, destination: str, commit: Commit) -> set[str]:
    """Add a model's files to the commit, under the folder `destination`, and return their names."""
    files = {destination + str(x.path).removeprefix(str(model)): x.path for x in model.files()}
    for name, file in files.items():
        commit.write(name, file.read())
    return set(files)
