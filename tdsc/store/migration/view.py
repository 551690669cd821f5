"""Shows a store of an older format as one of today's, without changing it."""

from dataclasses import dataclass
from typing import BinaryIO

import pyarrow.parquet as pq

from tdsc.store.daily_sentiment import recomputed_sentiment
from tdsc.store.migration import conversions
from tdsc.store.paths import PURGED, day_of_file, top_folder
from tdsc.store.reader import Store
from tdsc.store.rebuilt_records import records_from_posts
from tdsc.store.tables import FORMAT_VERSION


def needs_migration(store: Store) -> bool:
    """Return whether the store's format is older than today's."""
    return store.settings.format_version < FORMAT_VERSION


def in_todays_format(store: Store) -> Store:
    """Return the store itself if it is up to date, and otherwise a view that migrates its files."""
    if not needs_migration(store):
        return store
    return MigratedView(store.folder, store.settings, store.manifest, store.run)


@dataclass(frozen=True)
class MigratedView(Store):
    """A store of an older format, whose files have today's columns when they are read."""

    @property
    def as_stored(self) -> Store:
        """Return the same store, but giving its files as they are, in the older format."""
        return Store(self.folder, self.settings, self.manifest, self.run)

    def posts_on(self, day: str) -> int:
        """Return the number of posts on a day, counting its rows if the store has no manifest."""
        if self.predates_manifest:
            return len(self.as_stored.read_day("posts", day, ["post_id"]))
        return super().posts_on(day)

    def copy(self, name: str, target: BinaryIO) -> None:
        """Write one of the store's files to `target`, migrated if its format has changed."""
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
