"""ledger.json: the input files that the tables hold, and how each was read."""

import json
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, TypeAdapter

from tdsc.records import OpenLine
from tdsc.storage import File
from tdsc.store.commit import Commit
from tdsc.store.layout import Damaged, Store

LEDGER = "ledger.json"


class LedgerEntry(BaseModel):
    """`first_post` is a hash that a copy of the file shares.

    It `has_undecoded` records if some of the `dropped` were not in its `encoding`.
    """

    size: int
    stamp: str
    columns: dict[str, str]
    date_order: Literal["day-first", "month-first"] | None
    encoding: str | None = None
    dropped: int = 0
    has_undecoded: bool = False
    first_post: str | None = None
    open_line: OpenLine | None = None


_ENTRIES = TypeAdapter(dict[str, LedgerEntry])


@dataclass
class Ledger:
    """`entries` are by each file's resolved path or URL."""

    entries: dict[str, LedgerEntry] = field(default_factory=dict)

    @classmethod
    def read(cls, store: Store) -> Self:
        if LEDGER not in store.manifest.files:
            return cls()
        content = store.read(LEDGER)
        try:
            return cls(_ENTRIES.validate_python(json.loads(content)))
        except ValueError:
            raise Damaged(store.folder / LEDGER) from None

    def entry_of(self, file: File) -> LedgerEntry | None:
        """None for a file that is new, has grown or has changed."""
        entry = self.entries.get(str(file.path.resolve()))
        return entry if entry and (entry.size, entry.stamp) == file[1:] else None

    def has_read(self, file: File, encoding: str | None) -> bool:
        """Another `encoding` is worth another reading only where the last one lost records."""
        entry = self.entry_of(file)
        return bool(entry and not (entry.has_undecoded and encoding not in (None, entry.encoding)))

    def save(self, commit: Commit) -> None:
        entries = {
            name: x.model_dump(mode="json", exclude_defaults=True)
            for name, x in self.entries.items()
        }
        commit.write(LEDGER, json.dumps(entries, indent=1, sort_keys=True).encode())
