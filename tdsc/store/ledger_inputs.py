"""The input files of a store, to read texts from where it keeps none."""

from contextlib import suppress
from dataclasses import replace
from zoneinfo import ZoneInfo

from tdsc.readers.columns import ReadOptions
from tdsc.readers.sources import GONE_OR_CLOSED, Source
from tdsc.storage import File, storage_path
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger, LedgerEntry


def inputs_of(store: Store) -> tuple[list[Source], list[str]]:
    """Those that are still there, and the names of those that are gone or have changed."""
    ledger, zone, sources, lost = Ledger.read(store), ZoneInfo(store.settings.timezone), [], []
    for name, entry in ledger.entries.items():
        if file := file_at(name):
            sources.append(Source(file, as_first_read(entry, ReadOptions(timezone=zone))))
        if not (file and ledger.entry_of(file)):
            lost.append(name)
    return sources, lost


def file_at(name: str) -> File | None:
    """None for an input that is gone, or that is forbidden now."""
    with suppress(*GONE_OR_CLOSED):
        return next(path.files(), None) if (path := storage_path(name)).is_file() else None
    return None


def as_first_read(entry: LedgerEntry, options: ReadOptions) -> ReadOptions:
    """A store's options, with the flags that one file was given with."""
    return replace(
        options, columns=entry.columns, date_order=entry.date_order, encoding=entry.encoding
    )
