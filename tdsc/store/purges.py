"""The ids of purged posts, which stay out of every later run."""

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.commit import Commit
from tdsc.store.layout import Store, as_parquet, read_parquet

PURGED = "purged.parquet"


def read_purged(store: Store) -> pa.Array:
    place = store.folder / PURGED
    if not place.is_file():
        return pa.array([], pa.string())
    return read_parquet(place)["post_id"].combine_chunks()


def write_purged(commit: Commit, ids: pa.Array) -> None:
    commit.write(PURGED, as_parquet(pa.table({"post_id": ids.sort()})))


def all_ids(posts: pa.Table) -> pa.Array:
    """The id of every version of these posts."""
    edits = pc.list_flatten(posts["edit_ids"])
    return pa.concat_arrays([posts["post_id"].combine_chunks(), edits.combine_chunks()])


def is_purged(posts: pa.Table, purged: pa.Array) -> pa.ChunkedArray:
    """Platforms delete all versions of a post together, so the id of any one is enough."""
    # A day has fewer ids than a purge list may, and the lookup table is built from the second.
    purged = purged.filter(pc.is_in(purged, all_ids(posts)))
    edits = posts["edit_ids"].combine_chunks()
    rows = edits.value_parent_indices().filter(pc.is_in(edits.flatten(), purged))
    first_ids = posts["post_id"].take(rows).combine_chunks()
    return pc.is_in(posts["post_id"], pa.concat_arrays([purged, first_ids]))


def days_holding(store: Store, ids: pa.Array) -> set[str]:
    """Reads the ids of every day."""
    return {
        day
        for day in store.days()
        if pc.any(is_purged(store.read_day("posts", day, ["post_id", "edit_ids"]), ids)).as_py()
    }
