"""ledger.json: the input files that the tables hold, and how each was read."""

import json
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from tdsc.errors import InputError
from tdsc.places import File, Place
from tdsc.store.commit import Commit

LEDGER = "ledger.json"


class Entry(BaseModel):
    size: int
    stamp: str
    columns: dict[str, str]
    date_order: Literal["day-first", "month-first"] | None


class Ledger:
    """`entries` are by each file's resolved path or URL."""

    def __init__(self, folder: Place) -> None:
        place = folder / LEDGER
        content = place.read() if place.is_file() else b"{}"
        try:
            self.entries = TypeAdapter(dict[str, Entry]).validate_python(json.loads(content))
        except ValueError:
            raise InputError(
                f"{place}: damaged. Restore it, or remove it and score all inputs again."
            ) from None

    def entry_of(self, file: File) -> Entry | None:
        """None for a file that is new, has grown or has changed."""
        entry = self.entries.get(str(file.place.resolve()))
        return entry if entry and (entry.size, entry.stamp) == file[1:] else None

    def save(self, commit: Commit) -> None:
        entries = {name: entry.model_dump() for name, entry in self.entries.items()}
        commit.write(LEDGER, json.dumps(entries, indent=1, sort_keys=True).encode())
