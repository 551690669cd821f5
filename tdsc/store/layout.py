"""A store's folder, and the commit that replaces a run's days even across a crash.

Workers put scored posts in `_work/staged/DAY/`, then whole days in `_work/merged/`. Renaming
that to `_work/ready/` commits the run: its files are then moved into the tables, by this run
or, if it dies, by the next.
"""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.errors import InputError
from tdsc.files import sole_writer, write_whole
from tdsc.store.settings import Settings, record_settings
from tdsc.store.tables import MENTIONS, POSTS, TABLES, TARGET_SENTIMENT

EMPTY_DAY = "1970-01-01"
"""A store with no posts has this one day with no rows, so that readers find its columns."""

KEY_BYTES = 32


@dataclass(frozen=True)
class Store:
    folder: Path
    settings: Settings

    @property
    def work(self) -> Path:
        return self.folder / "_work"

    @property
    def staged(self) -> Path:
        return self.work / "staged"

    @property
    def schemas(self) -> dict[str, pa.Schema]:
        kept = [*self.settings.keep_columns, *["text"] * self.settings.keep_text]
        posts = pa.schema([*POSTS, *(pa.field(name, pa.string()) for name in kept)])
        return {"posts": posts, "mentions": MENTIONS, "target_sentiment": TARGET_SENTIMENT}

    def key(self) -> bytes:
        return (self.folder / "author.key").read_bytes()

    def read_day(self, table: str, day: str) -> pa.Table:
        path = self.folder / _file(table, day)
        if not (self.folder / _file("posts", day)).exists():
            return self.schemas[table].empty_table()
        try:
            return pq.ParquetFile(path).read()
        except (OSError, pa.ArrowException):
            raise InputError(
                f"{path}: missing or damaged. Restore it, or remove posts/date={day} "
                "and score that day's input again."
            ) from None

    def write_day(self, day: str, tables: dict[str, pa.Table]) -> None:
        """Nothing shows in the store until `commit`."""
        for name, table in tables.items():
            path = self.work / "merged" / _file(name, day)
            path.parent.mkdir(parents=True, exist_ok=True)
            content = pa.BufferOutputStream()
            pq.write_table(table, content, compression="zstd")
            write_whole(path, content.getvalue().to_pybytes())

    def commit(self) -> None:
        (self.work / "merged").mkdir(parents=True, exist_ok=True)
        (self.work / "merged").replace(self.work / "ready")
        self.finish_commit()

    def finish_commit(self) -> None:
        ready = self.work / "ready"
        for path in sorted(ready.glob("*/*/*.parquet")):
            final = self.folder / path.relative_to(ready)
            final.parent.mkdir(parents=True, exist_ok=True)
            path.replace(final)
        if self.has_posts():
            for table in TABLES:
                shutil.rmtree((self.folder / _file(table, EMPTY_DAY)).parent, ignore_errors=True)
        shutil.rmtree(self.work, ignore_errors=True)

    def has_posts(self) -> bool:
        return any(EMPTY_DAY not in day.name for day in self.folder.glob("posts/date=*"))


@contextmanager
def open_store(folder: Path, settings: Settings) -> Iterator[Store]:
    """Create or open a store as its only writer, after finishing any commit that was cut off."""
    with sole_writer(folder):
        record_settings(folder, settings)
        store = Store(folder, settings)
        store.finish_commit()
        key = folder / "author.key"
        if not store.has_posts():
            write_whole(key, secrets.token_bytes(KEY_BYTES), mode=0o600)
            store.write_day(EMPTY_DAY, {name: s.empty_table() for name, s in store.schemas.items()})
            store.commit()
        elif not key.is_file() or len(store.key()) != KEY_BYTES:
            raise InputError(
                f"{key}: missing or damaged, and without it an author would count twice. "
                "Restore it, or choose a new --output."
            )
        yield store


def _file(table: str, day: str) -> Path:
    return Path(table, f"date={day}", "part-0.parquet")
