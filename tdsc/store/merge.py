"""Merges staged posts with those in the store, so that each post counts once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.store.aggregate import target_sentiment
from tdsc.store.layout import Store, as_parquet, day_file
from tdsc.store.purges import all_ids, is_purged
from tdsc.store.staging import DAY, mentions_in, read_staged
from tdsc.store.tables import PROBABILITIES


class Batch(NamedTuple):
    """One task's days, those of them that the store has, and the staged files with their posts."""

    days: list[str]
    stored_days: set[str]
    staged: set[str]


class Outcome(NamedTuple):
    """What the merge of a day does. `added` posts are new, or replace a worse record."""

    posts: int
    changed: bool
    added: int
    added_mentions: int
    added_without_target: int
    added_confidence: float  # the sum, over those mentions, of their label's probability
    kept_out: int
    removed: int
    shared_ids: list[str]
    purged_ids: list[str]
    """Of every version of the stored and staged posts that are purged."""


def merge_batch(
    store: Store, purged: pa.Array, set_aside: list[str], batch: Batch
) -> dict[str, Outcome]:
    """Draft the three files of each day that changes. A second call drafts the same."""
    staged = read_staged(store, batch.staged, batch.days, set_aside)
    outcomes = {}
    for day in batch.days:
        posts, mentions = (
            store.read_day(name, day)
            if day in batch.stored_days
            else store.schemas[name].empty_table()
            for name in ("posts", "mentions")
        )
        new = staged.filter(pc.equal(staged[DAY], day))
        outcomes[day] = _merge(store, day, posts, mentions, new, purged)
    return outcomes


def _merge(
    store: Store,
    day: str,
    old_posts: pa.Table,
    old_mentions: pa.Table,
    staged: pa.Table,
    purged: pa.Array,
) -> Outcome:
    records = pa.concat_tables([old_posts, staged.select(old_posts.column_names)])
    dead = is_purged(records, purged).to_numpy()
    # A source that knows nothing of edits gives a later version as a post of its own.
    superseded = pc.is_in(records["post_id"], pc.list_flatten(records["edit_ids"])).to_numpy()
    winners = _best_record_of_each_post(records, store.settings.keep_columns)
    winners = winners[~(dead | superseded)[winners]]
    is_new = winners >= len(old_posts)
    new_mentions = mentions_in(staged.take(winners[is_new] - len(old_posts)))
    changed = bool(is_new.any()) or len(winners) != len(old_posts)
    if changed:
        stays = pc.is_in(old_mentions["post_id"], records["post_id"].take(winners[~is_new]))
        mentions = pa.concat_tables([old_mentions.filter(stays), new_mentions])
        _draft_day(store, day, records.take(winners), mentions)
    return Outcome(
        posts=len(winners),
        changed=changed,
        added=int(is_new.sum()),
        added_mentions=len(new_mentions),
        added_without_target=int(is_new.sum()) - len(new_mentions["post_id"].unique()),
        added_confidence=pc.sum(
            pc.max_element_wise(*new_mentions.select(PROBABILITIES)), min_count=0
        ).as_py(),
        kept_out=int(dead[len(old_posts) :].sum()),
        removed=int(dead[: len(old_posts)].sum()),
        shared_ids=_shared_ids(records),
        purged_ids=all_ids(records.filter(dead)).unique().to_pylist(),
    )


def _shared_ids(records: pa.Table) -> list[str]:
    """Records of one post may differ in text, or in the time's precision, but hardly in both."""
    minutes = pc.floor_temporal(records["created_at"], unit="minute")
    keys = pa.table({"id": records["version_id"], "text": records["text_hash"], "time": minutes})
    counts = keys.group_by("id").aggregate([("text", "count_distinct"), ("time", "count_distinct")])
    fewest = pc.min_element_wise(counts["text_count_distinct"], counts["time_count_distinct"])
    return counts["id"].filter(pc.greater(fewest, 1)).to_pylist()


def _draft_day(store: Store, day: str, posts: pa.Table, mentions: pa.Table) -> None:
    order = [("created_at", "ascending"), ("post_id", "ascending")]
    posts, mentions = posts.sort_by(order), mentions.sort_by([*order, ("start", "ascending")])
    daily = target_sentiment(posts, mentions, store.correction)
    for name, table in {"posts": posts, "mentions": mentions, "target_sentiment": daily}.items():
        store.draft(day_file(name, day)).write(as_parquet(table))


def _best_record_of_each_post(records: pa.Table, kept: list[str]) -> np.ndarray:
    """The latest version wins, then the longest text, then the smallest hash.

    The other keys make the choice certain, and prefer a whole value to one that was cut short.
    `record_hash` stands in for the author, whose key differs from store to store. The sort is
    stable, so among equal records the store's own stays.
    """
    up, down = "ascending", "descending"
    keys = [
        (records["post_id"], up),
        (pc.list_value_length(records["edit_ids"]), down),
        (records["version_id"], down),
        (records["text_length"], down),
        (records["text_hash"], up),
        (records["created_at"], down),
        (records["is_retweet"], down),
        (records["author_length"].fill_null(2**31 - 1), down),  # migrated rows have none
        *((records[name], down) for name in kept),
        (records["record_hash"], up),
    ]
    order = pc.sort_indices(
        pa.table({str(index): column for index, (column, _) in enumerate(keys)}),
        [(str(index), direction) for index, (_, direction) in enumerate(keys)],
    )
    ids = records["post_id"].take(order)
    is_first = np.r_[True, pc.not_equal(ids[1:], ids[:-1]).to_numpy()][: len(ids)]
    return order.to_numpy()[is_first].astype(np.int64)
