"""Merges a day's staged posts with those in the store, so that each id counts once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.aggregate import target_sentiment
from tdsc.store.layout import Store
from tdsc.store.staging import UNKNOWN_AUTHOR, read_staged, unnest


class Added(NamedTuple):
    """Posts that were new or replaced a worse record of themselves, and their mentions."""

    posts: int
    mentions: int


def merge_day(store: Store, day: str) -> Added:
    """Write the day's three files for the next commit. A second call writes the same."""
    old_posts, old_mentions = store.read_day("posts", day), store.read_day("mentions", day)
    staged = read_staged(store, day)
    records = pa.concat_tables([old_posts, staged.select(old_posts.column_names)])
    winners = _best_record_of_each_post(records, store.settings.keep_columns)
    new_posts, new_mentions = unnest(
        staged.take(winners[winners >= len(old_posts)] - len(old_posts))
    )
    if len(new_posts):
        replaced = pc.is_in(old_mentions["post_id"], new_posts["post_id"])
        mentions = pa.concat_tables([old_mentions.filter(pc.invert(replaced)), new_mentions])
        order = [("created_at", "ascending"), ("post_id", "ascending")]
        posts = records.take(winners).sort_by(order)
        mentions = mentions.sort_by([*order, ("start", "ascending")])
        daily = target_sentiment(posts, mentions)
        store.write_day(day, {"posts": posts, "mentions": mentions, "target_sentiment": daily})
    return Added(len(new_posts), len(new_mentions))


def _best_record_of_each_post(records: pa.Table, kept: list[str]) -> np.ndarray:
    """The longest text wins, then the smallest hash; other columns only make the choice certain.

    `record_hash` stands in for the author, whose key differs from store to store. The sort is
    stable, so among equal records the store's own stays.
    """
    keys = [("post_id", "ascending"), ("text_length", "descending"), ("text_hash", "ascending")]
    keys += [("created_at", "descending"), ("is_retweet", "descending")]
    columns = [(records[name], direction) for name, direction in keys]
    last = [pc.equal(records["author_key"], UNKNOWN_AUTHOR), *map(records.column, kept)]
    columns += [(column, "ascending") for column in (*last, records["record_hash"])]
    order = pc.sort_indices(
        pa.table({str(index): column for index, (column, _) in enumerate(columns)}),
        [(str(index), direction) for index, (_, direction) in enumerate(columns)],
    )
    ids = records["post_id"].take(order).to_numpy()
    return order.to_numpy()[np.r_[True, ids[1:] != ids[:-1]]].astype(np.int64)
