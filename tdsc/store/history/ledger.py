"""ledger.json: the input files that the tables hold, and how each was read."""

import json
from dataclasses import dataclass, field
from datetime import date
from typing import Self

from pydantic import BaseModel, TypeAdapter

from tdsc.readers.ambiguous_dates import DateOrder
from tdsc.readers.columns import ReadOptions
from tdsc.readers.file_report import Bookmark
from tdsc.readers.source_file import Source
from tdsc.records import OpenLine
from tdsc.storage import File
from tdsc.store.commit import Commit
from tdsc.store.paths import LEDGER
from tdsc.store.reader import Damaged, Store


class LedgerEntry(BaseModel):
    """One input file as the store last read it.

    `stamp` is its times on disk or its ETag. `columns`, `date_order`, `encoding`, `input_timezone`
    and `day` are the flags that it was read with. `dropped` counts the records that were lost, and
    it `has_undecoded` ones if some of those were not in its `encoding`. It `has_times_without_zone`
    if some were read as UTC for lack of one. `first_post` is a hash of its first post, which a copy
    of the file shares. `open_line` is its last line, if that may have been half written.
    `bookmark` is where a reading can start if the file has only grown.
    """

    size: int
    stamp: str
    columns: dict[str, str]
    date_order: DateOrder | None
    encoding: str | None = None
    input_timezone: str | None = None
    day: date | None = None
    dropped: int = 0
    has_undecoded: bool = False
    has_times_without_zone: bool = False
    first_post: str | None = None
    open_line: OpenLine | None = None
    bookmark: Bookmark | None = None


_ENTRIES = TypeAdapter(dict[str, LedgerEntry])


@dataclass
class Ledger:
    """The files that a store has read, by their resolved path or URL."""

    entries: dict[str, LedgerEntry] = field(default_factory=dict)

    @classmethod
    def read(cls, store: Store) -> Self:
        """Return the store's list of the input files that it has read, which may be empty."""
        if LEDGER not in store.manifest.files:
            return cls()
        content = store.read(LEDGER)
        try:
            return cls(_ENTRIES.validate_python(json.loads(content)))
        except ValueError:
            raise Damaged(store.folder / LEDGER) from None

    def entry_of(self, file: File) -> LedgerEntry | None:
        """Return how the store last read an input file, or None if it is new, grown or changed."""
        entry = self.entries.get(str(file.path.resolve()))
        if entry and entry.size == file.size and entry.stamp == file.stamp:
            return entry
        return None

    def has_read(self, file: File, options: ReadOptions) -> bool:
        """Return whether the store has read the file as it is now, so that a run can skip it.

        A file is read again if the options give what it lacked: another encoding for records that
        failed to decode, or a zone for times that had none.
        """
        entry = self.entry_of(file)
        if not entry:
            return False
        gains_text = entry.has_undecoded and options.encoding not in (None, entry.encoding)
        gains_zone = entry.has_times_without_zone and options.input_timezone is not None
        return not (gains_text or gains_zone)

    def source_for(self, file: File, options: ReadOptions) -> Source:
        """Return an input file as a source to read, with its bookmark unless it has shrunk."""
        entry = self.entries.get(str(file.path.resolve()))
        if entry and entry.bookmark and entry.bookmark.size <= file.size:
            return Source(file, options, entry.bookmark)
        return Source(file, options)

    def save(self, commit: Commit) -> None:
        """Have the commit replace ledger.json with these entries."""
        entries = {
            name: entry.model_dump(mode="json", exclude_defaults=True)
            for name, entry in self.entries.items()
        }
        commit.write(LEDGER, json.dumps(entries, indent=1, sort_keys=True).encode())
