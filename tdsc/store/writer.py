"""Opens a store for writing: locks it, mends it after a crash, and creates or upgrades it."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple
from uuid import uuid4

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.places import Place
from tdsc.store.commit import RECORD, WORK, Commit
from tdsc.store.layout import EMPTY_DAY, KEY, WATCHLIST, Store, as_parquet, day_file, model_copy
from tdsc.store.migration import migrate
from tdsc.store.settings import SETTINGS, Settings, read_settings, require_same, require_settings
from tdsc.store.tables import FORMAT_VERSION

KEY_BYTES = 32


class Writer(NamedTuple):
    store: Store
    commit: Commit


@contextmanager
def open_store(folder: Place) -> Iterator[Writer]:
    """Be the only writer of a store that exists."""
    if not (folder / RECORD).is_file():
        require_settings(folder)
    with _locked(folder) as (run, commit):
        yield _upgraded(Store(folder, require_settings(folder), run), commit)


@contextmanager
def open_or_create_store(
    folder: Place, settings: Settings, models: Mapping[str, Place], watchlist: Watchlist | None
) -> Iterator[Writer]:
    """The first run fixes the settings, and leaves a copy of each model and of the watchlist."""
    read_settings(folder)  # refuses a folder of other things before a lock is left in it
    with _locked(folder) as (run, commit):
        if recorded := read_settings(folder):
            require_same(folder, recorded, settings)
        writer = Writer(Store(folder, recorded or settings, run), commit)
        for name, model in models.items():
            if not model_copy(folder, name).names():
                _copy(model, f"models/{name}", commit)
        if watchlist and not (folder / WATCHLIST).is_file():
            commit.write(WATCHLIST, watchlist.as_yaml().encode())
        if not recorded:
            commit.write(KEY, secrets.token_bytes(KEY_BYTES), private=True)
            write_empty_day(writer)
            commit.write(SETTINGS, settings.as_json())
        commit.finish()
        if not (folder / KEY).is_file() or len((folder / KEY).read()) != KEY_BYTES:
            raise InputError(
                f"{folder / KEY}: missing or damaged, and without it an author would count twice. "
                "Restore it, or build a new store with `tdsc rescore`."
            )
        yield _upgraded(*writer)


def write_empty_day(writer: Writer) -> None:
    for table, schema in writer.store.schemas.items():
        writer.commit.write(day_file(table, EMPTY_DAY), as_parquet(schema.empty_table()))


@contextmanager
def _locked(folder: Place) -> Iterator[tuple[str, Commit]]:
    with folder.locked() as check_lock:
        run = uuid4().hex
        commit = Commit(folder, run, check_lock)
        commit.recover()
        try:
            yield run, commit
        finally:
            with suppress(OSError, InputError):  # the next run tidies up as well
                check_lock()
                if not (folder / RECORD).is_file():
                    (folder / WORK).remove()


def _upgraded(store: Store, commit: Commit) -> Writer:
    if store.settings.format_version < FORMAT_VERSION:
        store = migrate(store, commit)
    return Writer(store, commit)


def _copy(model: Place, name: str, commit: Commit) -> None:
    for file in model.files():
        commit.write(name + str(file.place).removeprefix(str(model)), file.place.read())
