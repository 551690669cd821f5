"""Where a store keeps what, and reads that are checked against its manifest.

Workers get a `Store`, and write only in its run's own folder.
"""

import json
import operator
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Self

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.stats.correction import Correction
from tdsc.storage import StoragePath
from tdsc.store.commit import RECORD, STAGED_FOLDER, WORK, committed_path, draft_of, read_committed
from tdsc.store.manifest import MANIFEST, Day, Digest, Manifest
from tdsc.store.settings import Settings, require_settings
from tdsc.store.tables import (
    FIRST_FORMAT_WITH_A_MANIFEST,
    MENTIONS,
    POSTS,
    TABLES,
    TARGET_SENTIMENT,
    kept_column,
)

EMPTY_DAY = "1970-01-01"
"""A store with no posts has this one day with no rows, so that readers find its columns."""

KEY = "author.key"
WATCHLIST = "watchlist.yaml"
PURGED = "purged.parquet"
AUDITS = "audits.parquet"
DRAWS = "draws.json"
SET_ASIDE = "set_aside"

_DAY_FILE = re.compile(rf"(?:{'|'.join(TABLES)})/date=([\d-]+)/part-0\.parquet")
_UNKNOWN = Digest(-1, "")
_NO_FILE = (FileNotFoundError, IsADirectoryError)


class Damaged(InputError):
    """One of a store's files is not as the store wrote it."""

    def __init__(self, file: object, cause: str = "missing or damaged") -> None:
        super().__init__(file, cause)

    def __str__(self) -> str:
        file, cause = self.args
        return f"{file}: {cause}. Nothing was changed. `tdsc check STORE` gives the remedy."


class Changed(InputError):
    """A run has committed while a reader, which takes no lock, was at work."""


@dataclass(frozen=True)
class Store:
    folder: StoragePath
    settings: Settings
    manifest: Manifest
    run: str = ""

    @classmethod
    def open(cls, folder: StoragePath, run: str = "") -> Self:
        """Open the store as of its last commit, in whatever format it has.

        To read its tables or purges, pass it through `migration.view.in_todays_format`.
        """
        settings = require_settings(folder)
        has_manifest = settings.format_version >= FIRST_FORMAT_WITH_A_MANIFEST
        manifest = _manifest(folder) if has_manifest else manifest_as_found(folder)
        return cls(folder, settings, manifest, run)

    @property
    def predates_manifest(self) -> bool:
        """Return whether its format is 1 to 3, with no manifest, `records/` or `index/`."""
        return self.settings.format_version < FIRST_FORMAT_WITH_A_MANIFEST

    @property
    def staged(self) -> StoragePath:
        return self.folder / f"{WORK}/{self.run}/{STAGED_FOLDER}"

    @property
    def schemas(self) -> dict[str, pa.Schema]:
        kept = [*map(kept_column, self.settings.keep_columns), *["text"] * self.settings.keep_text]
        posts = pa.schema([*POSTS, *(pa.field(name, pa.string()) for name in kept)])
        return {"posts": posts, "mentions": MENTIONS, "target_sentiment": TARGET_SENTIMENT}

    @cached_property
    def correction(self) -> Correction | None:
        if (name := "models/bundle/metrics.json") not in self.manifest.files:
            return None
        return Correction.of_own_labels(json.loads(self.read(name))["dev"])

    @cached_property
    def watchlist(self) -> Watchlist:
        """Empty if the store has none."""
        if not self.settings.watchlist_fingerprint:
            return Watchlist(targets=[])
        return Watchlist.parse(self.read(WATCHLIST), str(self.folder / WATCHLIST))

    def days(self) -> list[str]:
        """The days that have posts."""
        return sorted(name for name, day in self.manifest.days.items() if day.posts)

    def posts_on(self, day: str) -> int:
        return self.manifest.days[day].posts

    def read_purges(self) -> Purges:
        return Purges(self.read_table(PURGED))

    @cached_property
    def author_key(self) -> bytes:
        return self.read(KEY)

    def read(self, name: str) -> bytes:
        """The file as the manifest has it."""
        self.copy(name, content := BytesIO())
        return content.getvalue()

    def copy(self, name: str, target: BinaryIO) -> None:
        """Stream the file as the manifest has it. During a commit, it may still be a draft."""
        digest = self.manifest.files.get(name)
        for locate in (operator.truediv, committed_path):
            with suppress(*_NO_FILE), locate(self.folder, name).open() as file:
                target.seek(0)
                target.truncate()
                if digest in (Digest.of_stream(file, target.write), _UNKNOWN):
                    return
        self._require_unchanged()
        raise Damaged(self.folder / name)

    def read_table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """In this thread: one of Arrow's that frees our bytes as Python ends would abort it."""
        content = pa.BufferReader(self.read(name))
        try:
            return pq.ParquetFile(content, pre_buffer=False).read(columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise Damaged(self.folder / name) from None

    def read_day(self, table: str, day: str, columns: list[str] | None = None) -> pa.Table:
        return self.read_table(day_file(table, day), columns)

    def draft(self, name: str, file: Path) -> Digest:
        """Hand over a local file, for the run's commit to put in place."""
        draft_of(self.folder, self.run, name).write(file)
        with file.open("rb") as content:
            return Digest.of_stream(content)

    def faults(self) -> Iterator[tuple[str, str]]:
        """Each file that a listing shows to be missing, of another size, or a stray in a table."""
        sizes = _sizes(self.folder)
        for name, digest in self.manifest.files.items():
            if name not in sizes or digest.size not in (sizes[name], _UNKNOWN.size):
                yield name, "missing or damaged"
        for name in sorted(sizes.keys() - self.manifest.files.keys()):
            if name.partition("/")[0] in TABLES and name.endswith(".parquet"):
                yield name, "not a file that this store wrote, yet readers would count its rows"

    def require_whole(self, within: tuple[str, ...] = ("",)) -> None:
        """Refuse a store with a fault in these folders. While a commit is under way, none shows."""
        for name, cause in self.faults():
            if name.startswith(within) and not (self.folder / RECORD).is_file():
                self._require_unchanged()
                raise Damaged(self.folder / name, cause)

    def require_sound_models(self) -> None:
        """A model's folder that is gone is copied again, but one that is damaged is refused."""
        for model in filter(lambda x: model_copy(self.folder, x).names(), ("bundle", "recogniser")):
            for name in self.manifest.files:
                if name.startswith(f"models/{model}/"):
                    self.read(name)

    def _require_unchanged(self) -> None:
        if not self.run and Store.open(self.folder).manifest != self.manifest:
            raise Changed(f"{self.folder}: a run changed it while it was read. Try again.")


def manifest_as_found(folder: StoragePath) -> Manifest:
    """Expects all three tables of any day that one of them has. It knows no hashes or counts."""
    names = {name for name in _sizes(folder) if not _is_unlisted(name)}
    days = {match[1] for name in names if (match := _DAY_FILE.fullmatch(name))}
    names = {name for name in names if name.partition("/")[0] not in TABLES}
    names |= {day_file(table, day) for day in days for table in TABLES}
    return Manifest(
        files=dict.fromkeys(sorted(names), _UNKNOWN),
        days=dict.fromkeys(sorted(days - {EMPTY_DAY}), Day(posts=1, rules=[1])),
    )


def _is_unlisted(name: str) -> bool:
    """Users keep other things in a store's folder, such as its report."""
    own = {*TABLES, "models", "records", "index", KEY, WATCHLIST, PURGED, AUDITS, DRAWS}
    return name.partition("/")[0] not in own | {"store.json", "ledger.json", "runs.jsonl"}


def _manifest(folder: StoragePath) -> Manifest:
    try:
        return Manifest.model_validate_json(read_committed(folder, MANIFEST))
    except (FileNotFoundError, ValidationError):
        raise Damaged(folder / MANIFEST) from None


def _sizes(folder: StoragePath) -> dict[str, int]:
    return {str(file.path).removeprefix(f"{folder}/"): file.size for file in folder.files()}


def model_copy(folder: StoragePath, name: str) -> StoragePath:
    """`name` is bundle or recogniser."""
    return folder / f"models/{name}"


def day_folder(table: str, day: str) -> str:
    return f"{table}/date={day}"


def day_file(table: str, day: str) -> str:
    """`table` is one of `TABLES`, or records or index, which are not for readers."""
    return (
        f"{day_folder(table, day)}/part-0.parquet" if table in TABLES else f"{table}/{day}.parquet"
    )


def as_parquet(table: pa.Table) -> bytes:
    content = pa.BufferOutputStream()
    pq.write_table(table, content, compression="zstd")
    return content.getvalue().to_pybytes()
