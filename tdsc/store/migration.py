"""Brings a store of an older format up to date, in one commit."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.aggregate import target_sentiment
from tdsc.store.commit import Commit
from tdsc.store.layout import EMPTY_DAY, Store, as_parquet, day_file
from tdsc.store.settings import SETTINGS
from tdsc.store.tables import FORMAT_VERSION, UNKNOWN_AUTHOR


def migrate(store: Store, commit: Commit) -> Store:
    """Formats 1 and 2 lack the columns of `target_sentiment` from `ci_low` on."""
    for day in store.days() or [EMPTY_DAY]:
        posts = store.read_day("posts", day)
        if store.settings.format_version == 1:
            commit.write(day_file("posts", day), as_parquet(_of_format_2(posts, store)))
        daily = target_sentiment(posts, store.read_day("mentions", day), store.correction)
        commit.write(day_file("target_sentiment", day), as_parquet(daily))
    settings = store.settings.model_copy(update={"format_version": FORMAT_VERSION})
    commit.write(SETTINGS, settings.as_json())
    commit.finish()
    return replace(store, settings=settings)


def _of_format_2(posts: pa.Table, store: Store) -> pa.Table:
    """Format 1 saw no edits, and a known author has no length."""
    columns = dict(zip(posts.column_names, posts.columns, strict=True))
    columns["edit_ids"] = pa.array([[]] * len(posts), pa.list_(pa.string()))
    columns["author_length"] = pc.if_else(pc.equal(posts["author_key"], UNKNOWN_AUTHOR), 0, None)
    return pa.table(columns, store.schemas["posts"])
