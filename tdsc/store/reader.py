"""Reads a store as of its last commit, and verifies each file against the manifest."""

import json
import operator
import re
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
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
from tdsc.store.commit import committed_path, draft_path, has_unfinished_commit, read_committed
from tdsc.store.manifest import Day, Digest, Manifest
from tdsc.store.paths import (
    AUDITS,
    AUTHOR_KEY,
    DRAWS,
    EMPTY_DAY,
    LEDGER,
    MANIFEST,
    PURGED,
    RUNS,
    SETTINGS,
    STAGED_FOLDER,
    WATCHLIST,
    WORK,
    day_file,
    stored_model_folder,
    top_folder,
)
from tdsc.store.settings import Settings, require_settings
from tdsc.store.tables import (
    FIRST_FORMAT_WITH_A_MANIFEST,
    MENTIONS,
    POSTS,
    TABLES,
    TARGET_SENTIMENT,
    kept_column,
)

FILES_READ_AT_ONCE = 4
_DAYS_READ_AHEAD = 4 * FILES_READ_AT_ONCE

_DAY_FILE = re.compile(rf"(?:{'|'.join(TABLES)})/date=([\d-]+)/part-0\.parquet")
_UNKNOWN_DIGEST = Digest(-1, "")

_LISTED_FOLDERS = {*TABLES, "models", "records", "index"}
_LISTED_FILES = {SETTINGS, LEDGER, RUNS, AUTHOR_KEY, WATCHLIST, PURGED, AUDITS, DRAWS}
"""What a manifest lists. Users keep other things in a store's folder, such as its report."""


class Damaged(InputError):
    """One of a store's files is not as the store wrote it."""

    def __init__(self, file: object, cause: str = "missing or damaged") -> None:
        super().__init__(file, cause)

    def __str__(self) -> str:
        file, cause = self.args
        return f"{file}: {cause}. Nothing was changed. Run `tdsc check STORE` to see what to do."


class Changed(InputError):
    """A run has committed while a reader, which takes no lock, was at work."""


@dataclass(frozen=True)
class Store:
    """A store's folder of scored posts, opened for reading as it stood at one commit.

    `run` names the run that holds the store's lock, and is empty for a reader. That run's workers
    get a `Store` too, and write only in the run's own folder.
    """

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
        manifest = _read_manifest(folder) if has_manifest else manifest_as_found(folder)
        return cls(folder, settings, manifest, run)

    @property
    def predates_manifest(self) -> bool:
        """Return whether the store's format is 1 to 3, with no manifest, `records/` or `index/`."""
        return self.settings.format_version < FIRST_FORMAT_WITH_A_MANIFEST

    @property
    def staged(self) -> StoragePath:
        """Return the folder in which the run's scored chunks wait to be merged."""
        return self.folder / f"{WORK}/{self.run}/{STAGED_FOLDER}"

    @property
    def schemas(self) -> dict[str, pa.Schema]:
        """Return the schema of each of `TABLES`, with the columns that this store keeps."""
        kept = [kept_column(name) for name in self.settings.keep_columns]
        if self.settings.keep_text:
            kept.append("text")
        posts = pa.schema([*POSTS, *(pa.field(name, pa.string()) for name in kept)])
        return {"posts": posts, "mentions": MENTIONS, "target_sentiment": TARGET_SENTIMENT}

    @cached_property
    def correction(self) -> Correction | None:
        """Return the correction of label proportions for the model's measured mistakes.

        It is None unless the store's model was measured on the user's own labels.
        """
        metrics = "models/bundle/metrics.json"
        if metrics not in self.manifest.files:
            return None
        return Correction.from_users_dev_files(json.loads(self.read(metrics))["dev"])

    @cached_property
    def watchlist(self) -> Watchlist:
        """Return the store's watchlist, which is empty if the store was filled without one."""
        if not self.settings.watchlist_fingerprint:
            return Watchlist(targets=[])
        return Watchlist.parse(self.read(WATCHLIST), str(self.folder / WATCHLIST))

    def days(self) -> list[str]:
        """Return the days that have posts, the earliest first."""
        return sorted(name for name, day in self.manifest.days.items() if day.posts)

    def posts_on(self, day: str) -> int:
        """Return the number of posts on a stored day."""
        return self.manifest.days[day].posts

    def read_purges(self) -> Purges:
        """Return the store's list of purged posts."""
        return Purges(self.read_table(PURGED))

    @cached_property
    def author_key(self) -> bytes:
        """Return the secret with which this store hashes its authors' names."""
        return self.read(AUTHOR_KEY)

    def read(self, name: str) -> bytes:
        """Return the content of one of the store's files, verified against the manifest."""
        content = BytesIO()
        self.copy(name, content)
        return content.getvalue()

    def copy(self, name: str, target: BinaryIO) -> None:
        """Write one of the store's files to the empty `target`, and verify it against the manifest.

        A file that is missing or differs raises `Damaged`, or `Changed` if a run has replaced it.
        """
        expected = self.manifest.files.get(name)
        # The file is looked for in its place, and then among the drafts of a commit under way.
        for locate in (operator.truediv, committed_path):
            with (
                suppress(FileNotFoundError, IsADirectoryError),
                locate(self.folder, name).open() as file,
            ):
                # Only if need be, as ext4 hurries a file to the disk once it has been truncated.
                if target.tell():
                    target.seek(0)
                    target.truncate()
                found = Digest.of_stream(file, target.write)
                if expected in (found, _UNKNOWN_DIGEST):
                    return
        self._require_unchanged()
        raise Damaged(self.folder / name)

    def read_table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """Return the rows of one of the store's Parquet files, verified against the manifest."""
        content = pa.BufferReader(self.read(name))
        try:
            # One of Arrow's threads that freed our bytes while Python ends would abort the process.
            return pq.ParquetFile(content, pre_buffer=False).read(columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise Damaged(self.folder / name) from None

    def read_day(self, table: str, day: str, columns: list[str] | None = None) -> pa.Table:
        """Return one day's rows of one of `TABLES`, or of "records" or "index"."""
        return self.read_table(day_file(table, day), columns)

    def read_sentiment(self, days: Sequence[str], columns: list[str]) -> Iterator[pa.Table]:
        """Yield these columns of `target_sentiment` for each of `days`, which must be in order."""
        read_day = partial(self.read_day, "target_sentiment", columns=columns)
        with ThreadPoolExecutor(FILES_READ_AT_ONCE) as pool:
            for start in range(0, len(days), _DAYS_READ_AHEAD):
                yield from pool.map(read_day, days[start : start + _DAYS_READ_AHEAD])

    def draft(self, name: str, file: Path) -> Digest:
        """Copy a local file to the run's work folder, for its commit to put in place as `name`.

        Return the file's size and hash, which `Commit.add_draft` needs.
        """
        draft_path(self.folder, self.run, name).write(file)
        with file.open("rb") as content:
            return Digest.of_stream(content)

    def faults(self, within: Collection[str] = ()) -> Iterator[tuple[str, str]]:
        """Compare a listing of the store with its manifest, and yield each wrong file's fault.

        Each item is a file's name and what is wrong: it is missing, has another size, or lies
        inside a table although the store did not write it. No file is read. If `within` names some
        of the store's folders, only those are looked at.
        """
        sizes = _file_sizes(self.folder, within)
        for name, digest in self.manifest.files.items():
            if within and top_folder(name) not in within:
                continue
            if name not in sizes or digest.size not in (sizes[name], _UNKNOWN_DIGEST.size):
                yield name, "missing or damaged"
        for name in sorted(sizes.keys() - self.manifest.files.keys()):
            if top_folder(name) in TABLES and name.endswith(".parquet"):
                yield name, "not a file that this store wrote, but other tools would count its rows"

    def require_whole(self, within: Collection[str] = ()) -> None:
        """Raise `Damaged` if a file is missing, has the wrong size, or is a stray inside a table.

        If `within` names some of the store's folders, only those count. Faults are ignored while a
        commit is under way, as its files are not all in place yet.
        """
        for name, cause in self.faults(within):
            if not has_unfinished_commit(self.folder):
                self._require_unchanged()
                raise Damaged(self.folder / name, cause)

    def require_sound_models(self) -> None:
        """Raise `Damaged` if the store's copy of a model differs from the manifest.

        A model whose whole folder is gone passes, as the run will copy it again.
        """
        for model in ("bundle", "recogniser"):
            if not stored_model_folder(self.folder, model).names():
                continue
            for name in self.manifest.files:
                if name.startswith(f"models/{model}/"):
                    self.read(name)

    def _require_unchanged(self) -> None:
        """Raise `Changed` if a run has committed since the store was opened without a lock."""
        if not self.run and Store.open(self.folder).manifest != self.manifest:
            raise Changed(
                f"{self.folder}: another run changed this store while it was being read. Try again."
            )


def manifest_as_found(folder: StoragePath) -> Manifest:
    """Return a manifest made from a listing of the folder, for a store that has none.

    It expects all three tables of any day that one of them has. It knows no hashes or counts.
    """
    listed = _LISTED_FOLDERS | _LISTED_FILES
    found = {name for name in _file_sizes(folder) if top_folder(name) in listed}
    days = {match[1] for match in map(_DAY_FILE.fullmatch, found) if match}
    names = {name for name in found if top_folder(name) not in TABLES}
    names |= {day_file(table, day) for day in days for table in TABLES}
    return Manifest(
        files=dict.fromkeys(sorted(names), _UNKNOWN_DIGEST),
        days=dict.fromkeys(sorted(days - {EMPTY_DAY}), Day(posts=1, rules=[1])),
    )


def _read_manifest(folder: StoragePath) -> Manifest:
    """Return the manifest of the store's last commit, or raise `Damaged`."""
    try:
        return Manifest.model_validate_json(read_committed(folder, MANIFEST))
    except (FileNotFoundError, ValidationError):
        raise Damaged(folder / MANIFEST) from None


def _file_sizes(folder: StoragePath, within: Collection[str] = ()) -> dict[str, int]:
    """Return the size in bytes of every file under a folder, by its name relative to that.

    If `within` names some folders inside it, only those are listed.
    """
    listed = [folder / name for name in within] or [folder]
    prefix = f"{folder}/"
    return {str(file.path).removeprefix(prefix): file.size for x in listed for file in x.files()}
