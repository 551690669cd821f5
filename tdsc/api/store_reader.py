"""What `tdsc.open_store` gives."""

import warnings
from collections.abc import Iterable

import pyarrow as pa

from tdsc.analysis.table import table_of
from tdsc.analysis.time_range import When
from tdsc.analysis.votes import ask
from tdsc.errors import InputError
from tdsc.storage import StoragePath
from tdsc.store.settings import require_settings


class StoreReader:
    """Each question reads the store as of its latest run."""

    def __init__(self, folder: StoragePath) -> None:
        require_settings(folder)
        self._folder = folder

    def table(
        self,
        per: str = "day",
        by: str | None = None,
        targets: str | Iterable[str] | None = None,
        start: When = None,
        end: When = None,
    ) -> pa.Table:
        """Net sentiment `per` hour, day, week, month or all, as `tdsc table` gives it.

        `by` is a kept column. An `end` that is a day includes that day.
        """
        names = [targets] if isinstance(targets, str) else [] if targets is None else list(targets)
        if not all(isinstance(name, str) for name in [*names, "" if by is None else by]):
            raise InputError("Give by= the name of one column, and targets= a list of names.")
        table = ask(self._folder, lambda store: table_of(store, per, by, names, start, end))
        for note in table.notes:
            warnings.warn(note, stacklevel=2)
        return table.rows if names or targets is None else table.rows[:0]
