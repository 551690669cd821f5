"""Brings a store of an older format up to date, in one commit."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.commit import Commit
from tdsc.store.layout import EMPTY_DAY, Store, as_parquet, day_file
from tdsc.store.settings import SETTINGS
from tdsc.store.tables import FORMAT_VERSION, UNKNOWN_AUTHOR


def migrate(store: Store, commit: Commit) -> Store:
    """Format 1 lacks two columns of `posts`. It saw no edits, and a known author has no length."""
    for day in store.days() or [EMPTY_DAY]:
        posts = store.read_day("posts", day)
        unknown = pc.equal(posts["author_key"], UNKNOWN_AUTHOR)
        columns = dict(zip(posts.column_names, posts.columns, strict=True))
        columns["edit_ids"] = pa.array([[]] * len(posts), pa.list_(pa.string()))
        columns["author_length"] = pc.if_else(unknown, 0, None)
        commit.write(day_file("posts", day), as_parquet(pa.table(columns, store.schemas["posts"])))
    settings = store.settings.model_copy(update={"format_version": FORMAT_VERSION})
    commit.write(SETTINGS, settings.as_json())
    commit.finish()
    return replace(store, settings=settings)
