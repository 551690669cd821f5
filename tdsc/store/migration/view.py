"""Shows a store of an older format as one of today's, without changing it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

import pyarrow as pa
import pyarrow.parquet as pq

from tdsc.store.daily_sentiment import recomputed_sentiment
from tdsc.store.day_tasks import group_stored_days
from tdsc.store.migration import conversions
from tdsc.store.paths import PURGED, day_of_file, top_folder
from tdsc.store.reader import Store
from tdsc.store.rebuilt_records import records_from_posts
from tdsc.store.tables import FORMAT_VERSION

CONVERTED_BYTES_KEPT = 200 * 2**20
"""A view keeps this much in memory of what it has converted, as a report reads days many times."""


def needs_migration(store: Store) -> bool:
    """Return whether the store's format is older than today's."""
    return store.settings.format_version < FORMAT_VERSION


def in_todays_format(store: Store) -> Store:
    """Return the store itself if it is up to date, and otherwise a view that migrates its files."""
    if not needs_migration(store):
        return store
    return MigratedView(store.folder, store.settings, store.manifest, store.run)


class _ConvertedFiles(dict[str, bytes]):
    """The content of the files that a view has converted, by name. Other processes get none."""

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), ()

    def has_room_for(self, size: int) -> bool:
        """Return whether a file of this many bytes may be added."""
        return size + sum(map(len, list(self.values()))) <= CONVERTED_BYTES_KEPT


@dataclass(frozen=True)
class MigratedView(Store):
    """A store of an older format, whose files have today's columns when they are read."""

    _converted: _ConvertedFiles = field(default_factory=_ConvertedFiles, compare=False, repr=False)

    @property
    def as_stored(self) -> Store:
        """Return the same store, but giving its files as they are, in the older format."""
        return Store(self.folder, self.settings, self.manifest, self.run)

    def posts_on(self, day: str) -> int:
        """Return the number of posts on a day, counting its rows if the store has no manifest."""
        if self.predates_manifest:
            return len(self.as_stored.read_day("posts", day, ["post_id"]))
        return super().posts_on(day)

    def read_sentiment(self, days: Sequence[str], columns: list[str]) -> Iterator[pa.Table]:
        """Work out `target_sentiment` for many days at once, which takes little longer than one."""
        for group in group_stored_days(self, days):
            yield from (rows.select(columns) for _, rows in recomputed_sentiment(self, group))

    def copy(self, name: str, target: BinaryIO) -> None:
        """Write one of the store's files to `target`, migrated if its format has changed."""
        if name in self._converted:
            target.write(self._converted[name])
        elif self.run or top_folder(name) not in ("posts", "records"):
            self._convert(name, target)  # a run may change the store, so it keeps nothing
        else:
            self._convert_and_keep(name, target)

    def _convert_and_keep(self, name: str, target: BinaryIO) -> None:
        """Do as `_convert` does, and keep the result for later reads if there is room for it."""
        with SpooledTemporaryFile(CONVERTED_BYTES_KEPT // 10) as converted:
            self._convert(name, cast(BinaryIO, converted))
            size = converted.tell()
            converted.seek(0)
            copyfileobj(converted, target)
            if self._converted.has_room_for(size):
                converted.seek(0)
                self._converted[name] = converted.read()

    def _convert(self, name: str, target: BinaryIO) -> None:
        """Read one of the store's files, and write it to `target` with today's columns."""
        table = top_folder(name)
        day = day_of_file(name, self.manifest.days)
        if name == PURGED:
            pq.write_table(conversions.migrated_purges(self.as_stored).table, target)
        elif day and table == "posts":
            pq.write_table(conversions.migrated_posts(self.as_stored, day), target)
        elif day and table == "target_sentiment":
            pq.write_table(dict(recomputed_sentiment(self, [day]))[day], target)
        elif day and table == "records" and self.predates_manifest:
            pq.write_table(records_from_posts(self, day), target)
        elif day and table == "records":
            conversions.copy_migrated_records(self.as_stored, day, target)
        else:
            self.as_stored.copy(name, target)
